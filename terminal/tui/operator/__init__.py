"""The screens behind the PIN."""
