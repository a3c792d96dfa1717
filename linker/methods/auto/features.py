"""The ranker's inputs, by the kind of evidence that they give."""

from linker.methods.learning.features import USERS_OWN, Features

_BY_NAME = {
    "mention": """
        ~acronym ~capitalised ~several_words ~commonness ~rivals ~best_similarity ~popularity_known
        ~label_rival ~smallness ~coverage ~corpus_size ~listed_total ~corpus_total ~corpus_nil_share""",
    "name": """
        +similarity +same_key +query_share +name_share +edit -marks_added -marks_lost +same_head
        +same_folded +same_case +same_verbatim +is_label +is_whole_name +label_similarity +kb_similarity
        +support +parenthood -borrowed +own_similarity +similarity_gap +query_share_gap +sole_match
        +best_by_words +best_query_share +best_name_share -conflict -alias_dilution""",
    "other names": """
        +long_form -long_form_miss +short_form +longer_mention -longer_mention_miss -longer_unknown
        +spelt_within +place +expansion""",
    "prominence": "+popularity +degree +name_count +popularity_gap +degree_gap +name_count_gap",
    USERS_OWN: "+listed_similarity +listed_votes +listed_count +listed_share",
    "corpus": "+corpus_similarity +corpus_votes +corpus_count +corpus_share +annotated",
}
_IN_CONTEXT = {
    "label": "+label_spoken -label_unspoken",
    "description": """
        ~described ~brevity -unechoed +description
        +description_share +mention_in_description +name_words +name_words_share""",
    "names in the text": "+named_itself +named_above +named_below +named_beside +named_hub",
    "similar documents": """
        +precedent +precedent_neighbours +precedent_types +precedent_words
        +usual_neighbours +usual_types +usual_words +setting_neighbours +setting_types +setting_words""",
    "other mentions": """
        ~company +same_entity +above +below +beside +closest_beside +same_hub +same_types +same_words
        +relatedness +linked_gap +beside_gap +relatedness_gap
        ~qualified +adjacent_linked +adjacent_gap -chances_to_relate +adjacent_beside +container""",
}
FIRST_PASS = Features.of(_BY_NAME, optional=["prominence"])
LATER_PASSES = Features.of(
    _BY_NAME | _IN_CONTEXT, optional=["prominence", "description", "names in the text", "other mentions"]
)
