"""The texts that the tests of enrichment put into a store."""

KB = "http://example.org/kb/"
ID = "http://shop.example/id/"
BODY = "http://shop.example/schema/body"
MAIN = "http://shop.example/graph/main"
LINKS = "urn:doser:links"
FRANCE = "We spent a week in Paris, walking along the Seine from the Louvre to the Eiffel Tower."
TEXAS = "From Dallas we drove two hours across northeast Texas to Paris, where we bought a cowboy hat."


def articles(number):
    return "".join(f':a{n} ex:body "{FRANCE if n % 2 else TEXAS} Day {n}." .\n' for n in range(number))
