"""Refuses, and notes, any look-up of or connection to a host beyond loopback.

conftest.py puts this folder on PYTHONPATH, so that every Python process that a test starts runs it.
"""

import os
import re
import sys

_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1|")


def _host(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        return arguments[0]
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        return arguments[1][0]
    return None


def _refuse_other_hosts(event, arguments):
    if event.startswith("socket.") and (host := _host(event, arguments)):
        host = host.decode() if isinstance(host, bytes) else host
        if not _LOOPBACK.fullmatch(host):
            with open(os.environ["REFUSED_HOSTS_FILE"], "a", encoding="utf-8") as refused:
                print(host, file=refused)
            raise OSError(f"Tests may reach only loopback, not {host}.")


sys.addaudithook(_refuse_other_hosts)
