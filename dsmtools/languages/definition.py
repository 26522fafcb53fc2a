"""Read and check the parts of a grammar, as given in Python or in a TOML file."""

import re
import tomllib
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, product
from math import fsum, prod
from pathlib import Path
from typing import Any

from dsmtools._utils import FileName, checks
from dsmtools.corpus import normal_form

KEYS = ("frames", "categories", "sampling", "zipf", "held_out", "depth", "phrases", "agreement")
MAX_BYTES, MAX_FRAMES, MAX_SLOTS = 5_000_000, 2_000, 30
_WEIGHTS = 1e-9, 1e9  # Products of 30 such weights still fit in a float.

Frame = tuple[str, ...]
Rules = dict[Frame, float]
_VARIABLE = re.compile(r"\$(\w+)")
_Values = dict[str, str]  # the value of each variable


def read_file(path: FileName) -> dict[str, Any]:
    """Return the arguments of `Grammar` that a file holds."""
    if Path(path).stat().st_size > MAX_BYTES:
        raise ValueError(f"a grammar file can be at most {MAX_BYTES / 1e6:g} MB")
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        table = tomllib.loads(text)
    except UnicodeDecodeError:
        raise ValueError("the file is not UTF-8; save it with that encoding") from None
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        where = text.split("\n")[int(line[1]) - 1].strip() if line else text.strip()[-60:]
        raise ValueError(f"not valid TOML: {error}, in {where[:80]!r}") from None
    arguments: dict[str, Any] = {}
    for written, value in table.items():
        key = _key(written)
        if key not in KEYS:
            hint = checks.suggestion(key, KEYS) or f"; the keys are {', '.join(KEYS)}"
            raise ValueError(f"unknown key {written!r}{hint}")
        if key in arguments:
            raise ValueError(f"{key} is given twice")
        arguments[key] = value
    # In TOML, everything after a [heading] belongs to it.
    for heading, value in arguments.items():
        for key, item in value.items() if isinstance(value, dict) else ():
            # A category may be called depth, and so may a frame.
            options = KEYS[:6] if isinstance(item, int) and heading != "frames" else KEYS[:5]
            if _key(key) in options and _key(key) not in arguments and not key.isupper():
                raise ValueError(f"{key} stands under [{heading}]; move it above every [heading]")
    if absent := [key for key in KEYS[:2] if key not in arguments]:
        raise ValueError(f"the grammar has no {absent[0]}")
    return arguments


def _key(written: str) -> str:
    return written.lower().replace("-", "_")


def categories_of(categories: Any) -> dict[str, dict[str, float]]:
    """Return each category's words with their weights."""
    if not isinstance(categories, Mapping) or not categories:
        raise ValueError('categories must give each name its words, as in FOOD = ["cookie"]')
    result = {}
    for name, words in categories.items():
        if not isinstance(name, str) or name.split() != [name]:
            raise ValueError(f"a category's name must be text with no spaces, not {name!r}")
        members: dict[str, float] = {}
        for written, weight in weighted(f"the category {name}", words):
            if not isinstance(written, str) or not written.strip():
                raise ValueError(f"the category {name} holds {written!r}, which is not a word")
            word = normal_form(written.strip())
            if word in members:
                raise ValueError(f"the category {name} lists {word!r} twice; give it a weight")
            members[word] = weight
        result[normal_form(name)] = members
    for name, members in result.items():
        for word in members:
            if " " in word and len(result.keys() & word.split()) > 1:
                warnings.warn(
                    f"the category {name} holds {word!r}, which names categories but is read as "
                    f"one word; if it is a rule, move {name} and its rules to phrases",
                    stacklevel=3,
                )
    return result


