"""The Flask application."""

from flask import Flask, Response
from werkzeug.exceptions import ServiceUnavailable

from linker.api import Linker
from linker.web.access import check_access
from linker.web.body_limit import limit_body
from linker.web.nif import nif_blueprint
from linker.web.settings import MAX_BODY_MB, MAX_PENDING_QUERIES
from linker.web.tables import table_blueprint
from sparql.endpoint import sparql_blueprint
from sparql.errors import DoserError
from sparql.limits import DEFAULT_LIMITS, QueryLimits
from sparql.refusals import refuse_in_plain_text

ROUTES = """\
DoSeR links text to an RDF knowledge base.

POST      /nif        link the given spans, or find them if none is given; store the result
POST      /nif/d2kb   link only the given spans
POST      /nif/a2kb   find the spans, then link them
GET       /nif?informat=text&input=...   link without storing
POST      /table      link a CSV, TSV, xlsx or HTML table; store the result with ?store=true
GET, POST /sparql     query the knowledge base and the stored results
GET       /health     see that the service is up
"""


def create_app(
    linker: Linker,
    *,
    limits: QueryLimits = DEFAULT_LIMITS,
    max_body_mb: float = MAX_BODY_MB,
    token: str | None = None,
) -> Flask:
    """Serve `linker`, and its successors after a rebuild. Without a token, only under a loopback name."""
    app = Flask(__name__, static_folder=None)
    refuse_in_plain_text(app)
    app.before_request(lambda: check_access(token))
    limit_body(app, max_body_mb)

    def current_linker() -> Linker:
        nonlocal linker
        try:
            linker = linker.latest()
        except DoserError as error:  # the folder is gone or damaged, which is no fault of the request
            raise ServiceUnavailable(str(error)) from error
        return linker

    @app.after_request
    def forbid_sniffing(response: Response) -> Response:
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.get("/")
    def routes() -> Response:
        return Response(ROUTES, mimetype="text/plain")

    @app.get("/health")
    def health() -> dict[str, str | int]:
        return {"status": "ok", "entities": current_linker().summary.entities}

    app.register_blueprint(nif_blueprint(current_linker))
    app.register_blueprint(table_blueprint(current_linker))
    app.register_blueprint(
        sparql_blueprint(
            lambda query: current_linker().results.run(query, limits=limits), max_pending=MAX_PENDING_QUERIES
        )
    )
    return app
