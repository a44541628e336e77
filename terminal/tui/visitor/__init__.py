"""What anyone at the door sees: no score, no candidate and no name but their own."""
