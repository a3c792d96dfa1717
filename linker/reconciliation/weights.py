"""What each feature of a candidate is worth."""

FITTED = {
    "constant": -0.49,
    "name": 0.8,
    "exact": -0.64,
    "exact_label": 0.46,
    "exact_phrase": -0.21,
    "exact_of_type": 1.17,
    "everyday": -2.69,
    "short": -0.63,
    "namesakes": -0.53,
    "exact_in_small_kb": 3.45,
    "elsewhere": -6.47,
    "singled_out": 1.24,
    "words": 0.5,
    "related": 0.37,
    "unrelated": -1.86,
}
"""Log odds for each unit of a feature, as `benchmarks/reconciliation.py --fit` prints them."""
WEIGHTS = FITTED | {"agrees": 1.0, "contradicts": -7.0}
"""No labelled queries name the KB's predicates, so these two are set by judgement."""
