"""The W3C Reconciliation Service API 0.2 at /reconcile, for OpenRefine."""

from linker.web.reconciliation.routes import reconciliation_blueprint

__all__ = ["reconciliation_blueprint"]
