import pytest
from hypothesis import HealthCheck, settings

from support import PARTS, Project

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture
def empty(tmp_path):
    """A project with no files."""
    return Project(tmp_path / "project")


@pytest.fixture
def project(empty):
    """A project with a few pumps and their sources."""
    return empty.write(PARTS)
