"""The context matchers of the thesis's chapter 7: how well the words around a mention fit an entity.

`linker.building.matchers.with_matcher` trains one in memory, and returns an index that holds it:

    index = with_matcher(index, corpus, Settings(), Matching("pv-dm", over="contexts", words=200))
    options = Options("context", matcher="pv-dm", matcher_over="contexts", context_words=50)
    Linking(index, models).link(documents, options)

`Matching` is in `linker.methods.names`, with the lists MATCHERS and MATCHED_TEXTS. Its `words` is the
length of the corpus's contexts; the options' `context_words` is that of the mentions' contexts, and needs
no new training. tf-idf, bm25 and language-model share one model. The method `context` ranks a name's
candidates by the matcher alone (section 7.3), and `doser` takes the same options.
"""
