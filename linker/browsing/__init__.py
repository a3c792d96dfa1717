"""Looking things up in the knowledge base."""

from linker.browsing.knowledge_base import KnowledgeBase
from linker.browsing.model import Edge, Entity, Term, Usage

__all__ = ["Edge", "Entity", "KnowledgeBase", "Term", "Usage"]
