"""Simulated people before simulated sensors, registered. No file is written."""

from dataclasses import replace

from terminal.capture.simulation.scans import render_scan
from terminal.capture.simulation.sensors import SENSORS
from terminal.engine.registration import NoFaceError, register
from terminal.evaluation.batch import in_order


def quiet(name):
    """A camera's view of the face, with little of its noise."""
    return replace(SENSORS[name], noise=0.15 * SENSORS[name].noise, frames=1)


def sitting(population, sensor, seed, person, scan, **options):
    """A surface, or None where no face was found."""
    sensor = SENSORS[sensor] if isinstance(sensor, str) else sensor
    try:
        rendering = render_scan(population, sensor, seed, person, scan, **options)
        return register(rendering.scan).surface
    except NoFaceError:
        return None


def sittings(population, sensor, seed, people, scans, **options):
    """For each person, a list of their scans' surfaces. Scan 0 is the one to enrol."""

    def visit(person):
        return [sitting(population, sensor, seed, person, scan, **options) for scan in scans]

    return in_order(visit, range(people))
