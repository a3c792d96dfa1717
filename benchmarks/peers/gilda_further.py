"""Time what the peer runner does not of Gilda. Run it with the peers' interpreter."""

import json
import sys
import time

from gilda import Grounder
from gilda.ner import annotate

if __name__ == "__main__":
    terms, task, given = sys.argv[1:]
    grounder = Grounder(terms)
    with open(given, encoding="utf-8") as file:  # noqa: PTH123
        texts = json.load(file)
    start = time.process_time()
    for text in texts:
        if task == "annotate":
            # With any other context, Gilda would download its biomedical models.
            annotate(text, grounder=grounder, context_text="")
        else:
            grounder.ground(text)
    print(json.dumps({"seconds": time.process_time() - start}))
