"""Spotlight's answers, as the XML elements that its JSON mirrors."""

from collections.abc import Callable
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement

from linker.api import Linker
from linker.documents.model import Candidate, Link, LinkedDocument
from linker.web.spotlight.asking import Asked
from linker.web.spotlight.resources import Resources

DBPEDIA = "http://dbpedia.org/resource/"


class Answer:
    """The links that a request's filters leave."""

    def __init__(self, linker: Linker, resources: Resources, asked: Asked, task: str) -> None:
        self._resources, self._asked, self._task = resources, asked, task
        self._passes: Callable[[str], bool] = resources.filter_for(asked)
        least = 0 if task == "spot" else asked.confidence
        result = linker.link(asked.document, min_confidence=least, explain=True)
        self.result: LinkedDocument = replace(result, links=tuple(filter(self._is_kept, result)))

    def element(self) -> Element:
        return self._surface_forms() if self._task in ("spot", "candidates") else self._annotation()

    def _is_kept(self, link: Link) -> bool:
        if link.entity is None:
            return False
        if self._task == "candidates":
            return bool(self._candidates(link))
        # A name is spotted if it is likely to mean some entity, however unsure the choice among them.
        is_likely = self._task != "spot" or _in_all(link) >= self._asked.confidence
        return is_likely and self._passes(link.entity)

    def _candidates(self, link: Link) -> list[tuple[int, Candidate]]:
        return [
            (rank, candidate)
            for rank, candidate in enumerate(link.ranking or ())
            if candidate.confidence >= self._asked.confidence and self._passes(candidate.entity)
        ]

    def _annotation(self) -> Element:
        asked = self._asked
        root = Element(
            "Annotation",
            text=asked.document.text,
            confidence=str(asked.confidence),
            support=str(asked.support),
            types=",".join(asked.types),
            sparql="",
            policy=asked.policy,
        )
        found = SubElement(root, "Resources") if self.result.links else root
        for link in self.result:
            resource = self._resources.get(link.entity)
            SubElement(
                found,
                "Resource",
                URI=str(link.entity),
                support=str(resource.support),
                types=",".join(resource.types),
                surfaceForm=link.surface,
                offset=str(link.start),
                similarityScore=str(link.confidence),
                percentageOfSecondRank=_next_in_proportion(link, 0),
            )
        return root

    def _surface_forms(self) -> Element:
        root = Element("annotation", text=self._asked.document.text)
        for link in self.result:
            form = SubElement(root, "surfaceForm", name=link.surface, offset=str(link.start))
            for rank, candidate in self._candidates(link) if self._task == "candidates" else ():
                resource = self._resources.get(candidate.entity)
                SubElement(
                    form,
                    "resource",
                    label=candidate.label,
                    uri=candidate.entity.removeprefix(DBPEDIA),
                    contextualScore=_ratio(candidate.confidence, _in_all(link)),
                    percentageOfSecondRank=_next_in_proportion(link, rank),
                    support=str(resource.support),
                    priorScore=f"{resource.prior:.4g}",
                    finalScore=str(candidate.confidence),
                    types=", ".join(resource.types),
                )
        return root


def _in_all(link: Link) -> float:
    return max(link.confidence, sum(candidate.confidence for candidate in link.ranking or ()))


def _next_in_proportion(link: Link, rank: int) -> str:
    own, following, *_ = [*(candidate.confidence for candidate in (link.ranking or ())[rank:]), 0.0, 0.0]
    return _ratio(following, own)


def _ratio(part: float, whole: float) -> str:
    return str(round(part / whole, 4) if whole else 0.0)
