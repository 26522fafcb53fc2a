"""Read one meeting's section of the instructor's guide."""

import re

from dsmtools.tools.edition.pages import Block, split
from publishing.slides.chapters import Book, unknown
from publishing.slides.content import Code, Table
from publishing.slides.text import read_table

GUIDE = "teaching/guide"


class Meeting:
    """The section of the guide that has the heading `title`."""

    def __init__(self, book: Book, title: str) -> None:
        self.book, self.title = book, title
        self._sections: dict[str, list[Block]] = {}
        blocks: list[Block] = []
        for block in split((book.folder / f"{GUIDE}.md").read_text(encoding="utf-8")):
            if block.kind == "heading":
                blocks = self._sections[block.text] = []
            else:
                blocks.append(block)
        if title not in self._sections:
            raise unknown("meeting in the guide called", title, self._sections)

    def timetable(self) -> dict[tuple[int, int], str]:
        """Return what happens between each two minutes."""
        rows = read_table(self._part("| Minutes")[0]).rows[1:]
        spans = [re.findall(r"\d+", row[0]) for row in rows]
        if not rows or any(len(span) != 2 for span in spans):
            raise ValueError("each row of the guide's timetable begins with minutes, such as 0–10")
        return {(int(a), int(b)): row[1] for (a, b), row in zip(spans, rows, strict=True)}

    def objectives(self) -> str:
        """Return the list of what students should be able to do."""
        return self._part("**Objectives")[1]

    def activity(self) -> list[str]:
        """Return the paragraphs that describe the activity, with its answers."""
        return [text for text in self._part("**Activity") if not text.startswith("```")]

    def code(self) -> Code:
        """Return the activity's code."""
        for text in self._part("**Activity"):
            if text.startswith("```"):
                return Code("\n".join(text.split("\n")[1:-1]))
        raise ValueError(f"the activity of {self.title!r} has no code in the guide")

    def misconceptions(self) -> Table:
        """Return each misconception beside its correction."""
        items = re.split(r"^- ", self._part("**Common misconceptions")[1], flags=re.MULTILINE)
        # The misconception is in italics, up to the end of its sentence.
        pairs = [" ".join(item.split()).split(".* ", 1) for item in items[1:]]
        if any(len(pair) != 2 for pair in pairs):
            raise ValueError("write each misconception in the guide as '- *The claim.* The reply.'")
        rows = [[f"{wrong.replace('*', '')}.", right] for wrong, right in pairs]
        return Table([["It is tempting to think", "But"], *rows])

    def _part(self, opening: str) -> list[str]:
        """Return the blocks from the one that has this opening up to the next bold opening."""
        found: list[str] = []
        for block in self._sections[self.title]:
            if found and block.text.startswith("**"):
                break
            if found or block.text.startswith(opening):
                code = block.kind == "code"
                found.append(block.text if code else self.book.plain(block.text, GUIDE))
        if not found:
            raise ValueError(f"{self.title!r} has no {opening.strip('*| ')!r} in the guide")
        return found
