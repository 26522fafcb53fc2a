from dataclasses import dataclass
from typing import Annotated, Literal

import pytest

import dsmtools as dsm


@dataclass(frozen=True)
class Mine(dsm.SGNS):
    dim: int = 5
    version: Literal[1, 2] = 1
    note: Annotated[str, "anything"] = ""


def test_a_subclass_keeps_our_checks_and_gets_none_for_its_own_settings():
    assert Mine(version=2, note="a").version == 2
    with pytest.raises(ValueError, match="dim must be a whole number of at least 1"):
        Mine(dim=0)


@pytest.mark.parametrize(
    ("kind", "name", "allowed", "refused"),
    [
        (dsm.BEAGLE, "ngram", [2, 20], [1, 21, 2.0, True, None, "auto"]),
        (dsm.BEAGLE, "stop_vectors", [True, False], ["false", None]),
        (dsm.ITS, "stop", [0, "auto"], [-1, "none", None]),
        (dsm.SGNS, "subsample", [1e-5, "auto", None], [0, 0.6, "1e-5"]),
        (dsm.SGNS, "accidents", ["start", None], ["auto", 1]),
        (dsm.SRN, "epochs", [0, None], [-1, "auto"]),
        (dsm.Transformer, "rate", [1e-9, 1], [0, 2, float("nan")]),
    ],
)
def test_a_setting_takes_what_its_annotation_says(kind, name, allowed, refused):
    assert [getattr(kind(**{name: value}), name) for value in allowed] == allowed
    for value in refused:
        with pytest.raises(ValueError, match=f"{name} must be"):
            kind(**{name: value})
