"""Serves one review on 127.0.0.1. It answers only its own page, which proves itself with a random token."""

import json
import secrets
from collections.abc import Iterable
from typing import Any

from werkzeug.exceptions import BadRequest, Forbidden, HTTPException, NotFound
from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.wrappers import Request, Response

from strsim.errors import OptionError, StrsimError
from strsim.records.review.decisions import SPELLING
from strsim.reports.live.decisions_file import Change
from strsim.reports.live.session import Session
from strsim.reports.page import page

LOOPBACK = "127.0.0.1"
LARGEST_REQUEST = 1_000_000  # bytes
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class _Quiet(WSGIRequestHandler):
    def log(self, *_: Any) -> None:
        """A log of requests would print the token."""


class ReviewServer:
    def __init__(self, session: Session, port: int = 0) -> None:
        """Port 0 is any free one."""
        self._session, self._token = session, secrets.token_urlsafe(24)
        try:
            self._server = make_server(LOOPBACK, port, self._application, threaded=True, request_handler=_Quiet)
        except (OSError, SystemExit):  # Werkzeug exits when the port is taken
            raise OptionError(f"cannot listen on port {port}; leave out --port to use any free one") from None
        self._hosts = [f"{name}:{self._server.server_port}" for name in (LOOPBACK, "localhost")]
        self.address = f"http://{self._hosts[0]}/?token={self._token}"

    def run(self) -> None:
        self._server.serve_forever()

    def stop(self) -> None:
        self._server.shutdown()

    def _application(self, environ: Any, start_response: Any) -> Iterable[bytes]:
        request = Request(environ)
        request.max_content_length = LARGEST_REQUEST
        try:
            self._check(request)
            response = self._answer(request)
        except HTTPException as error:
            response = _json({"error": error.description}, error.code or 400)
        except StrsimError as error:
            response = _json({"error": str(error)}, 409)
        response.headers.update(HEADERS)
        return response(environ, start_response)

    def _check(self, request: Request) -> None:
        """The Host stops a site that points its own name at this address, and the Origin one that posts to it."""
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        is_own = origin == f"http://{host}" or (origin is None and request.method == "GET")
        has_token = secrets.compare_digest(request.args.get("token", "").encode(), self._token.encode())
        if host not in self._hosts or not is_own or not has_token:
            raise Forbidden("open the address that strsim review printed, with its token")

    def _answer(self, request: Request) -> Response:
        session, query = self._session, request.args.get("search", "")
        match request.method, request.path:
            case "GET", "/":
                return Response(page("table", session.state()), mimetype="text/html")
            case "GET", "/state":
                return _json(session.state(query))
            case "GET", "/version":
                return _json(session.version)
            case "GET", "/rows":
                return _json(session.rows(query))
            case "POST", "/decide":
                moved = session.decide(_changes(request.get_json()))
                return _json({"moved": moved, "state": session.state(query)})
            case "POST", "/export":
                return _json(session.export())
        raise NotFound("there is no such page")


def _changes(body: Any) -> list[Change]:
    def is_valid(change: Any) -> bool:
        if not (isinstance(change, list) and len(change) == 4 and all(isinstance(part, str) for part in change)):
            return False
        return change[2] == SPELLING or (change[2] == "decision" and change[3] in ("yes", "no", ""))

    if not isinstance(body, list) or not all(map(is_valid, body)):
        raise BadRequest("expected a list of [left id, right id, column, text]")
    return list(map(Change._make, body))


def _json(value: Any, status: int = 200) -> Response:
    return Response(json.dumps(value, separators=(",", ":"), allow_nan=False), status, mimetype="application/json")
