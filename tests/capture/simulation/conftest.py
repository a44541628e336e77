import runpy

import pytest

from terminal.capture.simulation.procedural import procedural_population


@pytest.fixture(scope="session")
def population():
    return procedural_population()


@pytest.fixture(scope="session")
def tool(shared):
    """The names in make_scans.py, which renders the suites that our figures come from."""
    return runpy.run_path(str(shared / "tools/make_scans.py"))
