"""A count model: one choice at each stage of the framework."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy import sparse

from dsmtools._fast.offset import OffsetMatrix
from dsmtools._utils import Sparse, checks
from dsmtools.corpus import Corpus, Text, as_corpus
from dsmtools.models.base import Batched, label, settings_of
from dsmtools.models.defaults import function_words, pruned
from dsmtools.space import Space
from dsmtools.stages import weightings
from dsmtools.stages.reductions import SVD, Decomposition, DimensionWarning, decompose, in_full
from dsmtools.stages.regions import Fixed, Region
from dsmtools.stages.structures import column_labels, word_by_document, word_by_word
from dsmtools.stages.weightings import Weighting

if TYPE_CHECKING:
    import pandas as pd

    from dsmtools.languages.grammar import Grammar


class Staged(Batched):
    """A model that is a composition of stages."""

    def stages(self) -> "CountModel":
        """Return the model spelt out stage by stage."""
        raise NotImplementedError

    def __post_init__(self) -> None:
        self.stages()  # Building the stages checks their arguments.

    def fit(self, corpus: Text) -> Space:
        """Count, weight and reduce."""
        return warn_if_capped(self, next(self._fit_batch([self], as_corpus(corpus))))

    def fit_counts(self, counts: "pd.DataFrame") -> Space:
        """Weight and reduce counts from elsewhere, such as `Grammar.expected_counts`.

        Parameters
        ----------
        counts : DataFrame
            A row for each word, and a column for each context word or document.
        """
        import pandas as pd

        checks.instance("counts", counts, pd.DataFrame, "a DataFrame whose index holds the words")
        values = counts.to_numpy(dtype=float)
        if not (np.isfinite(values) & (values >= 0)).all():
            raise ValueError("counts must be finite and not negative")
        labels = [str(column) for column in counts.columns]
        matrix = sparse.csr_array(values)
        weighted = Weighted(self.stages(), list(counts.index), matrix, labels, values.sum(axis=1))
        return warn_if_capped(self, weighted.space(self, {"counts": "a table"}))

    def _shared(self) -> object:
        return replace(self.stages(), reduction=None)

    @classmethod
    def _fit_batch(cls, models: Sequence[Self], corpus: Corpus) -> Iterator[Space]:
        stages = models[0].stages()
        corpus = pruned(corpus, stages.min_count)
        count = word_by_word if stages.structure == "ww" else word_by_document
        labels = column_labels(corpus.words, stages.region) if stages.structure == "ww" else None
        # The raw counts get no name, so that they are freed before the SVD.
        weighted = Weighted(
            stages, corpus.words, count(corpus, stages.region), labels, corpus.counts
        )
        return (weighted.space(model, corpus.source) for model in models)


def warn_if_capped(model: Staged, space: Space) -> Space:
    """Return a model's space, with a warning if it has another `dim` than was asked for."""
    reduction = model.stages().reduction
    if reduction is not None and space.dim != reduction.dim:
        blind = reduction.eig == 0 and space.dim == len(space)
        if reduction.dim == getattr(type(model), "dim", None) and not blind:
            return space  # Nobody asked for the default.
        hint = "; at eig=0 all its words are then at right angles, so lower dim" if blind else ""
        warnings.warn(
            f"dim={reduction.dim} is above the rank of the matrix or splits equal singular "
            f"values, so the space has {space.dim} dimensions{hint}",
            DimensionWarning,
            stacklevel=3,
        )
    return space


@dataclass(frozen=True)
class CountModel(Staged):
    """A model built from the stages of Rubin et al. (2014).

    Parameters
    ----------
    region : Fixed, Sliding or Window
        Which tokens count as having occurred together.
    structure : {"ww", "wd"}
        Whether the columns are words or regions.
    weighting : weighting, str or sequence of them, optional
        Applied in order. The names are "row-sum", "ppmi", "correlation", "log-entropy", "tf-idf".
    reduction : SVD, optional
        Without one, the space is the weighted matrix itself.
    columns : int, (int, int) or "content", optional
        Keep the columns of only this many of the most frequent words. A pair gives a slice of
        the words in falling frequency: (100, 1_100) skips 100 and keeps the next thousand.
        "content" skips the `function_words` and keeps the next 14,000.
    min_count : int or "auto"
        Drop rarer words from the text first. For "auto", see `pruned`.

    Examples
    --------
    >>> CountModel(Fixed("sentence"), "ww").fit(["pet dog", "pet cat"]).to_frame()
         cat  dog  pet
    cat  0.0  0.0  1.0
    dog  0.0  0.0  1.0
    pet  1.0  1.0  0.0
    """

    region: Region = field(default=Fixed("document"))
    structure: str = "ww"
    weighting: Weighting | str | Sequence[Weighting | str] | None = None
    reduction: SVD | None = None
    columns: int | tuple[int, int] | str | None = None
    min_count: int | str = 1

    def __post_init__(self) -> None:
        checks.instance("region", self.region, Region, "Fixed, Sliding or Window")
        object.__setattr__(self, "structure", str(self.structure).lower())
        checks.choice("structure", self.structure, ("ww", "wd"))
        weightings.as_steps(self.weighting)
        if isinstance(self.weighting, list):
            object.__setattr__(self, "weighting", tuple(self.weighting))
        checks.instance("reduction", self.reduction, SVD | None, "SVD(dim) or None")
        checks.whole_or("auto", "min_count", self.min_count)
        if self.columns is not None:
            _ranks(self.columns, 0)
            if self.structure == "wd":
                raise ValueError("columns keeps the commonest words, so it needs structure='ww'")

    def stages(self) -> "CountModel":
        """Return the model itself, which is already spelt out."""
        return self


