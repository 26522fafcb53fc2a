"""Read an outline. ``teaching/slides.md`` describes the format."""

import re
from dataclasses import replace
from pathlib import Path

from dsmtools.tools.edition.pages import Block, split
from publishing.slides.chapters import Book, unknown
from publishing.slides.content import Code, Deck, Picture, Slide, Table
from publishing.slides.guide import Meeting
from publishing.slides.text import read_table

_KEYS = ["figure", "table", "predict", "check", "ask", "caveat", "address", "guide"]
_HEADLINE = re.compile(r"(.+?) \((\d+) min\)")
_REQUEST = re.compile(rf"([a-z]+|(?i:{'|'.join(_KEYS)})): (.+)", re.DOTALL)
_RUN_ON = re.compile(rf"\n({'|'.join(_KEYS)}): ")
_FROM_GUIDE = ["objectives", "activity", "code", "misconceptions"]
_GROUP_WORK = ("Activity:", "In pairs:")
_VOTE = "Take a vote, let neighbours argue, and vote again. The next slide has the answer:"


def read_outline(path: Path, book: Book) -> Deck:
    """Return the deck that an outline describes, or say which of its slides is at fault."""
    groups: list[list[Block]] = []
    for block in split(path.read_text(encoding="utf-8-sig")):
        if block.kind == "heading" or not groups:
            groups.append([])
        groups[-1].append(block)
    if not groups or groups[0][0].argument != "#":
        raise ValueError("an outline begins with '# ' and its meeting's heading in the guide")
    reader = _Reader(book, Meeting(book, groups[0][0].text))
    for heading, *blocks in groups:
        try:
            reader.read(heading, blocks)
        except ValueError as error:
            raise ValueError(f"slide {heading.text!r}: {error}") from None
    timetable = reader.meeting.timetable()
    plan = [f"Minutes {start}–{end}: {what}" for (start, end), what in timetable.items()]
    reader.slides[0].notes += plan
    stops = {slide.start for slide in reader.slides} | {reader.clock}
    for start, end in timetable:
        if end not in stops:
            raise ValueError(f"the slides' minutes do not add up to the guide's {start}–{end}")
    if reader.clock > end:
        raise ValueError(f"the slides take {reader.clock} minutes, and the guide allows {end}")
    parts = {start: name for (start, _), name in zip(timetable, plan, strict=True)}
    title, author = book.settings["title"], book.settings["author"]
    return Deck(reader.meeting.title, title, author, parts, reader.slides)


class _Reader:
    def __init__(self, book: Book, meeting: Meeting) -> None:
        self.book, self.meeting = book, meeting
        self.slides: list[Slide] = []
        self.clock = self.checks = 0

    def read(self, heading: Block, blocks: list[Block]) -> None:
        if not self.slides:
            label, _, question = heading.text.partition(": ")
            slide = Slide(question[:1].upper() + question[1:] or label, mood="Title")
            slide.text += [f"**{label}**"] * bool(question)
        elif found := _HEADLINE.fullmatch(heading.text):
            slide = Slide(self.book.plain(found[1]), self.clock)
            slide.mood = "Activity" if slide.title.startswith(_GROUP_WORK) else "Text"
            self.clock += int(found[2])
            slide.notes.append(f"Minutes {slide.start}–{self.clock}.")
        else:
            raise ValueError("a headline ends with the time that it takes, such as '(3 min)'")
        notes = [block for block in blocks if block.text.startswith(">")]
        if not notes:
            raise ValueError("it needs speaker's notes, in lines that begin with '>'")
        slide.notes += [self.book.plain(re.sub(r"(?m)^> ?", "", x.text)) for x in notes]
        for block in blocks:
            if block.kind == "prose" and (buried := _RUN_ON.search(block.text)):
                raise ValueError(f"'{buried[1]}:' needs a blank line before it")
            if block not in notes:
                self._add(slide, block)
        self.slides.append(slide)

    def _add(self, slide: Slide, block: Block) -> None:
        if block.kind == "code" and block.text.startswith("```"):
            _show(slide, Code("\n".join(block.text.split("\n")[1:-1])))
        elif block.kind != "prose":
            raise ValueError("a slide takes only paragraphs, lists, a pipe table and fenced code")
        elif block.text.startswith("|"):
            _show(slide, read_table(self.book.plain(block.text)))
        elif request := _REQUEST.fullmatch(block.text):
            self._fetch(slide, request[1], " ".join(request[2].split()))
        else:
            slide.text.append(self.book.plain(block.text))

    def _fetch(self, slide: Slide, key: str, value: str) -> None:
        match key, value:
            case "figure", _:
                picture, slide.source, caption = self.book.figure(*value.split(" with "))
                _show(slide, picture)
                slide.notes.append(f"The book's caption: {caption}")
            case "table", _:
                table, slide.source = self.book.table(*value.split(" without "))
                _show(slide, table)
            case "predict", _:
                question, answer, source = self.book.prediction(value)
                slide.mood, slide.source = "Question", slide.source or source
                slide.text.append(question)
                slide.notes += [f"What to look for: {answer}"] * bool(answer)
            case "check", _:
                question, answer, slide.source = self.book.check(value)
                self.checks += 1
                asking = Slide(f"Check yourself {self.checks}", mood="Question", text=[question])
                notes = [slide.notes[0], _VOTE, answer]
                timed = replace(asking, start=slide.start, source=slide.source, notes=notes)
                self.slides.append(timed)
                slide.text += [f"> {question}", answer]
            case "ask", _:
                slide.mood = "Question"
                slide.text.append(self.book.plain(value))
            case "caveat", _:
                slide.text.append(f"**Caveat:** {self.book.plain(value)}")
            case "address", _:
                slide.text.append(self.book.where(value))
            case "guide", "objectives":
                slide.text.append(self.meeting.objectives())
            case "guide", "activity":
                slide.notes += self.meeting.activity()
            case "guide", "code":
                _show(slide, self.meeting.code())
            case "guide", "misconceptions":
                _show(slide, self.meeting.misconceptions())
            case "guide", _:
                raise unknown("part of the guide called", value, _FROM_GUIDE)
            case _:
                raise unknown("keyword", key, _KEYS)


def _show(slide: Slide, exhibit: Picture | Table | Code) -> None:
    if slide.exhibit:
        raise ValueError("a slide has room for one figure, table or piece of code")
    slide.exhibit = exhibit
