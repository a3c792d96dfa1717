"""What the service tells a client about itself."""

from importlib.metadata import version
from typing import Any

from flask import url_for

from linker.api import Linker
from linker.reconciliation.extension import SETTINGS
from linker.reconciliation.messages import MOST_QUERIES

_KBS_NAMED = 3


def manifest(linker: Linker) -> dict[str, Any]:
    root = url_for(".manifest_or_queries", _external=True)
    kbs = list(dict.fromkeys(linker.index.federation.kbs))

    def service(path: str) -> dict[str, str]:
        return {"service_url": root, "service_path": path}

    def page(view: str) -> str:
        """The id comes last, because OpenRefine does not escape an `&` in it."""
        return url_for(view, _external=True) + "?id={{id}}"

    return {
        "versions": ["0.2"],
        "name": f"DoSeR: {', '.join(kbs[:_KBS_NAMED])}{', …' * (len(kbs) > _KBS_NAMED)}",
        "serviceVersion": version("doser"),
        # An id is a whole IRI, of any namespace.
        "identifierSpace": "http://www.ietf.org/rfc/rfc3986",
        "schemaSpace": "http://www.w3.org/2000/01/rdf-schema#",
        "defaultTypes": linker.reconciler.default_types(),
        "batchSize": MOST_QUERIES,
        "view": {"url": page(".view")},
        "preview": {"url": page(".preview"), "width": 420, "height": 160},
        "suggest": {kind: service(f"/suggest/{kind}") for kind in ("entity", "type", "property")},
        "extend": {"propose_properties": service("/properties"), "property_settings": SETTINGS},
    }
