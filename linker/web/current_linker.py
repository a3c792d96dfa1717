"""The linker that the routes are given: the folder's latest, with its answers counted."""

import threading
from collections.abc import Iterable, Iterator
from typing import Any, cast

from werkzeug.exceptions import ServiceUnavailable

from linker.api import Linker
from linker.documents.model import LinkedDocument
from linker.documents.tables.model import LinkedTable
from linker.web.metrics import Metrics
from sparql.errors import DoserError


class CurrentLinker:
    def __init__(self, linker: Linker, metrics: Metrics) -> None:
        self._metrics = metrics
        self._counted = _Counted(linker, metrics)
        self._opening = threading.Lock()

    def __call__(self) -> Linker:
        with self._opening:  # after a rebuild, one thread opens the new linker for all
            try:
                latest = self._counted.latest()
            except DoserError as error:  # the folder is gone or damaged, which is no fault of the request
                raise ServiceUnavailable(str(error)) from error
            if latest is not self._counted.linker:
                self._counted = _Counted(latest, self._metrics)
            return cast(Linker, self._counted)


class _Counted:
    """Stands in for a linker, so that no route has to remember to count."""

    def __init__(self, linker: Linker, metrics: Metrics) -> None:
        self.linker, self._metrics = linker, metrics

    def __getattr__(self, name: str) -> Any:
        return getattr(self.linker, name)

    def link(self, *arguments: Any, **options: Any) -> LinkedDocument:
        return self._count(self.linker.link(*arguments, **options))

    def link_all(self, documents: Iterable[Any], **options: Any) -> Iterator[LinkedDocument]:
        return map(self._count, self.linker.link_all(documents, **options))

    def link_table(self, *arguments: Any, **options: Any) -> LinkedTable:
        result = self.linker.link_table(*arguments, **options)
        self._metrics.count_document(cell.link for cell in result)
        return result

    def _count(self, result: LinkedDocument) -> LinkedDocument:
        self._metrics.count_document(result.links)
        return result
