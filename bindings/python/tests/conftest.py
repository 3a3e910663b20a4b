import pytest

import polycover


@pytest.fixture(scope="session")
def endless():
    """No method counts it in a test's time."""
    return polycover.Puzzle("15x15", "pentominoes:any")
