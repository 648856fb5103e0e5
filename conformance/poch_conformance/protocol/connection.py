"""One connection to a web server, on which every wait ends at a deadline.

This uses urllib3's connections and not its pools. A pool bounds each read, not the whole answer,
and leaves no gap between sending and receiving in which the suite could work.
"""

import http.client
import io
import socket
import ssl
from collections.abc import Mapping
from contextlib import suppress
from email.message import Message
from functools import cache
from ipaddress import ip_address
from string import punctuation
from time import monotonic
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError, ReadTimeoutError

from poch_conformance.errors import InputError
from poch_conformance.protocol.address import require_url, split_login
from poch_conformance.protocol.jsonline import MAX_BYTES, is_cut_off
from poch_conformance.protocol.link import LinkDown
from poch_conformance.text import printable

_LONGEST_IDLE = 2.0  # seconds; a router may forget an idle connection without telling either end
_FAILURES = (OSError, HTTPError, http.client.HTTPException)
_QUICK_ACK: int | None = getattr(socket, "TCP_QUICKACK", None)


class ConnectionLost(Exception):
    """No whole answer came, and it is unclear whether the server got the request."""


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    @classmethod
    def of(cls, url: str) -> "Origin":
        parts = urlsplit(url)
        usual_port = 443 if parts.scheme == "https" else 80
        host = (parts.hostname or "").encode("idna").decode()
        return cls(parts.scheme, host, parts.port or usual_port)

    def __str__(self) -> str:
        return f"{self.scheme}://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"

    @property
    def is_local(self) -> bool:
        with suppress(ValueError):
            return (address := ip_address(self.host)).is_loopback or address.is_unspecified
        return f".{self.host.rstrip('.')}".endswith(".localhost")


class Answer(NamedTuple):
    """A `body` over the limit is cut off soon after it."""

    status: int
    headers: Message
    body: bytes

    def info(self) -> Message:  # what a cookie jar asks of an answer
        return self.headers


class Connection:
    """It is opened when it is needed, and again if the server has closed it."""

    def __init__(self, origin: Origin) -> None:
        self._origin, self._proxy = origin, _proxy_for(origin)
        login = self._proxy and split_login(self._proxy)[1]
        self._for_proxy = {"Proxy-Authorization": login} if login else {}
        self._http: HTTPConnection | None = None
        self._deadline = self._last_used = 0.0

    def close(self) -> None:
        if self._http:
            self._http.close()
        self._http = None

    def send(self, url: str, headers: Mapping[str, str], body: bytes, deadline: float) -> None:
        """POST the body. Raises `LinkDown` if no connection can be made."""
        self._deadline = deadline
        is_stale = monotonic() - self._last_used > _LONGEST_IDLE
        if is_stale or not (self._http and self._http.is_connected):
            self._open()
        assert self._http
        parts = urlsplit(url)
        target = quote((parts.path or "/") + f"?{parts.query}" * bool(parts.query), punctuation)
        if self._proxy and self._origin.scheme == "http":
            target, headers = f"{self._origin}{target}", {**headers, **self._for_proxy}
        self._http.timeout = self._time_left()
        with suppress(OSError):  # a server may answer and close before it has read everything
            self._http.request("POST", target, body, headers, preload_content=False)

    def receive(self, deadline: float) -> Answer:
        """Raises `ConnectionLost`, or `TimeoutError` at the deadline."""
        assert self._http
        self._deadline, body = deadline, bytearray()
        try:
            with self._http.getresponse() as response:
                for chunk in response.stream(decode_content=True):
                    body += chunk
                    if len(body) > MAX_BYTES:
                        self.close()
                        break
        except _FAILURES as error:
            self.close()
            is_late = isinstance(error, TimeoutError | ReadTimeoutError)
            raise TimeoutError if is_late else ConnectionLost from None
        self._last_used, headers = monotonic(), Message()
        has_no_length = response.length_remaining is None and not response.chunked
        if has_no_length and response.status == 200 and (not body or is_cut_off(bytes(body))):
            raise ConnectionLost  # only the end of the connection marks the end of such a body
        for name, value in response.headers.items():
            headers[name] = value
        return Answer(response.status, headers, bytes(body))

    def _time_left(self) -> float:
        return max(0.001, self._deadline - monotonic())

    def _response(self, sock: socket.socket, **more: Any) -> http.client.HTTPResponse:
        reader: Any = _Reader(sock, self._deadline)
        return http.client.HTTPResponse(reader, **more)

    def _open(self) -> None:
        self.close()
        origin = self._origin
        _, host, port = first_stop = Origin.of(self._proxy) if self._proxy else origin
        if origin.scheme == "https":
            tls = _tls(ssl.get_default_verify_paths())
            self._http = HTTPSConnection(host, port, ssl_context=tls)
            if self._proxy:
                self._http.set_tunnel(origin.host, origin.port, self._for_proxy)
        else:
            self._http = HTTPConnection(host, port)
        self._http.timeout = self._time_left()
        vars(self._http)["response_class"] = self._response
        try:
            self._http.connect()
        except (*_FAILURES, ValueError) as error:
            self.close()
            way = f" through the proxy {first_stop}" if self._proxy else ""
            raise LinkDown(f"No connection to {origin}{way}: {_cause(error)}") from None


class _Reader(io.RawIOBase):
    """Reads one answer. Each read has only the time that the earlier ones left."""

    def __init__(self, sock: socket.socket, deadline: float) -> None:
        self._socket, self._deadline = sock, deadline
        self._file = sock.makefile("rb", buffering=0)

    def makefile(self, _: str) -> io.BufferedReader:
        return io.BufferedReader(self)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        if (left := self._deadline - monotonic()) <= 0:
            raise TimeoutError
        self._socket.settimeout(left)
        if _QUICK_ACK:  # or a server that sends its headers apart waits 40 ms to send the body
            with suppress(OSError):
                self._socket.setsockopt(socket.IPPROTO_TCP, _QUICK_ACK, 1)
        return self._file.readinto(buffer)

    def close(self) -> None:
        self._file.close()
        super().close()


@cache
def _tls(_: ssl.DefaultVerifyPaths) -> ssl.SSLContext:
    """Reading the trusted certificates takes far longer than a request."""
    return ssl.create_default_context()


def _proxy_for(origin: Origin) -> str | None:
    proxy = None if origin.is_local else getproxies().get(origin.scheme)
    if not proxy or proxy_bypass(f"{origin.host}:{origin.port}"):
        return None
    url = proxy if "://" in proxy else f"http://{proxy}"
    with suppress(InputError):
        if Origin.of(require_url(url)).scheme == "http":
            return url
    raise LinkDown(f"{origin.scheme.upper()}_PROXY must be a URL that begins with http://.")


def _cause(error: BaseException) -> str:
    match error.__cause__ or error:
        case ssl.SSLCertVerificationError() as untrusted:
            return (
                f"its certificate is not trusted ({printable(untrusted.verify_message)}). To trust"
                " one of your own, name its file in the environment variable SSL_CERT_FILE."
            )
        case ssl.SSLError() as failure:
            return f"no https connection came about ({failure.reason}). Does it speak plain http?"
        case ConnectionRefusedError():
            return "the connection was refused. Is the server running, and on this port?"
        case socket.gaierror():
            return "the host's name is not known."
        case TimeoutError():
            return "it was not accepted within the time-out."
        case other:
            return f"{printable(str(other))}."
