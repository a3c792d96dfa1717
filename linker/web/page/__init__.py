"""The page at /, for seeing and correcting links. It is a client of the JSON API and of /sparql."""

from flask import Blueprint, Response


def page_blueprint() -> Blueprint:
    blueprint = Blueprint("page", __name__, static_folder="static", static_url_path="/static")

    @blueprint.get("/")
    def index() -> Response:
        return blueprint.send_static_file("index.html")

    return blueprint
