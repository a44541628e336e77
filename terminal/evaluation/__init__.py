"""Data sets, metrics, training, calibration and the report."""
