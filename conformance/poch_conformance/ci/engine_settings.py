"""The settings that say where the engine is: `command` or `url`, `headers` and `timeout`."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from poch_conformance.errors import InputError
from poch_conformance.protocol.address import (
    DEFAULT_TIMEOUT,
    Address,
    Headers,
    require_url,
    split_login,
)
from poch_conformance.protocol.command import Command

ENGINE_KEYS = ("command", "url", "headers", "timeout")

_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SET_BY_HTTP = ("content-length", "transfer-encoding")
_FORM = 'a header is written "Name: value", in quotes.'


def address_of(values: Mapping[str, Any], given: Mapping[str, Any], file: Path | None) -> Address:
    """`values` are the settings that were read, and `given` those that came not from the `file`."""
    timeout = values.get("timeout", DEFAULT_TIMEOUT)
    flags = ["--timeout", f"{timeout:g}"] if "timeout" in given else []
    config = ["--config", str(file)]
    if "url" not in values:
        command = values.get("command", ())
        if command and given.get("headers"):
            raise InputError("--header is for a server: it needs --url, not a command.")
        if command and file and "command" not in given and file.parent.resolve() != _here():
            command = Command(command, str(file))  # only the settings can say where it runs
            return Address(command=command, timeout=timeout, arguments=(*flags, *config))
        arguments = (*flags, "--", *command) if command else ()
        return Address(command=command, timeout=timeout, arguments=arguments)
    own = read_headers(given.get("headers", ()))
    kept = {name: text for name, text in values.get("headers", {}).items() if name not in own}
    headers = {name: _checked(name, _expanded(name, text)) for name, text in (kept | own).items()}
    address = Address.of_server(require_url(values["url"]), headers, timeout)
    flags += config if kept or "url" not in given else []
    if "url" in given:
        url, login = split_login(values["url"])
        flags += ["--url", url.replace("://", "://NAME:PASSWORD@", 1) if login else url]
    flags += (word for name in own for word in ("--header", f"{name}: VALUE"))
    return attrs.evolve(address, arguments=tuple(flags))


def read_headers(value: object) -> Headers:
    """From a table, or from "Name: value" texts. No message repeats what may be a secret."""
    if isinstance(value, Mapping):
        pairs = list(value.items())
    else:
        pairs = list(map(split_header, value if isinstance(value, list | tuple) else [value]))
    headers = Headers()
    for written, text in pairs:
        if not isinstance(written, str) or not _NAME.fullmatch(written):
            raise InputError("a header's name has only letters, digits and signs such as -.")
        if not isinstance(text, str):
            raise InputError(f"the value of the header {written} must be text in quotes.")
        if (name := written.title()).lower() in _SET_BY_HTTP:
            raise InputError(f"the header {name} is set by the suite.")
        separator = "; " if name == "Cookie" else ", "
        headers[name] = f"{headers[name]}{separator}{text}" if name in headers else text
    return headers


def split_header(text: object) -> tuple[str, str]:
    name, colon, value = text.partition(":") if isinstance(text, str) else ("", "", "")
    if not colon or not _NAME.fullmatch(name.strip()):
        raise InputError(_FORM)
    if not value.strip():
        raise InputError(f"the header {name.strip()} has no value; {_FORM}")
    return name.strip(), value.strip()


def _here() -> Path:
    return Path.cwd().resolve()


def _expanded(name: str, text: str) -> str:
    def value_of(variable: re.Match[str]) -> str:
        if value := os.environ.get(variable[1], "").strip():
            return value
        raise InputError(
            f"The header {name} needs the environment variable {variable[1]}, which is not set."
        )

    return _VARIABLE.sub(value_of, text).strip()


def _checked(name: str, value: str) -> str:
    if not (value.isascii() and value.isprintable()):
        raise InputError(f"The value of the header {name} must be one line of plain ASCII.")
    return value