def pairs_of(held_out: Any, words: Iterable[str]) -> tuple[tuple[str, str], ...]:
    """Return the held-out pairs, each in alphabetical order."""
    if isinstance(held_out, str | Mapping) or not isinstance(held_out, Iterable):
        raise ValueError(f'held_out must list pairs, as in [["man", "cookie"]], not {held_out!r}')
    known, pairs = set(words), set()
    for written in held_out:
        pair = split("a held-out pair", written)
        if len(pair) != 2 or pair[0] == pair[1]:
            raise ValueError(f"a held-out pair needs two different words, not {written!r}")
        for word in pair:
            if word not in known:
                hint = checks.suggestion(word, sorted(known))
                raise ValueError(f"the held-out word {word!r} is in no frame{hint}")
        pairs.add((min(pair), max(pair)))
    return tuple(sorted(pairs))


def weighted(what: str, items: Any) -> list[tuple[Any, float]]:
    """Return the items of a list or a table, each with its weight."""
    if isinstance(items, str | set | frozenset) or not isinstance(items, Iterable):
        raise ValueError(f"{what} must be a list, or a table of weights, not {items!r:.60}")
    pairs = list(items.items()) if isinstance(items, Mapping) else [(item, 1) for item in items]
    if not pairs:
        raise ValueError(f"{what} is empty")
    for item, weight in pairs:
        checks.positive(f"in {what}, the weight of {item!r}", weight)
        checks.number(f"in {what}, the weight of {item!r}", weight, *_WEIGHTS)
    return [(item, float(weight)) for item, weight in pairs]


def split(what: str, written: Any) -> list[str]:
    """Return the names in a list, or in text with spaces between them."""
    parts = written.split() if isinstance(written, str) else written
    if not isinstance(parts, list | tuple) or not all(isinstance(p, str) and p for p in parts):
        raise ValueError(f"{what} must be text or a list of names, not {written!r:.60}")
    return [normal_form(part.strip()) for part in parts]


