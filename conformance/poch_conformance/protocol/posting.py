"""Posts a body to a URL with httpx, and knows what each status of the answer means (9.16)."""

import socket
import ssl
import time
from contextlib import closing, suppress
from email.utils import mktime_tz, parsedate_tz
from functools import cache, partial
from http.client import responses
from http.cookiejar import CookieJar, DefaultCookiePolicy
from ipaddress import ip_address
from string import punctuation
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from poch_conformance.errors import InputError
from poch_conformance.protocol.address import Headers, require_url
from poch_conformance.protocol.jsonline import MAX_BYTES, is_cut_off
from poch_conformance.protocol.link import BadStatus, LinkDown
from poch_conformance.protocol.redaction import Secrets
from poch_conformance.text import printable
from poch_conformance.version import SUITE_VERSION

CRASH = 500

_MOST_REDIRECTS = 10
_LARGEST_READ = 8192  # bytes; httpx unpacks each read whole, to up to a thousand times its size
_LIMITS = httpx.Limits(keepalive_expiry=2)  # a router may forget an idle connection silently
_QUICK_ACK: int | None = getattr(socket, "TCP_QUICKACK", None)
_JSON = "application/json"
_USUAL_HEADERS = {"Content-Type": _JSON, "Accept": _JSON, "User-Agent": f"poch/{SUITE_VERSION}"}
_ADVICE = {
    (301, 302, 303): "Give the new URL, or answer 307 or 308, which keep the request a POST.",
    (307, 308): "The redirects go round in a loop, or lead to no http:// or https:// URL.",
    (400, 409, 422): "The route must take any request, and send a refusal with status 200.",
    (401, 403): 'Is a token missing or wrong? Give it with --header "Authorization: Bearer ...".',
    (404,): "Is the URL's path right, and does that route take POST?",
    (405, 501): "The route must take POST, not only GET.",
    (415,): "The route must take application/json.",
    (429, 503): "The wait would outlast the --timeout; allow more.",
    (502, 504): "A gateway in front of the engine could not reach it. Is the engine running?",
}


class ConnectionLost(Exception):
    """No whole answer came, and it is unclear whether the server got the request."""


class Poster:
    """The body is any JSON, and is not looked into. `headers` go only to the origin of `url`."""

    def __init__(self, url: str, headers: Headers, secrets: Secrets) -> None:
        try:
            self._url, self._secrets = httpx.URL(url), secrets
            secure = ("https", "http") if _is_local(self._url) else ("https",)  # as in browsers
        except (httpx.InvalidURL, ValueError) as error:
            raise InputError(f"The URL is not valid: {printable(str(error))}") from None
        self._cookies = CookieJar(DefaultCookiePolicy(secure_protocols=secure))
        self._headers = _USUAL_HEADERS | {name.title(): value for name, value in headers.items()}
        self._clients: dict[str, httpx.Client] = {}  # by origin
        self._name, self._deadline, self._is_sent = "", 0.0, False  # of the request under way
        # httpx would shorten a path such as /a/../b. A "target" prevents that, but breaks proxies.
        _, _, path, query, _ = urlsplit(url)
        target = quote(f"{path}?{query}" if query else path, punctuation).encode()
        self._as_typed = {"target": target} if "/." in path and not _proxy_for(self._url) else {}

    def hang_up(self) -> None:
        """The next request goes out on a new connection."""
        while self._clients:
            self._clients.popitem()[1].close()

    def post(self, body: bytes, name: str, seconds: float) -> tuple[int, bytes]:
        """Give a status of 2xx or 500, and its body. `name` is the request's, for messages.

        Raises `ConnectionLost`, `TimeoutError` if the server had all of the `seconds` and did not
        answer, or `LinkDown`.
        """
        self._name, self._deadline = name, time.monotonic() + seconds
        url, redirects, least_wait, busy = self._url, 0, 0.05, None
        while True:
            try:
                answer, said = self._send(url, body)
            except httpx.TimeoutException:
                raise busy or TimeoutError from None
            status = answer.status_code
            if answer.is_success or status == CRASH:
                return status, said
            wait = max(least_wait, _retry_after(answer.headers))
            if status in (307, 308) and answer.next_request and redirects < _MOST_REDIRECTS:
                url, redirects = answer.next_request.url.copy_with(userinfo=b""), redirects + 1
            elif status in (429, 503) and wait < self._time_left():
                time.sleep(wait)
                busy, least_wait = self._stop(answer, said), min(2 * least_wait, 1.0)
            else:
                raise self._stop(answer, said)

    def said_in(self, body: bytes) -> str:
        """The body as one line of text, without secrets."""
        return " ".join(self._secrets.hide(body.decode("utf-8", "replace")).split())

    def _send(self, url: httpx.URL, body: bytes) -> tuple[httpx.Response, bytes]:
        """A body over the limit is cut off soon after it."""
        said, self._is_sent = bytearray(), False
        try:
            with closing(self._client(url).send(self._request(url, body), stream=True)) as answer:
                for chunk in answer.iter_bytes():
                    said += chunk
                    if len(said) > MAX_BYTES:
                        break
        except (httpx.RequestError, httpx.InvalidURL, ValueError, ImportError) as error:
            if not self._is_sent:
                way = f" through the {url.scheme.upper()}_PROXY" if _proxy_for(url) else ""
                problem = self._secrets.hide(f"{_origin(url)}{way}: {_cause(error)}")
                raise LinkDown(f"No connection to {printable(problem, 1000)}") from None
            raise error if isinstance(error, httpx.TimeoutException) else ConnectionLost from None
        has_no_length = not {"content-length", "transfer-encoding"} & answer.headers.keys()
        if has_no_length and answer.status_code == 200 and (not said or is_cut_off(bytes(said))):
            raise ConnectionLost  # only the end of the connection marks the end of such a body
        return answer, bytes(said)

    def _client(self, url: httpx.URL) -> httpx.Client:
        if (origin := _origin(url)) not in self._clients:
            self._clients[origin] = httpx.Client(
                cookies=self._cookies,
                verify=_tls(ssl.get_default_verify_paths()),
                proxy=_proxy_for(url),
                trust_env=False,
                limits=_LIMITS,
                event_hooks={"response": [self._check_location]},
            )
        return self._clients[origin]

    def _request(self, url: httpx.URL, body: bytes) -> httpx.Request:
        request = httpx.Request("POST", url, content=body, cookies=self._cookies)
        headers = self._headers if _origin(url) == _origin(self._url) else _USUAL_HEADERS
        cookies = _joined(headers.get("Cookie", ""), request.headers.get("Cookie", ""))
        request.headers.update(headers | ({"Cookie": cookies} if cookies else {}))
        timeout = httpx.Timeout(max(0.001, self._time_left())).as_dict()
        as_typed = self._as_typed if url is self._url else {}
        request.extensions = {"timeout": timeout, "trace": self._watch, **as_typed}
        return request

    def _watch(self, event: str, details: dict[str, Any]) -> None:
        """httpx calls this at each stage of a request."""
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            stream = details["return_value"]
            stream.read = partial(self._read, stream.read, stream.get_extra_info("socket"))
        elif event.endswith("send_request_body.started"):
            self._is_sent = details["request"].method == b"POST"  # not a proxy's CONNECT

    def _read(self, read: Any, sock: socket.socket, size: int, timeout: float) -> Any:
        """httpx would give each read all of the time-out, so an answer could trickle for ever."""
        if (left := self._time_left()) <= 0:
            raise httpx.ReadTimeout("timed out")
        if _QUICK_ACK:  # or a server that sends its headers apart waits 40 ms to send the body
            with suppress(OSError):
                sock.setsockopt(socket.IPPROTO_TCP, _QUICK_ACK, 1)
        return read(min(size, _LARGEST_READ), left)

    def _time_left(self) -> float:
        return self._deadline - time.monotonic()

    def _check_location(self, answer: httpx.Response) -> None:
        """httpx would report a bad one as it does a lost connection."""
        if answer.has_redirect_location:
            try:
                require_url(str(answer.url.join(httpx.URL(answer.headers["Location"]))))
            except (InputError, httpx.InvalidURL, ValueError):
                raise self._stop(answer, b"") from None

    def _stop(self, answer: httpx.Response, body: bytes) -> BadStatus:
        status, origin = answer.status_code, _origin(answer.url)
        text = f"The server answered {self._name} with the status {status_name(status)}"
        if location := answer.headers.get("Location"):
            text += f", to {printable(self._secrets.hide(location))}"
        if not is_web_page(body) and (said := self.said_in(body)):
            text += f": {printable(said)}"
        advice = next((each for statuses, each in _ADVICE.items() if status in statuses), "")
        if status in (401, 403) and origin != _origin(self._url):
            advice = f"It came from {self._secrets.hide(origin)}, which is not sent your headers."
        return BadStatus(f"{text.rstrip('.')}. {advice}".strip())


