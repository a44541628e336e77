"""Procedural people whom no model was fitted on, scanned once for all the tests."""

from functools import cache

from terminal.capture.simulation.procedural import procedural_population
from terminal.capture.simulation.scans import render_scan
from terminal.capture.simulation.sensors import SENSORS
from terminal.engine.registration import register

SEED = 11


@cache
def population(spread=1.0):
    return procedural_population() if spread == 1 else procedural_population().narrowed(spread)


def rendering(person, scan=0, sensor="vivid", spread=1.0, **options):
    options = {"expression": "neutral"} | options
    return render_scan(population(spread), SENSORS[sensor], SEED, person, scan, **options)


@cache
def surface(*args, **options):
    return register(rendering(*args, **options).scan).surface
