"""What `strsim review` and `strsim serve` share: listening, a secret token, and errors as JSON."""

import json
import secrets
import socket
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.wrappers import Request, Response

from strsim.errors import OptionError, StrsimError

LOOPBACK = "127.0.0.1"
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class _Handler(WSGIRequestHandler):
    timeout = 60  # seconds for which a silent client may hold a thread

    def log(self, *_: Any) -> None:
        """A log of requests would print the token."""


class WebServer(ABC):
    headers: Mapping[str, str]  # for every response
    refusal_status: int  # for a StrsimError
    largest_request: int  # bytes

    def __init__(self, ports: Sequence[int], host: str = LOOPBACK, token: str | None = None) -> None:
        """Listens on the first of `ports` that is free. Port 0 is any free one."""
        self.token, family = token or secrets.token_urlsafe(24), socket.AF_INET6 if ":" in host else socket.AF_INET
        for port in ports:
            # Werkzeug would print its own advice and exit if the port were taken.
            with suppress(OSError, TypeError), socket.create_server((host, port), family=family) as listener:
                self._server = make_server(
                    host, port, self._application, threaded=True, request_handler=_Handler, fd=listener.fileno()
                )
                self.port: int = listener.getsockname()[1]
                return
        advice = "leave out --port to use any free one" if port else "--host must be an address of this machine"
        raise OptionError(f"cannot listen on port {port} of {host}; {advice}")

    def run(self) -> None:
        self._server.serve_forever()

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self.token.encode())

    @abstractmethod
    def answer(self, request: Request) -> Response:
        """It must check the token itself."""

    def _application(self, environ: Any, start_response: Any) -> Iterable[bytes]:
        request = Request(environ)
        request.max_content_length = request.max_form_memory_size = self.largest_request
        try:
            response = self.answer(request)
        except HTTPException as error:
            is_too_large = error.description == RequestEntityTooLarge.description
            message = f"a request may have {self.largest_request:,} bytes" if is_too_large else error.description
            response = json_response({"status": "error", "error": message}, error.code or 400)
        except StrsimError as error:
            response = json_response({"status": "error", "error": str(error)}, self.refusal_status)
        response.headers.update({**HEADERS, **self.headers})
        return response(environ, start_response)


def json_response(value: Any, status: int = 200) -> Response:
    return Response(json.dumps(value, separators=(",", ":"), allow_nan=False), status, mimetype="application/json")
