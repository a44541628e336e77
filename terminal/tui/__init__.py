"""Textual screens. They draw the kiosk's state and decide nothing."""