class Weighted:
    """A weighted matrix and its decompositions, shared by models that differ only in reduction."""

    def __init__(
        self,
        stages: CountModel,
        words: Sequence[str],
        counts: Sparse,
        labels: list[str] | None,
        frequencies: Any,
    ) -> None:
        self.words, self.labels = words, labels
        self.owners: Sparse | None = None
        if stages.structure == "ww" and labels is not None:
            # Mark the columns (one, or one for each side) that stand for each word.
            rows = {x: i % len(words) for i, x in enumerate(column_labels(words, stages.region))}
            columns = [j for j, name in enumerate(labels) if name in rows]
            cells = np.ones(len(columns)), ([rows[labels[j]] for j in columns], columns)
            self.owners = sparse.csr_array(cells, shape=(len(words), len(labels)))
            ranks = slice(None) if stages.columns is None else _ranks(stages.columns, len(words))
            frequent = np.argsort(-frequencies, kind="stable")[ranks]
            if not len(frequent):
                raise ValueError(f"columns={stages.columns} skips all {len(words):,} words")
            if len(frequent) < len(words):
                kept = np.sort(self.owners[frequent].indices)
                counts, self.owners = counts[:, kept], self.owners[:, kept]
                self.labels = [labels[i] for i in kept]
        self.matrix = weightings.weigh(counts, weightings.as_steps(stages.weighting))
        self.decompositions: dict[int | None, Decomposition] = {}

    def space(self, model: Staged, source: Mapping[str, Any]) -> Space:
        """Apply one model's reduction. `source` says where the counts came from."""
        reduction, settings = model.stages().reduction, settings_of(model, source)
        if reduction is None:
            rows = self.matrix.toarray() if isinstance(self.matrix, OffsetMatrix) else self.matrix
            readout = rows if self.owners is None else self.owners
            return Space(self.words, rows, readout=readout, columns=self.labels, settings=settings)
        k = None if in_full(self.matrix.shape, reduction.needs) else reduction.needs
        if k not in self.decompositions:
            self.decompositions[k] = decompose(self.matrix, k)
        parts = self.decompositions[k]
        vectors = reduction.reduce(parts, "u")
        if self.owners is None:
            return Space(self.words, vectors, readout=vectors, settings=settings)
        contexts = self.owners @ reduction.reduce(parts, "v")
        return Space(self.words, vectors, contexts, settings=settings)


def _ranks(columns: Any, vocabulary: int) -> slice:
    """Return the ranks in frequency that `columns` keeps."""
    if columns == "content":
        return slice(function_words(vocabulary), function_words(vocabulary) + 14_000)
    start, stop = columns if isinstance(columns, tuple) and len(columns) == 2 else (0, columns)
    checks.whole("the start of columns", start, minimum=0)
    checks.whole("columns", stop, minimum=start + 1)
    return slice(start, stop)


def fit_exact(model: Staged, grammar: "Grammar") -> Space:
    """Return the space that a word-by-word count model approaches as its corpus grows.

    Examples
    --------
    >>> from dsmtools import PPMISVD, Grammar
    >>> round(fit_exact(PPMISVD(dim=9), Grammar.elman()).similarity("man", "woman"), 9)
    1.0
    """
    check_exact(model)
    return warn_if_capped(model, next(fit_exact_batch([model], grammar)))


def fit_exact_batch(models: Sequence[Staged], grammar: "Grammar") -> Iterator[Space]:
    """Yield the spaces of models that differ only in their reduction."""
    stages = models[0].stages()
    counts = grammar.expected_counts(stages.region)
    matrix, frequencies = sparse.csr_array(counts.to_numpy()), grammar.frequencies().to_numpy()
    weighted = Weighted(stages, grammar.words, matrix, list(counts.columns), frequencies.round(12))
    source = {"counts": "exact", "grammar": grammar.checksum}
    return (weighted.space(model, source) for model in models)


def check_exact(model: Any) -> None:
    """Refuse a model that needs a corpus."""
    if not isinstance(model, Staged) or model.stages().structure != "ww":
        raise ValueError(
            f"{label(model)} needs a corpus: only word-by-word count models take infinite data"
        )