def status_name(status: int) -> str:
    return f"{status} {responses.get(status, '')}".strip()


def is_web_page(body: bytes) -> bool:
    return body.lstrip().startswith(b"<")


def _origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _is_local(url: httpx.URL) -> bool:
    with suppress(ValueError):
        return (address := ip_address(url.host)).is_loopback or address.is_unspecified
    return f".{url.host.rstrip('.')}".endswith(".localhost")


def _proxy_for(url: httpx.URL) -> str | None:
    proxy = None if _is_local(url) else getproxies().get(url.scheme)
    if not proxy or proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


@cache
def _tls(_: ssl.DefaultVerifyPaths) -> ssl.SSLContext:
    """Reading the trusted certificates takes far longer than a request."""
    return ssl.create_default_context()


def _cause(error: BaseException) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return (
                f"its certificate is not trusted ({error.verify_message}). To trust one of your"
                " own, name its file in the environment variable SSL_CERT_FILE."
            )
        case ssl.SSLError():
            return f"no https connection came about ({error.reason}). Does it speak plain http?"
        case ConnectionRefusedError():
            return "the connection was refused. Is the server running, and on this port?"
        case socket.gaierror():
            return "the host's name is not known."
        case httpx.InvalidURL() | ValueError() | ImportError():  # its text may hold a password
            return "the proxy's URL must be like http://host:port."
        case httpx.TimeoutException():
            return "it was not accepted within the time-out."
        case _ if error.__context__ and not isinstance(error, OSError):
            return _cause(error.__context__)
    return f"{error}."


def _retry_after(headers: httpx.Headers) -> float:
    """Seconds. A date is read by the server's own clock, if it gives that."""
    value = headers.get("Retry-After", "")
    with suppress(ValueError):
        return float(value)
    then, now = parsedate_tz(value), parsedate_tz(headers.get("Date", ""))
    with suppress(ValueError, OverflowError):
        return mktime_tz(then) - (mktime_tz(now) if now else time.time()) if then else 0
    return 0


def _joined(given: str, kept: str) -> str:
    """The user's cookies and the server's. Of two with one name, the server's is the newer."""
    names = {each.partition("=")[0].strip() for each in kept.split(";")}
    others = [each.strip() for each in given.split(";") if each.split("=")[0].strip() not in names]
    return "; ".join(filter(None, [*others, kept]))
