"""Geometry and statistics: from a scan to a face, to scores, to a decision."""
