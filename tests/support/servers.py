"""Web servers on 127.0.0.1 in front of an engine, with the habits of real ones."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from poch_conformance.misreadings.misreading import known_misreadings
from poch_conformance.protocol.adapter import _answer
from poch_ref.options import BASES
from support.engines import ONE_AT_A_TIME, Engine
from support.runs import poch

TOKEN = "s3cr3t/t0ken+of=some-length"
BEARER = ("--header", f"Authorization: Bearer {TOKEN}")


def check(url, *flags, requests=100):
    return poch("check", "--url", url, "--seed", 1, "--requests", requests, *flags)


def modern(*faults, **habits):
    """Unless it is told otherwise, it takes one request at a time."""
    habits.setdefault("can", ONE_AT_A_TIME)
    return Engine(BASES["modern"], [known_misreadings()[each] for each in faults], **habits)


def _op_of(asked):
    return "batch" if isinstance(asked, list) else asked["op"]


class Call(BaseHTTPRequestHandler):
    """One request. A server's `habit` gets it first, and may answer it in its own way."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.asked, self.is_answered = json.loads(self.body), False
        self.server.seen.append((self.path, self.headers, self.asked))
        self.number, self.op = len(self.server.seen), _op_of(self.asked)
        self.server.habit(self)
        if not self.is_answered:
            self.answer(200, self.reply())

    def reply(self, engine=None):
        engine = engine or self.server.engine
        if self.op == "batch":
            return [json.loads(_answer(engine, json.dumps(each).encode())) for each in self.asked]
        return json.loads(_answer(engine, self.body))

    def answer(self, status, body="", **headers):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(data), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(data)
        self.is_answered = True

    def hang_up(self):
        self.is_answered = self.close_connection = True
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def handle_error(self, *_):
        """The suite hangs up on a server that misbehaves."""

    @property
    def ops(self):
        return [_op_of(request) for *_, request in self.seen]


@contextmanager
def serving(habit=lambda call: None, engine=None, tls=None):
    with Site(("127.0.0.1", 0), Call) as site:
        site.habit, site.engine, site.seen = habit, engine or modern(), []
        site.url = f"{'https' if tls else 'http'}://127.0.0.1:{site.server_port}/poch"
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
