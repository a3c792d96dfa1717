"""The Flask application."""

from collections.abc import Iterable

from flask import Response

from linker.api import Linker
from linker.web.access import guard_access
from linker.web.api import api_blueprint
from linker.web.body_limit import limit_body
from linker.web.browser_policy import set_browser_policy
from linker.web.current_linker import CurrentLinker
from linker.web.exposure import Exposure
from linker.web.lookup_key import lookup_urls, under_key
from linker.web.monitoring import MonitoredFlask
from linker.web.nif import nif_blueprint
from linker.web.origins import refuse_foreign_pages
from linker.web.page import page_blueprint
from linker.web.proxy import behind_proxy
from linker.web.reconciliation import reconciliation_blueprint
from linker.web.settings import MAX_BODY_MB, MAX_PENDING_QUERIES
from linker.web.spotlight import spotlight_blueprint
from linker.web.tables import table_blueprint
from linker.web.turns import take_turns
from sparql.endpoint import sparql_blueprint
from sparql.limits import DEFAULT_LIMITS, QueryLimits
from sparql.refusals import refuse_in_plain_text


def create_app(
    linker: Linker,
    *,
    limits: QueryLimits = DEFAULT_LIMITS,
    max_body_mb: float = MAX_BODY_MB,
    token: str | None = None,
    allowed_origins: Iterable[str] = (),
    public_url: str | None = None,
    trusted_proxies: Iterable[str] = (),
) -> MonitoredFlask:
    """Serve `linker`, and its successors after a rebuild. The options are those of `doser serve`."""
    exposure = Exposure.of(
        token, allowed_origins=allowed_origins, public_url=public_url, trusted_proxies=trusted_proxies
    )
    app = MonitoredFlask(__name__)
    app.wsgi_app = behind_proxy(under_key(app.wsgi_app), exposure)  # type: ignore[assignment]
    refuse_in_plain_text(app)
    set_browser_policy(app, exposure.allowed_origins)
    refuse_foreign_pages(app, exposure.allowed_origins)
    guard_access(app, exposure.token)
    limit_body(app, max_body_mb)
    take_turns(app)
    current_linker = CurrentLinker(linker, app.metrics)

    @app.get("/health")
    def health() -> dict[str, str | int]:
        return {"status": "ok", "entities": current_linker().summary.entities}

    @app.get("/metrics")
    def metrics() -> Response:
        return app.metrics.report(current_linker)

    @app.get("/lookup-urls")
    def urls() -> dict[str, str]:
        return lookup_urls(exposure.token)

    app.register_blueprint(page_blueprint())
    app.register_blueprint(api_blueprint(current_linker))
    app.register_blueprint(nif_blueprint(current_linker))
    app.register_blueprint(table_blueprint(current_linker))
    app.register_blueprint(reconciliation_blueprint(current_linker, limits=limits))
    app.register_blueprint(spotlight_blueprint(current_linker))
    app.register_blueprint(
        sparql_blueprint(
            lambda query: current_linker().results.run(query, limits=limits), max_pending=MAX_PENDING_QUERIES
        )
    )
    return app
