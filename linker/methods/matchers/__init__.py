"""The context matchers of the thesis's chapter 7: how well the words around a mention fit an entity."""
