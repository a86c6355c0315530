"""Opens the door's port."""

import os
import socket

from net.transport.address import join_address
from net.transport.errors import CannotBind
from net.transport.interfaces import bound_host
from sixes_tui.ui.language import _


class DoorError(Exception):
    """The door cannot be opened. The message says why."""


def listen(bind: str | None, port: int) -> socket.socket:
    where = join_address(bind or "*", port)
    try:
        host = bound_host(bind)
        both = host is None and socket.has_dualstack_ipv6()
        family = socket.AF_INET6 if both or ":" in (host or "") else socket.AF_INET
        # A link-local address needs the number of its interface, which only this gives.
        details = socket.getaddrinfo(host, 0, family, flags=socket.AI_NUMERICHOST)[0][4][2:] if host else ()
        return socket.create_server((host or "", port, *details), family=family, dualstack_ipv6=both)
    except socket.gaierror:
        reason = _("no such interface")
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
    except OverflowError:
        reason = _("no such port")
    except CannotBind:
        reason = _("not an IP address")
    raise DoorError(_("cannot open the SSH door on {where}: {reason}").format(where=where, reason=reason))
