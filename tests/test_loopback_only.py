import subprocess
import sys

import pytest

# Only the audit event is raised: no socket is opened and no name is looked up.
EVENT = "import sys; sys.audit('socket.connect', None, ('elsewhere.invalid', 80))"


def test_other_hosts_are_refused_here_and_in_child_processes(refused_hosts):
    with pytest.raises(OSError, match="only loopback"):
        exec(EVENT)
    child = subprocess.run([sys.executable, "-c", EVENT], capture_output=True, text=True)
    assert "only loopback" in child.stderr
    assert refused_hosts.read_text().split() == ["elsewhere.invalid"] * 2
    refused_hosts.write_text("")
