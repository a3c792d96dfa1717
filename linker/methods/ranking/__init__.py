"""The ranking linkers of the thesis's chapter 5: entity-centric, document-centric and federated.

`linker.methods.ranking.training.with_ranking` trains all three in memory:

    index = with_ranking(knowing(index, corpus), corpus)
    Linking(index, models).link(documents, Options("federated"))

`corpus` is a list of Annotated documents, and `knowing` is in `linker.methods.adapting`. With an empty
corpus only entity-centric runs, by the 2013 paper's equation 7. What depends on the KB alone is kept
from the index that is given, so pass the result in again when you train on several corpora.
"""
