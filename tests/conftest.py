import os
import runpy
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.server import Site

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# On its first cookie, Scrapy has tldextract download the public suffix list. This selects the bundled copy.
os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""


@pytest.fixture(scope="session", autouse=True)
def refused_hosts(tmp_path_factory):
    """Keeps this process and its children on loopback. Gives the file that lists what they tried."""
    guard = Path(__file__).parent / "support" / "loopback_only"
    refused = tmp_path_factory.mktemp("network") / "refused"
    refused.touch()
    os.environ["REFUSED_HOSTS_FILE"] = str(refused)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(guard), os.environ.get("PYTHONPATH")]))
    runpy.run_path(str(guard / "sitecustomize.py"))
    return refused


@pytest.fixture(autouse=True)
def stays_on_loopback(refused_hosts):
    """Scrapy logs a failed download and goes on, so the refusal alone would not fail a test."""
    yield
    if hosts := refused_hosts.read_text().split():
        refused_hosts.write_text("")
        pytest.fail(f"The test tried to reach {', '.join(sorted(set(hosts)))}.")


@pytest.fixture
def site():
    with Site() as served:
        yield served
