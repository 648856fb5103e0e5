"""Posts a body to a URL, and does what HTTP asks: redirects, cookies and waiting (9.16)."""

import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from http.client import responses
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any
from urllib.parse import urljoin
from urllib.request import Request

from poch_conformance.errors import InputError
from poch_conformance.protocol.address import Headers, require_url, split_login
from poch_conformance.protocol.connection import Answer, Connection, Origin
from poch_conformance.protocol.link import LinkDown
from poch_conformance.protocol.redaction import Secrets
from poch_conformance.text import printable
from poch_conformance.version import SUITE_VERSION

CRASH = 500

_REDIRECTS, _BUSY = (307, 308), (429, 503)
_MOST_REDIRECTS = 10
_FIRST_WAIT = 0.05  # seconds; it doubles each time that the server is busy again
_USUAL_HEADERS = {
    "Content-Type": "application/json",
    "Accept": "application/json",
    "User-Agent": f"poch/{SUITE_VERSION}",
}
_MOVED = "Give the new URL, or answer 307 or 308, which keep the request a POST."
_TOKEN = 'Does it need a token, or another one? Give it with --header "Authorization: Bearer ...".'
_GATEWAY = "A gateway in front of the engine could not reach it. Is the engine running?"
_ADVICE = {
    **dict.fromkeys((301, 302, 303), _MOVED),
    **dict.fromkeys((401, 403), _TOKEN),
    **dict.fromkeys((405, 501), "The route must take POST, not only GET."),
    **dict.fromkeys((502, 504), _GATEWAY),
    **dict.fromkeys(
        (400, 409, 422), "The route must take any request, and send a refusal with status 200."
    ),
    404: "Is the URL's path right, and does that route take POST?",
    415: "The route must take application/json.",
}


class Poster:
    """The body is any JSON, and is not looked into. `headers` go only to the origin of `url`."""

    def __init__(self, url: str, headers: Headers, secrets: Secrets, timeout: float) -> None:
        self._url, self._secrets, self._timeout = url, secrets, timeout
        self._home = Origin.of(url)
        self._headers = _USUAL_HEADERS | {name.title(): value for name, value in headers.items()}
        self._connections: dict[Origin, Connection] = {}
        secure = ("https", "http") if self._home.is_local else ("https",)  # as browsers have it
        self._cookies = CookieJar(DefaultCookiePolicy(secure_protocols=secure))

    def hang_up(self) -> None:
        """The next request goes out on a new connection."""
        for connection in self._connections.values():
            connection.close()

    def post(self, body: bytes, name: str, meanwhile: Callable[[], None] | None) -> Answer:
        """Give an answer with a status of 2xx or 500. `name` is the request's, for messages.

        Raises `ConnectionLost`, `TimeoutError` if the server had all of the time-out and did not
        answer, or `LinkDown`. The time that `meanwhile` takes is not the server's.
        """
        url, deadline = self._url, time.monotonic() + self._timeout
        redirects, least_wait, busy = 0, _FIRST_WAIT, None
        while True:
            connection = self._send(url, body, deadline)
            if meanwhile:
                paused = time.monotonic()
                meanwhile()
                deadline, meanwhile = deadline + time.monotonic() - paused, None
            try:
                answer = connection.receive(deadline)
            except TimeoutError:
                if busy:
                    raise self._still_busy(busy, name) from None
                raise
            if "Set-Cookie" in answer.headers:
                response: Any = answer
                self._cookies.extract_cookies(response, Request(url))
            if 200 <= answer.status < 300 or answer.status == CRASH:
                return answer
            if answer.status in _REDIRECTS:
                if (redirects := redirects + 1) > _MOST_REDIRECTS:
                    raise self._stop(answer, name, "The redirects go round in a loop.")
                url = self._next_url(url, answer, name)
            elif answer.status in _BUSY:
                wait = max(least_wait, _retry_after(answer))
                if time.monotonic() + wait >= deadline:
                    raise self._still_busy(answer, name)
                time.sleep(wait)
                busy, least_wait = answer, min(2 * least_wait, 1.0)
            else:
                left_home = Origin.of(url) != self._home and answer.status in (401, 403)
                advice = f"It came from {Origin.of(url)}, to which your headers are not sent on."
                raise self._stop(answer, name, advice if left_home else None)

    def _send(self, url: str, body: bytes, deadline: float) -> Connection:
        origin = self._home if url == self._url else Origin.of(url)
        if origin not in self._connections:
            self._connections[origin] = Connection(origin)
        headers = self._headers if origin == self._home else _USUAL_HEADERS
        if len(self._cookies):
            self._cookies.add_cookie_header(request := Request(url))
            if cookies := _joined(headers.get("Cookie", ""), request.get_header("Cookie", "")):
                headers = headers | {"Cookie": cookies}
        self._connections[origin].send(url, headers, body, deadline)
        return self._connections[origin]

    def _next_url(self, url: str, answer: Answer, name: str) -> str:
        with suppress(InputError, ValueError):
            if location := answer.headers.get("Location"):
                return split_login(require_url(urljoin(url, location.replace(" ", "%20"))))[0]
        raise self._stop(answer, name, "Its Location is no http:// or https:// URL.")

    def _still_busy(self, answer: Answer, name: str) -> LinkDown:
        advice = f"The wait would outlast the --timeout of {self._timeout:g} s; allow more."
        return self._stop(answer, name, advice)

    def _stop(self, answer: Answer, name: str, advice: str | None) -> LinkDown:
        text = f"The server answered {name} with the status {status_name(answer.status)}"
        if location := answer.headers.get("Location"):
            text += f", to {printable(self._secrets.hide(location))}"
        if not is_web_page(answer.body) and (said := self.said_in(answer)):
            text += f": {printable(said)}"
        return LinkDown(f"{text.rstrip('.')}. {advice or _ADVICE.get(answer.status, '')}".strip())

    def said_in(self, answer: Answer) -> str:
        """The body as one line of text, without secrets."""
        return " ".join(self._secrets.hide(answer.body.decode("utf-8", "replace")).split())


def status_name(status: int) -> str:
    return f"{status} {responses.get(status, '')}".strip()


def is_web_page(body: bytes) -> bool:
    return body.lstrip().startswith(b"<")


def _retry_after(answer: Answer) -> float:
    """Seconds. A date is read by the server's own clock, if it gives that."""
    value = answer.headers.get("Retry-After", "")
    with suppress(ValueError):
        return float(value)
    then, now = parsedate_tz(value), parsedate_tz(answer.headers.get("Date", ""))
    with suppress(ValueError, OverflowError):
        return mktime_tz(then) - (mktime_tz(now) if now else time.time()) if then else 0
    return 0


def _joined(given: str, kept: str) -> str:
    """The user's cookies and the server's. Of two with one name, the server's is the newer."""
    names = {each.partition("=")[0].strip() for each in kept.split(";")}
    others = [each.strip() for each in given.split(";") if each.split("=")[0].strip() not in names]
    return "; ".join(filter(None, [*others, kept]))
