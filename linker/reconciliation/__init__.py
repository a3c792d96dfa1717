"""The W3C Reconciliation Service API 0.2, apart from HTTP."""

from linker.reconciliation.reconciler import Reconciler

__all__ = ["Reconciler"]
