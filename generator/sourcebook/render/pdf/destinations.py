"""The places that links inside the PDF lead to, under names of our own making."""

from sourcebook.link.addresses import reference_anchor
from sourcebook.link.documents import Document
from sourcebook.prose import nodes as n


class Destinations:
    def __init__(self, document: Document) -> None:
        self._document = document
        # By page and anchor. What the PDF adds to the chapters has no page.
        places = [
            (section.page, node.anchor)
            for section, node in document.walk()
            if isinstance(node, n.Heading | n.Captioned)
        ]
        if groups := document.labels.groups:
            places += [("", document.map_anchor), ("", document.references_anchor)]
            places += [("", reference_anchor(one.id)) for _, group in groups for one in group]
        self._names = {place: f"to-{at}" for at, place in enumerate(places)}

    def name(self, page: str, anchor: str) -> str:
        return self._names[page, anchor]

    def find(self, target: n.Target) -> str:
        """The name of what a link leads to, or nothing if that is not in the PDF."""
        document, (path, anchor, _) = self._document, target
        made = next((name for name, page in document.made_pages.items() if page == path), "")
        if not made and path not in document.pages:
            return ""
        wanted = [(path, anchor), ("", anchor)]
        if made == "full":
            joined = document.joined_anchors
            wanted += [one for one in self._names if joined.get(one, one[1]) == anchor]
            path = document.main_page
        elif made:
            is_map = made == "source-map"
            wanted.append(("", document.map_anchor if is_map else document.references_anchor))
        # An anchor in raw HTML is not printed, so its link leads to the top of its chapter.
        wanted += [(one.page, one.heading.anchor) for one in document.sections if one.page == path]
        return next((self._names[one] for one in wanted if one in self._names), "")
