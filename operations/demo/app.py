"""Serves the practice app. It needs an origin of its own, since the portal's is never recorded."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, StringConstraints, ValidationError

PAGES = Path(__file__).parent / "practice"
CUSTOMERS_PATH = "/api/customers"


class Customer(BaseModel):
    company: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    plan: Literal["Free", "Team", "Business"]
    welcomed: bool


FIRST_CUSTOMERS = (
    Customer(company="Harbour Bakery", plan="Team", welcomed=True),
    Customer(company="Northlight Studio", plan="Business", welcomed=True),
    Customer(company="Corner Cycles", plan="Free", welcomed=False),
)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


class PracticeHandler(QuietHandler):
    """Serves the pages, and lists and adds the customers, which it keeps in memory."""

    def __init__(self, *args: Any, customers: list[Customer]) -> None:
        self.customers = customers
        super().__init__(*args, directory=PAGES)

    def do_GET(self) -> None:
        if self.path == CUSTOMERS_PATH:
            self._answer(HTTPStatus.OK, [each.model_dump() for each in self.customers])
        else:
            super().do_GET()

    def do_POST(self) -> None:
        # A page of another origin cannot send this content type without a preflight.
        if (self.path, self.headers.get_content_type()) != (CUSTOMERS_PATH, "application/json"):
            return self.send_error(HTTPStatus.NOT_FOUND)
        try:
            customer = Customer.model_validate_json(self.rfile.read(int(self.headers["Content-Length"] or 0)))
        except ValidationError as error:
            fields = [each["loc"] for each in error.errors()]
            return self._answer(HTTPStatus.UNPROCESSABLE_ENTITY, {"errors": fields})
        self.customers.insert(0, customer)
        return self._answer(HTTPStatus.CREATED, customer.model_dump())

    def _answer(self, status: HTTPStatus, content: object) -> None:
        body = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def serve_practice_app() -> Iterator[str]:
    """Serve the practice app on a free port, and yield its origin."""
    handler = partial(PracticeHandler, customers=list(FIRST_CUSTOMERS))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, name="practice app", daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
