"""Where an engine is, and the one way to connect to it."""

from base64 import b64encode
from typing import Self
from urllib.parse import unquote_to_bytes, urlsplit

import attrs

from poch_conformance.errors import InputError
from poch_conformance.protocol.child import ChildLink
from poch_conformance.protocol.link import Link
from poch_conformance.protocol.redaction import Secrets

DEFAULT_TIMEOUT = 10

Headers = dict[str, str]


@attrs.frozen(kw_only=True)
class Address:
    """An adapter's `command`, or a server's `url`. Both may be shown; `headers` may not.

    `arguments` name this engine to a `poch` command, and hold no secret.
    """

    command: tuple[str, ...] = ()
    url: str | None = None
    headers: Headers = attrs.field(factory=dict, repr=False)
    timeout: float = DEFAULT_TIMEOUT
    arguments: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.command or self.url)

    @classmethod
    def of_server(cls, url: str, headers: Headers, timeout: float) -> Self:
        """A name and password in the URL become a header, and so are as secret as any."""
        bare, login = split_login(url)
        if login and "authorization" in map(str.lower, headers):
            raise InputError("Give a password in the URL or an Authorization header, not both.")
        headers = headers | ({"Authorization": login} if login else {})
        return cls(url=bare, headers=headers, timeout=timeout)

    def connect(self) -> Link:
        """Raises `InputError` unless the engine says `hello`."""
        if self.url is None:
            return ChildLink(self.command, self.timeout)
        from poch_conformance.protocol.server import ServerLink  # it is slow to import

        return ServerLink(self.url, self.headers, Secrets(self.headers.values()), self.timeout)


def is_url(text: object) -> bool:
    return isinstance(text, str) and text.lstrip().lower().startswith(("http://", "https://"))


def require_url(text: object) -> str:
    """No message repeats the text, which may hold a password."""
    if not isinstance(text, str) or not is_url(text):
        raise InputError("expected a URL that begins with http:// or https://.")
    try:
        parts = urlsplit(url := text.strip())
        is_valid = parts.hostname and parts.hostname.encode("idna") and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InputError(
            "the URL has no valid host and port, as http://localhost:8000/poch has. In a password,"
            " write / as %2F, ? as %3F and # as %23."
        )
    if " " in url or not url.isprintable():
        raise InputError("the URL has a space or a control character in it. Write a space as %20.")
    return url


def split_login(url: str) -> tuple[str, str | None]:
    """The URL without its name and password, and those as the value of a header."""
    login, at, _ = urlsplit(url).netloc.rpartition("@")
    if not at:
        return url, None
    pair = unquote_to_bytes(login if ":" in login else f"{login}:")
    return url.replace(f"{login}@", "", 1), f"Basic {b64encode(pair).decode()}"
