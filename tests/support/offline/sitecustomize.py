"""Keeps a Python process off the network.

`tests/conftest.py` imports this, and puts its folder on PYTHONPATH so that Python subprocesses load
it at start-up. An audit hook runs before the system call, whichever library or thread makes it.
"""

import ipaddress
import socket
import sys

# The hosts refused so far. The router turns a failed connection into a decision, so raising is not
# enough. A pytest that is itself a subprocess loads this file twice, and both copies share the list.
blocked = getattr(sys.modules.get("sitecustomize"), "blocked", [])


class NetworkBlocked(OSError):
    pass


def _address(host):
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_local(host):
    address = _address(host)
    return host in ("", "localhost") if address is None else address.is_loopback or address.is_unspecified


def _guard(event, args):
    if not event.startswith("socket."):
        return
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        if not isinstance(args[1], tuple):
            return  # A Unix socket, or one that is connected already.
        host = args[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = args[0] or ""
    else:
        return
    host = host.decode() if isinstance(host, bytes) else str(host)
    asks_own_name = event.startswith("socket.get") and host == socket.gethostname()
    if not is_local(host) and not asks_own_name:
        blocked.append(host)
        raise NetworkBlocked(f"tests may reach loopback only, not {host}")


sys.addaudithook(_guard)
