"""The code of the guide's activities runs, and prints what the guide tells the instructor."""

import re

import pytest

from dsmtools.neural.pretrained.hub import BOOK_MODELS, cached
from tests.helpers import ROOT

GUIDE = (ROOT / "teaching/guide.md").read_text(encoding="utf-8")
CODE = {
    int(part.partition(":")[0]): found[1]
    for part in GUIDE.split("\n## Meeting ")[1:]
    if (found := re.search(r"^```python\n(.*?)^```", part, re.MULTILINE | re.DOTALL))
}


@pytest.fixture
def printed(capsys):
    def run(meeting):
        for name, commit in BOOK_MODELS.items():
            if f'"{name}"' in CODE[meeting] and not cached(name, commit):
                pytest.skip(f"`dsmtools fetch` downloads {name}")
        exec(CODE[meeting], {})
        return capsys.readouterr().out.splitlines()

    return run


def numbers(lines):
    return [float(line.split()[-1]) for line in lines]


def test_every_activity_with_code_is_tested_here():
    assert list(CODE) == [3, 5, 6, 9, 10, 11]
    assert GUIDE.count("```python") == len(CODE)


def test_the_class_gets_two_gaps_to_compare(printed):
    first, second = numbers(printed(3))
    assert 0 < second < first < 1


def test_a_wide_window_lifts_coffee_and_cup_most(printed):
    cosines = numbers(printed(5))
    narrow, wide = cosines[:6], cosines[6:]
    coffee_cup, *others = (b - a for a, b in zip(narrow, wide, strict=True))
    assert coffee_cup > max(others)
    for _, _, old_new, _, _, king_cabbage in (narrow, wide):
        assert old_new > king_cabbage + 0.2


def test_the_analogy_shows_the_questions_own_word_first(printed):
    assert [re.search(r"'(\w+)'", line)[1] for line in printed(6)] == ["doctor", "doctor"]


def test_the_model_starts_with_the_right_verb(printed):
    right, wrong = numbers(printed(9))
    assert right < wrong


def test_a_comma_ends_the_garden_path(printed):
    misled, warned = numbers(printed(10))
    assert misled > warned + 1


def test_only_the_drinks_lesson_changes_the_verb(printed):
    bits = numbers(printed(11))
    assert [bits[i] < bits[i + 1] for i in (0, 2, 4)] == [False, True, False]
