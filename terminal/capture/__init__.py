"""Frames in: cameras, recordings, the simulator and scan files."""
