"""Language tags, as KBs write them and as users choose among them."""

from collections.abc import Collection

from sparql.errors import InputError


def usual_tag(tag: str | None) -> str:
    """Return `en` for YAGO3's `eng`, and nothing for a text of any language, such as Wikidata's `mul`."""
    if not tag or tag in ("mul", "und"):
        return ""
    if len(tag) != 3 or not tag.isalpha():
        return tag
    from langcodes import standardize_tag

    return standardize_tag(tag).lower()


def is_wanted(tag: str, wanted: Collection[str]) -> bool:
    return not wanted or not tag or tag.partition("-")[0] in wanted


def chosen_language(typed: str) -> str:
    """Return the primary tag of what a user typed, such as `EN`, `en-GB` or `ENG`."""
    from langcodes import tag_is_valid

    if not tag_is_valid(typed):
        raise InputError(
            f"{typed!r} is not a language tag. Use one such as en or de, once for each language."
        )
    return usual_tag(typed.lower().replace("_", "-").partition("-")[0])
