import pytest
from hypothesis import HealthCheck, settings

from tests.support.server import Site

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture
def site():
    with Site() as served:
        yield served