class Reader:
    """Turns written rules into sequences of the names of categories and phrases.

    Attributes
    ----------
    written : dict
        The frames, phrases and agreement that have been read, before any writing out.
    """

    def __init__(self, categories: Iterable[str], phrases: Any, agreement: Any) -> None:
        self._values: dict[str, dict[str, float]] = {}
        for variable, values in _table("agreement", agreement, 'n = ["SG", "PL"]').items():
            own = self._values[variable] = defaultdict(float)
            for value, weight in weighted(f"the variable {variable}", values):
                own[str(value)] += weight
        phrases = _table("phrases", phrases, 'NP = ["NOUN", "NOUN WHO VERB NP"]')
        named = {_filled(x, values) for x in phrases for values, _ in self._choices([x], {})}
        if both := named & set(categories):
            raise ValueError(f"{min(both)} is both a phrase and a category")
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for name in [*categories, *sorted(named)]:
            self._spellings[name.casefold()].append(name)
        self._phrases = {x: self._read(f"the phrase {x}", rules) for x, rules in phrases.items()}
        self.written: dict[str, Any] = {"phrases": self._phrases, "agreement": self._values}

    def frames(self, frames: Any, by_frame: bool) -> Rules:
        """Return each frame's weight. One that is written in several ways has a weight from each.

        By frame these add up. By sentence it counts once, with the heaviest.
        """
        self.written["frames"] = self._read("the list of frames", frames)
        found = self._write_out([(self.written["frames"], {})], share=by_frame)
        return {frame: fsum(x) if by_frame else max(x) for frame, x in found.items()}

    def phrases(self) -> dict[str, Rules]:
        """Return the rules of each phrase. Entries that name one phrase are pooled."""
        entries = defaultdict(list)
        for name, rules in self._phrases.items():
            for values, _ in self._choices([name], {}):
                entries[_filled(name, values)].append((rules, values))
        return {
            name: {rule: fsum(x) for rule, x in self._write_out(own, share=True).items()}
            for name, own in entries.items()
        }

    def _read(self, what: str, written: Any) -> Rules:
        rules: Rules = {}
        for text, weight in weighted(what, written):
            slots = tuple(self._spelt(slot) or slot for slot in split("a frame", text))
            checks.number(f"the length of the frame {text!r:.60}", len(slots), 1, MAX_SLOTS)
            if slots in rules:
                raise ValueError(f"the frame {text!r} is listed twice; give it a weight")
            rules[slots] = weight
        return rules

    def _write_out(
        self, entries: list[tuple[Rules, _Values]], share: bool
    ) -> dict[Frame, list[float]]:
        """Return the weights of every version. With `share`, a rule's versions divide its own."""
        found = defaultdict(list)
        for rules, fixed in entries:
            for slots, weight in rules.items():
                text = " ".join(slots)
                versions = [
                    (version, weight * factor)
                    for values, factor in self._choices(slots, fixed)
                    for version in self._versions([_filled(x, values) for x in slots], text)
                ]
                for version, x in versions:
                    found[version].append(x / len(versions) if share else x)
                checks.number("the number of frames", len(found), high=MAX_FRAMES)
        return found

    def _choices(self, slots: Iterable[str], fixed: _Values) -> Iterator[tuple[_Values, float]]:
        """Yield every way to give values to the variables in `slots`, with weights of mean 1."""
        free = sorted(set(_VARIABLE.findall(" ".join(slots))) & self._values.keys() - fixed.keys())
        options = [self._values[variable] for variable in free]
        checks.number("the number of frames", prod(map(len, options)), high=MAX_FRAMES)
        means = [fsum(weights.values()) / len(weights) for weights in options]
        for values in product(*options):
            factor = prod(x[v] / mean for x, v, mean in zip(options, values, means, strict=True))
            yield fixed | dict(zip(free, values, strict=True)), factor

    def _versions(self, slots: list[str], text: str) -> list[Frame]:
        """Return a rule with and without each of its parts in brackets."""
        parts: list[list[Frame]] = []
        inside = False
        for slot in slots:
            plain = slot.casefold() in self._spellings  # a name may itself hold brackets
            opens, closes = not plain and slot[0] == "(", not plain and slot[-1] == ")"
            if (opens and inside) or (closes and not inside and not opens):
                raise ValueError(f"the brackets in {text!r} must come in pairs, and cannot nest")
            if not inside:
                parts.append([(), ()] if opens else [()])
            if name := slot[opens : len(slot) - closes]:
                parts[-1][0] += (self._name(name, text),)
            inside = (inside or opens) and not closes
        if inside:
            raise ValueError(f"the brackets in {text!r} must come in pairs, and cannot nest")
        checks.number("the number of frames", prod(map(len, parts)), high=MAX_FRAMES)
        versions = [tuple(chain(*chosen)) for chosen in product(*parts)]
        if not all(versions):
            raise ValueError(f"{text!r} could be empty: it needs a part that is not optional")
        return versions

    def _spelt(self, slot: str) -> str | None:
        """Return the name that `slot` spells, in any letter case if that leaves no doubt."""
        matches = self._spellings.get(slot.casefold(), [])
        return slot if slot in matches else matches[0] if len(matches) == 1 else None

    def _name(self, slot: str, text: str) -> str:
        if name := self._spelt(slot):
            return name
        hint = checks.suggestion(slot, chain(*self._spellings.values()))
        if variable := _VARIABLE.search(slot):
            hint = f"; list the values of {variable[1]} under agreement"
        raise ValueError(f"the frame {text!r} uses the undefined category {slot!r}{hint}")


def _filled(name: str, values: Mapping[str, str]) -> str:
    return normal_form(_VARIABLE.sub(lambda found: values.get(found[1], found[0]), name))


def _table(key: str, table: Any, example: str) -> Mapping[str, Any]:
    if table is None:
        return {}
    if not isinstance(table, Mapping) or any(str(name).split() != [name] for name in table):
        raise ValueError(f"{key} must be a table whose names have no spaces, as in {example}")
    return table
