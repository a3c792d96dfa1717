"""DBpedia Spotlight's REST API, as its own server and its clients have it."""

from linker.web.spotlight.routes import spotlight_blueprint

__all__ = ["spotlight_blueprint"]
