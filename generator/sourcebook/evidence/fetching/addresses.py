"""Decides which URLs and IP addresses may be fetched. A pull request can add any URL."""

import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from urllib3.exceptions import LocationParseError
from urllib3.util import Url, parse_url

from sourcebook.base.diagnostics import Problem, shorten

PORTS = {"http": 80, "https": 443}
_TRANSLATED = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")


def web_url(text: str) -> Url:
    try:
        url = parse_url(text)
    except LocationParseError:
        url = Url()
    if url.scheme not in PORTS or not url.host:
        message = f'"{shorten(text)}" is not an http or https URL'
        raise Problem("fetch-failed", message, "correct the URL, or save the text yourself")
    return url


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        # These IPv6 forms embed an IPv4 address, which is the real destination.
        carried = IPv4Address(int(address) % 2**32) if address in _TRANSLATED else None
        address = address.ipv4_mapped or address.sixtofour or carried or address
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast


def resolve(host: str, port: int, allow_private: bool) -> list[str]:
    """Look up a host's IP addresses, and refuse private ones unless they are allowed.

    The caller must connect to these addresses. A second lookup could return an unchecked one.
    """
    try:
        answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        hint = "check the URL and your connection"
        raise Problem("fetch-failed", f"the host {shorten(host)} was not found", hint) from None
    addresses = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
    for address in addresses:
        if not allow_private and not is_public(address):
            named = "" if address == host else f", where {shorten(host)} leads,"
            message = f"{address}{named} is a private or loopback address"
            raise Problem("fetch-failed", message, "if you trust the URL, pass --allow-private")
    return addresses
