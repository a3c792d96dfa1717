import json

import pytest

from linker import InputError, read_documents


def annotation(text, *locations, **infons):
    return (
        "<annotation>"
        + "".join(f'<infon key="{key.replace("_", " ")}">{value}</infon>' for key, value in infons.items())
        + "".join(f'<location offset="{offset}" length="{length}"/>' for offset, length in locations)
        + f"<text>{text}</text></annotation>"
    )


def collection(*passages, doctype='<!DOCTYPE collection SYSTEM "BioC.dtd">'):
    body = "".join(f"<passage>{passage}</passage>" for passage in passages)
    return f'<?xml version="1.0"?>\n{doctype}<collection><document><id>7</id>{body}</document></collection>'


GOUT = "<offset>0</offset><text>Gout.</text>"


def test_passages_and_sentences_keep_their_offsets(read, gold):
    sentences = (
        "<offset>6</offset><sentence><offset>6</offset><text>It hurts.</text></sentence>"
        "<sentence><offset>16</offset><text>Liver and skin cancer.</text>"
        + annotation("Liver cancer", (16, 5), (31, 6), type="Disease", MESH="D008113")
        + annotation("skin cancer", (26, 11), MESH="D012878", CompositeRole="IndividualMention")
        + "</sentence>"
    )
    (record,) = read(collection(GOUT + annotation("Gout", (0, 4), type="Disease"), sentences), "a.xml.gz")

    assert (record.document.id, record.document.text) == ("7", "Gout. It hurts. Liver and skin cancer.")
    assert gold(record) == [("Gout", None), ("Liver and skin cancer", ("MESH:D008113",))]
    assert record.names == (("Liver cancer", "MESH:D008113"), ("skin cancer", "MESH:D012878"))


@pytest.mark.parametrize(
    ("infons", "ids"),
    [
        ({"type": "Disease", "cui": "D006073"}, ("MESH:D006073",)),
        ({"cui": "C0018099"}, ("UMLS:C0018099",)),
        ({"type": "Species", "identifier": "9606"}, ("NCBITaxon:9606",)),
        ({"code": "222", "NCBI_Gene_identifier": "1,2"}, ("NCBIGene:1", "NCBIGene:2")),
        ({"concept_id": "-1"}, ()),
    ],
)
def test_several_infons_hold_ids(read, gold, infons, ids):
    assert gold(*read(collection(GOUT + annotation("Gout", (0, 4), **infons)), "a.xml")) == [("Gout", ids)]


@pytest.mark.parametrize("offset", [9002, 9003], ids=["characters", "bytes"])
def test_offsets_count_characters_or_bytes(read, gold, offset):
    passage = "<offset>9000</offset><text>β gout</text>" + annotation("gout", (offset, 4), identifier="X1")

    assert gold(*read(collection(GOUT, passage), "a.xml")) == [("gout", ("X1",))]


MARKED = {"infons": {"identifier": "X1"}, "text": "Gout", "locations": [{"offset": 0, "length": 4}]}
DOCUMENT = {"id": "7", "passages": [{"offset": 0, "text": "Gout.", "annotations": [MARKED]}]}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"documents": [DOCUMENT, DOCUMENT]}, indent=1),
        json.dumps([{"documents": [DOCUMENT]}] * 2),
        json.dumps({"PubTator3": [DOCUMENT, DOCUMENT]}),
        f"{json.dumps(DOCUMENT)}\n\n{json.dumps(DOCUMENT)}\n",
    ],
)
def test_json_is_read_in_each_published_wrapping(read, gold, content):
    assert [gold(record) for record in read(content, "a.json")] == [[("Gout", ("X1",))]] * 2


def test_our_own_json_may_carry_passages(write):
    (document,) = read_documents(write(json.dumps({"text": "Ours", **DOCUMENT}), "a.json"))

    assert document.text == "Ours"


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (collection(GOUT + annotation("Gout", (1, 4))), "a.xml", "document 7: .*text at 1..5 is 'out.'"),
        (collection(GOUT + annotation("Gout", ("x", 4))), "a.xml", "document 7: this is not valid BioC"),
        (collection("<offset/><text>Gout.</text>"), "a.xml", "document 7: this is not valid BioC"),
        (collection(GOUT)[:-5], "a.xml", "not well-formed XML .*line 2"),
        (json.dumps(DOCUMENT, indent=1)[:-5], "a.json", r"line \d\d: this is not valid JSON"),
        (json.dumps(DOCUMENT).replace('"Gout."', "5"), "a.json", "document 7: this is not valid BioC"),
    ],
)
def test_a_fault_is_placed(read, content, name, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(content, name)


def test_entities_are_neither_read_nor_expanded(read, write, dump):
    doctype = f'<!DOCTYPE x [<!ENTITY other SYSTEM "{write("Other text").as_uri()}">]>'

    for content in (
        collection("<offset>0</offset><text>&other;</text>", doctype=doctype),
        doctype + dump({}),
    ):
        with pytest.raises(InputError, match="the entity 'other' is refused"):
            read(content, "a.xml")


@pytest.mark.parametrize("content", ["<html/>", "<text><document><s>Gout.</s></document></text>"])
def test_other_xml_is_not_taken_for_bioc(write, content):
    with pytest.raises(InputError, match="not a BioC <document>"):
        list(read_documents(write(content), "bioc-xml"))
