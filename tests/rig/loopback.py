"""HTTP on 127.0.0.1: a listener for a cloud's API, and a proxy that forwards nothing to the outside."""

import json
import re
import threading
import traceback
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote


@dataclass(frozen=True)
class Request:
    method: str
    host: str
    path: str
    query: dict
    content: bytes
    headers: dict

    def json(self):
        """A fresh copy at each call."""
        return json.loads(self.content or "{}") or {}


class Write(NamedTuple):
    """A request that changed something, with its body as the provider sent it."""

    action: str  # the HTTP method, or the API's own verb where it has one
    body: dict


class ApiError(Exception):
    def __init__(self, status, code, message):
        super().__init__(message)
        self.status, self.code = status, code


class _Listener(ThreadingHTTPServer):
    request_queue_size = 256
    scheme = "http"

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.host = f"127.0.0.1:{self.server_address[1]}"

    @property
    def url(self):
        return f"{self.scheme}://{self.host}"

    def handle_error(self, request, client_address):
        """Providers exit without closing their connections."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass


class Api(_Listener):
    """Serves one request at a time.

    `answer(request)` returns a status, a body (JSON, XML as text, or None) and perhaps headers.
    `describe(error)` gives the body for an ApiError. `calls` has every request.
    """

    def __init__(self, answer, describe, tls=None):
        super().__init__(_ApiHandler)
        self._answer, self._describe, self._tls = answer, describe, tls
        self._lock = threading.Lock()
        self.calls = []
        self.scheme = "https" if tls else "http"

    def finish_request(self, request, client_address):
        with self._tls.wrap_socket(request, server_side=True) if self._tls else request as connection:
            super().finish_request(connection, client_address)

    def respond(self, request):
        with self._lock:
            self.calls.append(request)
            more = []
            try:
                status, body, *more = self._answer(request)
            except ApiError as error:
                status, body = error.status, self._describe(error)
            except Exception:
                # Not a 500, which providers retry for minutes.
                status, body = 400, self._describe(ApiError(400, "FaultInTheRig", traceback.format_exc()))
            headers = dict(*more)
            if isinstance(body, str):
                return status, headers | {"Content-Type": "application/xml"}, body.encode()
            content = b"" if body is None else json.dumps(body).encode()
            return status, headers | {"Content-Type": "application/json"}, content


class _ApiHandler(_Handler):
    def _serve(self):
        path, _, query = self.path.partition("?")
        request = Request(
            self.command,
            self.headers["Host"],
            re.sub("/+", "/", unquote(path)),
            dict(parse_qsl(query)),
            self.rfile.read(int(self.headers.get("Content-Length", 0))),
            dict(self.headers),
        )
        status, headers, content = self.server.respond(request)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_PUT = do_PATCH = do_POST = do_DELETE = _serve


class Proxy(_Listener):
    """Answers 403, which providers accept at once, where they would retry a closed port."""

    def __init__(self):
        super().__init__(_ProxyHandler)
        self.stand_ins = {}  # {domain: the Api that answers for the hosts in it}
        self.refused = []


class _ProxyHandler(_Handler):
    def do_CONNECT(self):
        host = self.path.rpartition(":")[0]
        for domain, api in self.server.stand_ins.items():
            if host.endswith(f".{domain}"):
                self.send_response(200)
                self.end_headers()
                self.close_connection = True
                return api.finish_request(self.connection, self.client_address)
        return self._refuse()

    def _refuse(self):
        self.server.refused.append(self.path)
        self.send_error(403)

    do_GET = do_PUT = do_PATCH = do_POST = do_DELETE = _refuse


@contextmanager
def serving(listener):
    with listener:
        threading.Thread(target=listener.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield listener
        finally:
            listener.shutdown()
