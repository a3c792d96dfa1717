"""The RDF terms that documents are read and written with."""

from pyoxigraph import NamedNode

NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#"
ITSRDF = "http://www.w3.org/2005/11/its/rdf#"
XSD = "http://www.w3.org/2001/XMLSchema#"
CSVW = "http://www.w3.org/ns/csvw#"
DOSER = "urn:doser:vocabulary#"
PREFIXES = {"nif": NIF, "itsrdf": ITSRDF, "xsd": XSD, "doser": DOSER}

TYPE = NamedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type")
SAME_AS = NamedNode("http://www.w3.org/2002/07/owl#sameAs")

DECIMAL = NamedNode(XSD + "decimal")
DOUBLE = NamedNode(XSD + "double")
NON_NEGATIVE_INTEGER = NamedNode(XSD + "nonNegativeInteger")

ANNOTATION_UNIT_CLASS = NamedNode(NIF + "AnnotationUnit")
CONTEXT = NamedNode(NIF + "Context")
PHRASE = NamedNode(NIF + "Phrase")
STRING = NamedNode(NIF + "String")

ANCHOR_OF = NamedNode(NIF + "anchorOf")
ANNOTATION_UNIT = NamedNode(NIF + "annotationUnit")
BEGIN_INDEX = NamedNode(NIF + "beginIndex")
CONFIDENCE = NamedNode(NIF + "confidence")
END_INDEX = NamedNode(NIF + "endIndex")
HAS_CONTEXT = NamedNode(NIF + "hasContext")
IS_STRING = NamedNode(NIF + "isString")
REFERENCE_CONTEXT = NamedNode(NIF + "referenceContext")
TA_IDENT_CONF = NamedNode(NIF + "taIdentConf")

TA_ANNOTATORS_REF = NamedNode(ITSRDF + "taAnnotatorsRef")
TA_CLASS_REF = NamedNode(ITSRDF + "taClassRef")
TA_CONFIDENCE = NamedNode(ITSRDF + "taConfidence")
TA_IDENT_REF = NamedNode(ITSRDF + "taIdentRef")
TA_SOURCE = NamedNode(ITSRDF + "taSource")

ID = NamedNode(DOSER + "id")
RANK = NamedNode(DOSER + "rank")
REJECTED_CONFIDENCE = NamedNode(DOSER + "rejectedConfidence")
SENT_AS = NamedNode(DOSER + "sentAs")

TABLE_CLASS = NamedNode(CSVW + "Table")
COLUMN_CLASS = NamedNode(CSVW + "Column")
RELATION_CLASS = NamedNode(DOSER + "ColumnRelation")
TITLE = NamedNode(CSVW + "title")
COLUMN = NamedNode(DOSER + "column")
COLUMN_TYPE = NamedNode(DOSER + "columnType")
IN_COLUMN = NamedNode(DOSER + "inColumn")
OBJECT_COLUMN = NamedNode(DOSER + "objectColumn")
PREDICATE = NamedNode(DOSER + "predicate")
ROW = NamedNode(DOSER + "row")
SHARE = NamedNode(DOSER + "share")
SHEET = NamedNode(DOSER + "sheet")
SUBJECT_COLUMN = NamedNode(DOSER + "subjectColumn")
TABLE = NamedNode(DOSER + "table")
TABLE_NAME = NamedNode(DOSER + "tableName")
