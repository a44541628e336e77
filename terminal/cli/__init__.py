"""Thin commands over the library. Each imports its heavy parts only when it runs."""
