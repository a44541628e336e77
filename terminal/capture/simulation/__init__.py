"""Simulated people and depth sensors, for the demo, the tests, training and benchmarks.

Heads are modelled with y up and looking along +z. Whatever leaves this package is in camera axes.
"""
