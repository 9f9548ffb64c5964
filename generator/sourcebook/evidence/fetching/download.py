"""Downloads one URL, within limits of time and size."""

import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPException, responses
from urllib.parse import urljoin

from urllib3 import HTTPResponse, Retry
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import DecodeError, HTTPError, InvalidHeader, NewConnectionError
from urllib3.exceptions import TimeoutError as Silence
from urllib3.util import Url

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem, shorten
from sourcebook.evidence.fetching.addresses import PORTS, resolve, web_url

FIRST_PAUSE_SECONDS = 1.0
BY_HAND = "save the page's text as the snapshot yourself"
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_HEADERS = {
    "User-Agent": "Sourcebook (saves the text of a cited source)",
    "Accept": "text/html, application/pdf, text/*;q=0.9, */*;q=0.5",
    "Accept-Encoding": "gzip, deflate",
    "Connection": "close",
}


@dataclass(frozen=True, slots=True)
class Download:
    content: bytes
    content_type: str


class _PassingFault(Exception):
    """A failure that another attempt may not meet."""

    def __init__(self, message: str, pause: float = 0) -> None:
        super().__init__(message)
        self.message, self.pause = message, pause


def download(url: str, allow_private: bool) -> Download:
    deadline = time.monotonic() + limits.DOWNLOAD_SECONDS
    attempts = 0
    while True:
        attempts += 1
        try:
            return _follow(url, allow_private, deadline)
        except _PassingFault as fault:
            pause = max(fault.pause, FIRST_PAUSE_SECONDS * 2 ** (attempts - 1))
            _time_left(deadline)
            if attempts == limits.DOWNLOAD_ATTEMPTS or time.monotonic() + pause >= deadline:
                wait = f", and asks for a wait of {fault.pause:.0f} s" if fault.pause else ""
                hint = f"try again later, or {BY_HAND}"
                raise Problem("fetch-failed", fault.message + wait, hint) from None
            time.sleep(pause)


def _follow(text: str, allow_private: bool, deadline: float) -> Download:
    for _ in range(limits.REDIRECTS + 1):
        url = web_url(text)
        with _explaining_faults(), _response(url, allow_private, deadline) as response:
            if not (location := response.get_redirect_location()):
                _check_status(response)
                return Download(_body(response, deadline), response.headers.get("Content-Type", ""))
            # Headers are read as Latin-1, and servers send UTF-8.
            text = urljoin(url.url, location.encode("latin-1").decode(errors="replace"))
    message = f"it redirects more than {limits.REDIRECTS} times"
    raise Problem("fetch-failed", message, f"it may need cookies or a login; {BY_HAND}")


@contextmanager
def _explaining_faults() -> Iterator[None]:
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        message = f"the server's certificate is not trusted: {error.verify_message}"
        hint = "check the URL; SSL_CERT_FILE can name your own authorities"
        raise Problem("fetch-failed", message, hint) from None
    except (DecodeError, ValueError):
        raise Problem("fetch-failed", "the server's answer is malformed", BY_HAND) from None
    except NewConnectionError:
        raise _PassingFault("the server accepts no connection") from None
    except (Silence, TimeoutError):
        raise _PassingFault(f"the server was silent for {limits.SILENCE_SECONDS} s") from None
    except ssl.SSLError:
        raise _PassingFault("no secure connection could be made") from None
    except (HTTPError, HTTPException, OSError):
        raise _PassingFault("the connection broke before the answer was whole") from None


@contextmanager
def _response(url: Url, allow_private: bool, deadline: float) -> Iterator[HTTPResponse]:
    with closing(_connect(url, allow_private, deadline)) as connection:
        # A time-out ends a silence, but not a server that sends a byte now and then.
        watchdog = threading.Timer(_time_left(deadline), _hang_up, [connection.sock])
        watchdog.start()
        try:
            host = f"{url.host}:{url.port}" if url.port else str(url.host)
            headers = {"Host": host, **_HEADERS}
            connection.request("GET", url.request_uri, headers=headers, preload_content=False)
            with closing(connection.getresponse()) as response:
                yield response
        finally:
            watchdog.cancel()


def _connect(url: Url, allow_private: bool, deadline: float) -> HTTPConnection:
    host, port = str(url.host).strip("[]"), url.port or PORTS[str(url.scheme)]

    def connect_to(address: str) -> HTTPConnection:
        timeout = min(limits.SILENCE_SECONDS, _time_left(deadline))
        connection = (
            HTTPSConnection(address, port, timeout=timeout, server_hostname=host)
            if url.scheme == "https"
            else HTTPConnection(address, port, timeout=timeout)
        )
        try:
            connection.connect()
        except BaseException:
            connection.close()
            raise
        return connection

    *others, last = resolve(host, port, allow_private)
    for address in others:
        with suppress(NewConnectionError, Silence):
            return connect_to(address)
    return connect_to(last)


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        # The method of a TLS socket would also drop its state under the reading thread.
        socket.socket.shutdown(connection, socket.SHUT_RDWR)


def _time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        message = f"it took longer than the limit of {limits.DOWNLOAD_SECONDS} s"
        raise Problem("fetch-failed", message, f"try again later, or {BY_HAND}")
    return left


def _check_status(response: HTTPResponse) -> None:
    if response.status in (200, 203):
        return
    message = f"the server answered {response.status} {responses.get(response.status, '')}".strip()
    if response.status not in _PASSING_STATUSES:
        raise Problem("fetch-failed", message, f"check the URL, or {BY_HAND}")
    pause = 0.0
    with suppress(InvalidHeader, ValueError, OverflowError):
        pause = float(Retry().get_retry_after(response) or 0)
    raise _PassingFault(message, pause)


def _body(response: HTTPResponse, deadline: float) -> bytes:
    coding = response.headers.get("Content-Encoding", "").strip().lower()
    if coding in ("br", "zstd", "compress") and coding not in response.CONTENT_DECODERS:
        message = f'the server compressed it as "{shorten(coding)}", which was not asked for'
        raise Problem("fetch-failed", message, BY_HAND)
    content = bytearray()
    is_too_large = (response.length_remaining or 0) > limits.DOWNLOAD_BYTES
    while not is_too_large and (piece := response.read(2**16, decode_content=True)):
        content += piece
        is_too_large = len(content) > limits.DOWNLOAD_BYTES
    if is_too_large:
        message = f"it is larger than the limit of {limits.DOWNLOAD_BYTES / 2**20:g} MiB"
        raise Problem("fetch-failed", message, "save the part that you cite as the snapshot")
    _time_left(deadline)  # The watchdog's hanging up looks like the end of the answer.
    return bytes(content)
