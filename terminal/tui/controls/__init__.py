"""What every screen is built from, for keyboard and touch alike."""
