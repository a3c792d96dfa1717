"""The ranking linkers of the thesis's chapter 5: entity-centric, document-centric and federated."""
