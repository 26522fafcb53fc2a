"""Labelled word vectors: what every model returns, and what every score takes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from dsmtools._utils import Array, FileName, Matrix, checks, dense
from dsmtools.corpus import normal_form
from dsmtools.io import vectors as files
from dsmtools.stages import metrics

if TYPE_CHECKING:
    import pandas as pd

_BLOCK = 10_000


class Space:
    """One vector for each word.

    Parameters
    ----------
    words : sequence of str
        The label of each row.
    vectors : array or sparse matrix
        The word vectors, W.
    contexts : array, optional
        Each word's vector as a context, C, in the same shape.
    readout : array or sparse matrix, optional
        Vectors R in the same shape, such that ``W @ R.T`` is the model's first-order association.
        By default these are the contexts.
    transitions : array, optional
        The association from each word (row) to each word, for a model in which it is no product
        of two vectors. It takes the place of `readout`.
    columns : sequence of str, optional
        The label of each dimension.
    settings : mapping, optional
        How the space was made, as plain values.

    Examples
    --------
    >>> space = Space(["cat", "dog", "car"], [[4, 3], [3, 4], [0, -1]])
    >>> space.similarity("cat", "dog")
    0.96
    >>> space.neighbors("cat", n=1)
    [('dog', 0.96)]
    """

    def __init__(
        self,
        words: Iterable[str],
        vectors: Any,
        contexts: Any = None,
        *,
        readout: Any = None,
        transitions: Any = None,
        columns: Sequence[str] | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.words = tuple(normal_form(word) for word in checks.words(words))
        self._rows = {word: row for row, word in enumerate(self.words)}
        if not self.words:
            raise ValueError("a space needs at least one word")
        if len(self._rows) < len(self.words):
            repeated, _ = Counter(self.words).most_common(1)[0]
            raise ValueError(f"the word {repeated!r} has more than one vector")
        self.vectors: Matrix = _matrix("vectors", vectors)
        rows, width = shape = self.vectors.shape
        if rows != len(self.words):
            raise ValueError(f"there are {len(self.words):,} words but {rows:,} vectors")
        self.contexts = _matrix("contexts", contexts, shape)
        # The very same matrix, so that a file holds it once.
        self.readout = self.vectors if readout is vectors else _matrix("readout", readout, shape)
        self.transitions = _matrix("transitions", transitions, (rows, rows))
        self.columns = None if columns is None else tuple(columns)
        if self.columns is not None and len(self.columns) != width:
            raise ValueError(f"there are {len(self.columns):,} labels for {width:,} columns")
        self.settings = dict(settings or {})

    @property
    def dim(self) -> int:
        """The number of dimensions."""
        return int(self.vectors.shape[1])

    def metric_for(self, metric: str = "auto") -> str:
        """Return `metric`. "auto" is the cosine, unless the space's model names another."""
        return str(self.settings.get("metric", "cosine")) if metric == "auto" else metric

    def index(self, word: str) -> int:
        """Return the row of a word, or raise a KeyError that suggests near spellings."""
        row = self._rows.get(word if word in self._rows else normal_form(word))
        if row is None:
            raise KeyError(f"{word!r} is not in this space{checks.suggestion(word, self.words)}")
        return row

    def vector(self, word: str) -> Array:
        """Return a word's vector."""
        return np.array(dense(self.vectors[[self.index(word)]])[0])

    def similarity(self, first: str, second: str, metric: str = "auto") -> float:
        """Compare two words by "cosine", "correlation", "cityblock" or "euclidean".

        Distances are negated, so that larger always means more alike. See also `metric_for`.
        """
        return float(self.similarity_matrix([first, second], metric)[0, 1])

    def similarities(
        self, words: Iterable[str] | None = None, metric: str = "auto"
    ) -> "pd.DataFrame":
        """Compare every pair of `words` (all words by default), as a labelled matrix."""
        labels = self._square(words)
        return _labelled(self.similarity_matrix(labels, metric), labels, labels)

    def similarity_matrix(self, words: Iterable[str] | None = None, metric: str = "auto") -> Array:
        """Return `similarities` as a plain array, which is quicker."""
        rows = self.vectors[[*map(self.index, self._square(words))]].astype(float, copy=False)
        return metrics.similarities(rows, rows, self.metric_for(metric))

    def neighbors(
        self, word: str | ArrayLike, n: int = 5, metric: str = "auto"
    ) -> list[tuple[str, float]]:
        """Return the `n` words most like a word or a vector, with their similarities.

        A word is not its own neighbour, whereas a vector rules out no word. Ties go
        alphabetically.

        Examples
        --------
        >>> Space(["cat", "dog", "car"], [[4, 3], [3, 4], [0, -1]]).neighbors([0, 1], n=2)
        [('dog', 0.8), ('cat', 0.6)]
        """
        checks.whole("n", n)
        metric = self.metric_for(metric)
        own = self.index(word) if isinstance(word, str) else None
        row = np.asarray(self.vector(word) if isinstance(word, str) else word)
        if row.shape != (self.dim,) or row.dtype.kind not in "biuf" or not np.isfinite(row).all():
            raise ValueError(
                f"expected a word or a vector of {self.dim:,} numbers, not {word!r:.60}"
            )
        target: Any = row[None].astype(float)
        target = sparse.csr_array(target) if sparse.issparse(self.vectors) else target
        # In blocks, so that millions of vectors are never copied in double precision at once.
        blocks = (self.vectors[i : i + _BLOCK].astype(float) for i in range(0, len(self), _BLOCK))
        scores = np.concatenate([metrics.similarities(target, b, metric)[0] for b in blocks])
        rounded = scores.round(9)
        best = np.flatnonzero(rounded >= np.sort(rounded)[-n - 1 :][0]).tolist()
        order = sorted((i for i in best if i != own), key=lambda i: (-rounded[i], self.words[i]))
        return [(self.words[i], float(scores[i])) for i in order[:n]]

    def association(self, first: str, second: str) -> float:
        """Read out how strongly `first` calls up `second`, which need not be symmetric.

        This is a cell of an unreduced word-by-word matrix, the product of two rows of a
        word-by-document space, w.c for a model with context vectors, P(second | first) for a topic
        model, and for a network the predicted probability that `second` is the next word.
        """
        return float(self.association_matrix([first, second])[0, 1])

    def associations(self, words: Iterable[str] | None = None) -> "pd.DataFrame":
        """Return `association` from each row's word to each column's word."""
        labels = self._square(words)
        return _labelled(self.association_matrix(labels), labels, labels)

    def association_matrix(self, words: Iterable[str] | None = None) -> Array:
        """Return `associations` as a plain array, which is quicker."""
        rows = [*map(self.index, self._square(words))]
        if self.transitions is not None:
            return dense(self.transitions[rows][:, rows]).astype(float)
        first: Any = self.vectors[rows].astype(float)
        return dense(first @ self.partners()[rows].astype(float).T)

    def with_contexts(self) -> "Space":
        """Return the w+c space, in which each word's context vector is added to its own.

        Examples
        --------
        >>> Space(["a"], [[1, 0]], contexts=[[0, 2]]).with_contexts().vectors.tolist()
        [[1.0, 2.0]]
        """
        if self.contexts is None:
            raise ValueError(
                "this space has no context vectors to add; "
                "they come from SGNS, CBOW, GloVe, the networks or the SVD of a word-by-word matrix"
            )
        total = self.vectors + self.contexts
        if isinstance(total, np.ndarray):
            # Where w and c cancel, only rounding is left, and a cosine would blow that up.
            lengths = np.linalg.norm(dense(self.vectors), axis=1)
            total[np.linalg.norm(total, axis=1) < 1e-8 * lengths] = 0
        settings = {**self.settings, "representation": "w+c"}
        return Space(self.words, total, columns=self.columns, settings=settings)

    def to_frame(self, words: Iterable[str] | None = None) -> "pd.DataFrame":
        """Return the vectors of `words` (all words by default) as a labelled table."""
        labels = checks.words(self.words if words is None else words)
        self._check_dense(len(labels), 16, "pass a shorter list of words")
        columns = range(1, self.dim + 1) if self.columns is None else list(self.columns)
        rows = self.vectors[[*map(self.index, labels)]].astype(float)
        return _labelled(dense(rows), labels, columns)

    def save(self, path: FileName, format: str | None = None, *, force: bool = False) -> None:
        """Write the space to a file. An older file is replaced only if it has the same format.

        Parameters
        ----------
        path : path
            Names that end in .txt or .vec mean word2vec text, and .bin word2vec binary; these
            may add .gz, .bz2 or .xz. Any other name means npz.
        format : {"npz", "word2vec", "word2vec-binary"}, optional
            Overrides the name. Only npz keeps contexts, associations, sparsity and settings. The
            others hold the word vectors alone, in single precision.
        force : bool
            Replace any file.

        Examples
        --------
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     Space(["ice cream"], [[1, 2]]).save(f"{folder}/food.npz")
        ...     Space.load(f"{folder}/food.npz").words
        ('ice cream',)
        """
        path = Path(path).expanduser()
        format = files.format_to_write(path, format, force)
        if format == "npz":
            files.write_npz(vars(self), path)
        else:
            self._check_dense(len(self), 4, "reduce it with an SVD, or save it as npz")
            files.write_word2vec(self.words, self.vectors, path, format == "word2vec-binary")

    @staticmethod
    def load(
        path: FileName,
        format: str | None = None,
        *,
        limit: int | None = None,
        encoding: str = "utf-8",
    ) -> "Space":
        """Read a file from `save`, word2vec, fastText (.vec) or GloVe.

        Parameters
        ----------
        path : path
            Besides npz, a name that ends in .bin means word2vec, and .csv or .xlsx a table. Any
            other means text: word2vec if the first line is two whole numbers, else GloVe.
        format : {"npz", "word2vec", "word2vec-binary", "glove"}, optional
            Overrides that choice.
        limit : int, optional
            Read only this many words from the start of a word2vec or GloVe file.
        encoding : str
            The encoding of such a file's words. Any that do not decode are skipped with a warning.
        """
        path = Path(path).expanduser()
        checks.whole_or(None, "limit", limit)
        if format is not None:
            checks.choice("format", format, (*files.WRITTEN, "glove"))
        if format != "npz" and (format or not files.is_npz(path)):
            return Space(*files.read_word2vec(path, format, limit, encoding))
        if limit is not None:
            raise ValueError(f"limit is for word2vec and GloVe files, and {path} is an npz file")
        parts = files.read_npz(path)
        try:
            return Space(**parts)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{path} is damaged: {error}") from error

    def to_gensim(self) -> Any:
        """Return a copy of the word vectors as gensim's ``KeyedVectors``.

        Examples
        --------
        >>> Space.from_gensim(Space(["cat"], [[1, 2]]).to_gensim()).vector("cat").tolist()
        [1.0, 2.0]
        """
        from gensim.models import KeyedVectors  # gensim takes a second to import.

        self._check_dense(len(self), 12, "reduce it with an SVD")
        keyed = KeyedVectors(self.dim)
        keyed.add_vectors(list(self.words), dense(self.vectors.astype(np.float32)))
        return keyed

    @staticmethod
    def from_gensim(keyed: Any) -> "Space":
        """Copy gensim's ``KeyedVectors``, or those of a trained model such as ``Word2Vec``."""
        keyed = getattr(keyed, "wv", keyed)
        if not hasattr(keyed, "index_to_key"):
            raise ValueError(f"expected gensim's KeyedVectors, not {keyed!r:.60}")
        return Space(keyed.index_to_key, np.array(keyed.vectors))

    def _check_dense(self, rows: int, bytes_per_cell: int, remedy: str) -> None:
        what = f"a dense table of {rows:,} x {self.dim:,} cells"
        checks.fits_in_memory(what, rows * self.dim, remedy, bytes_per_cell)

    def partners(self) -> Matrix:
        """Return the vectors whose products with the words' own give `association`."""
        if (partners := self.contexts if self.readout is None else self.readout) is None:
            raise ValueError("this space has word vectors only, so it has no association read-out")
        return partners

    def _square(self, words: Iterable[str] | None) -> list[str]:
        labels = checks.words(self.words if words is None else words)
        what = f"comparing all pairs of {len(labels):,} words"
        checks.fits_in_memory(what, 5 * len(labels) ** 2, "pass a shorter list of words")
        return labels

    def __contains__(self, word: object) -> bool:
        return word in self._rows or (
            isinstance(word, str) and word != "" and normal_form(word) in self._rows
        )

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Space: {len(self):,} words, {self.dim:,} dimensions>"


def _labelled(values: Array, rows: Sequence[Any], columns: Sequence[Any]) -> "pd.DataFrame":
    import pandas as pd  # Fitting and saving a space do not need it.

    return pd.DataFrame(values, list(rows), list(columns))


def _matrix(name: str, values: Any, shape: tuple[int, ...] | None = None) -> Any:
    """Check a matrix, if there is one. Dense single precision stays so, to halve large files."""
    if values is None and shape:
        return None
    if isinstance(values, sparse.sparray | sparse.spmatrix):
        matrix: Any = sparse.csr_array(cast(Any, values), dtype=float)
        matrix.sum_duplicates()
        cells = matrix.data
    else:
        single = getattr(values, "dtype", None) == np.float32
        try:
            matrix = cells = np.asarray(values, dtype=np.float32 if single else float)
        except (TypeError, ValueError):
            raise ValueError(f"{name} must be rows of numbers, all of one length") from None
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise ValueError(f"{name} must be a matrix with a row for each word, not {matrix.shape}")
    if shape is not None and matrix.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {matrix.shape}")
    if not np.isfinite(cells).all():
        raise ValueError(f"{name} hold values that are not finite (NaN or infinity)")
    return matrix
