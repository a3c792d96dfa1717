"""What a request to Spotlight's API asks for."""

import io
import re
import reprlib
from dataclasses import dataclass, replace
from xml.etree import ElementTree
from xml.parsers import expat

from kb_store.rdf_xml import check_xml
from linker.documents.model import Document, Mention
from linker.documents.naming import text_document
from linker.web.nif_parameters import NifParameters
from sparql.errors import InputError

DEFAULT_CONFIDENCE = 0.5
KNOWN = (
    *("text", "confidence", "support", "types", "policy", "prefix"),
    *("spotter", "disambiguator", "coreferenceResolution", "url", "sparql"),
)
SPOTS_EXAMPLE = '<annotation text="Rain fell on Ulm"><surfaceForm name="Ulm" offset="13"/></annotation>'


@dataclass(frozen=True, slots=True)
class Asked:
    document: Document
    confidence: float
    support: int
    types: tuple[str, ...]
    policy: str


def read_request(*, has_spots: bool) -> Asked:
    parameters = NifParameters()
    _refuse_what_is_not_served(parameters)
    text = parameters.one("text")
    if text is None:
        raise InputError("The request has no parameter `text`. Give it in the URL, or in a posted form.")
    parameters.refuse_unknown(KNOWN)
    mentions = None
    if has_spots or parameters.one("spotter") == "SpotXmlParser":
        text, mentions = _read_spots(text)
    confidence, types = parameters.probability("confidence"), ",".join(parameters.all("types")).split(",")
    return Asked(
        replace(text_document(text, prefix=parameters.one("prefix")), mentions=mentions),
        confidence=DEFAULT_CONFIDENCE if confidence is None else confidence,
        # In Spotlight, where a link's support must be above this, -1 is the way to ask for every link.
        support=-1 if parameters.one("support") == "-1" else parameters.whole_number("support") or 0,
        types=tuple(dict.fromkeys(filter(None, map(str.strip, types)))),
        policy=parameters.choice("policy", ("whitelist", "blacklist", "")) or "whitelist",
    )


def _refuse_what_is_not_served(parameters: NifParameters) -> None:
    if parameters.one("url"):
        raise InputError("The parameter `url` is refused: no URL is fetched. Send the text in `text`.")
    if parameters.one("sparql"):
        raise InputError("The parameter `sparql` is not supported. Filter by `types`, or query /sparql.")
    if parameters.one("spotter") == "WikiMarkupSpotter":
        raise InputError(
            f"The spotter WikiMarkupSpotter is not supported. Send /rest/disambiguate XML: {SPOTS_EXAMPLE}"
        )
    parameters.choice("disambiguator", ("default", "document", ""))
    # Spotlight's users turn it off to make `types` take effect. Here `types` does either way.
    parameters.flag("coreferenceResolution", default=True)


def _read_spots(xml: str) -> tuple[str, tuple[Mention, ...]]:
    if not xml.lstrip().startswith("<"):
        raise InputError(f"The parameter `text` must be XML that gives the spans, such as {SPOTS_EXAMPLE}")
    root = _root(xml.strip())
    text = root.get("text")
    if root.tag != "annotation" or text is None or any(spot.tag != "surfaceForm" for spot in root):
        raise InputError(f"The XML in the parameter `text` must have this form: {SPOTS_EXAMPLE}")
    return text, tuple(_mention(text, spot, number) for number, spot in enumerate(root, 1))


def _root(xml: str) -> ElementTree.Element:
    """ElementTree's own parser would write a namespace out in every name, however long it is."""
    check_xml(io.BytesIO(xml.encode()), "The parameter `text`")
    parser, tree = expat.ParserCreate(), ElementTree.TreeBuilder()
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.Parse(xml, True)
    return tree.close()


def _mention(text: str, spot: ElementTree.Element, number: int) -> Mention:
    name, offset = spot.get("name"), spot.get("offset", "")
    if not name or not re.fullmatch("[0-9]{1,9}", offset):
        raise InputError(f"surfaceForm {number} needs a `name`, and a whole number as its `offset`.")
    start, end = int(offset), int(offset) + len(name)
    if text[start:end] != name:
        raise InputError(
            f"surfaceForm {number} is {reprlib.repr(name)}, but at offset {start} the text has "
            f"{reprlib.repr(text[start:end])}. Count code points, from 0."
        )
    return Mention(start, end)
