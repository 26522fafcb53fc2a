"""ITS: store every sentence, and make a word's meaning only when memory is probed with it."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from scipy import sparse

from dsmtools._utils import Array, Sparse, checks, dense
from dsmtools._utils.checks import Auto, Checked, Natural, Whole
from dsmtools.corpus import Sentence, Text
from dsmtools.models.base import settings_of
from dsmtools.models.defaults import pruned, stop_list
from dsmtools.space import Space
from dsmtools.stages.regions import Fixed
from dsmtools.stages.structures import word_by_document


class InstanceSpace(Space):
    """The echo of each single word, and the `traces` that answer a probe of several.

    ``association(a, b)`` is how much of b is in a's echo. `save` keeps the echoes, and so every
    similarity and association. It leaves out the traces, which would give away the text's
    sentences: the file loads as a plain `Space`. To `probe` again, fit the text again.
    """

    def __init__(
        self, words: tuple[str, ...], activations: Sparse, traces: Sparse, settings: dict[str, Any]
    ) -> None:
        echoes, cells = activations @ traces, sparse.eye_array(len(words))
        super().__init__(words, echoes, readout=cells, columns=words, settings=settings)
        self.activations, self.traces = activations, traces

    def probe(self, words: Sentence) -> Array:
        """Return the echo of some words, given as a list or with spaces between them.

        Their activations are multiplied, so a trace answers only if it holds them all. If none
        does, the echo is all zeros.
        """
        rows = [*map(self.index, words.split() if isinstance(words, str) else words)]
        if not rows:
            raise ValueError("a probe needs at least one word")
        return np.asarray(dense(self.activations[rows]).prod(axis=0) @ self.traces)


@dataclass(frozen=True)
class ITS(Checked):
    """The Instance Theory of Semantics (Jamieson, Avery, Johns & Jones 2018).

    Each sentence leaves a trace, the sum of its words. A word activates each trace by their
    cosine, raised to `power`. Its echo is the sum of the traces, weighted by their activations.

    The paper's words are long random vectors. Here each has a dimension of its own, as in the
    code of Crump, Jamieson, Johns and Jones (2020). That is the same model without the noise.

    Parameters
    ----------
    power : float
        The higher it is, the more a trace counts when the probe is a large part of it.
    stop : int or "auto"
        Leave this many of the most frequent words out of the traces, as a stop list would. Such
        a word still activates its sentences. For "auto", see `function_words`.
    min_count : int or "auto"
        As for `CountModel`.

    Examples
    --------
    >>> space = ITS().fit(9 * ["bank clerk money"] + ["bank angler river"])
    >>> space.neighbors("bank", 1)[0][0]
    'clerk'
    >>> [word for word, _ in space.neighbors(space.probe("bank angler"), 2)]
    ['angler', 'river']
    """

    power: Annotated[float, 0, 20] = 3.0
    stop: Natural | Auto = "auto"
    min_count: Whole | Auto = "auto"

    def fit(self, corpus: Text) -> InstanceSpace:
        """Store the sentences, and take each word's echo."""
        corpus = pruned(corpus, self.min_count)
        size, stopped = len(corpus.words), stop_list(corpus, self.stop)
        counts = word_by_document(corpus, Fixed("sentence")).tocoo()
        pairs = min(size**2, (np.bincount(counts.col).astype(float) ** 2).sum())
        checks.fits_in_memory("ITS's echoes", pairs, "raise min_count or shorten the sentences", 24)
        traces = sparse.csr_array(counts.T @ sparse.diags_array(1 - stopped))
        # A stopped word is compared with the trace as it would be with that word put back.
        squares = traces.power(2).sum(axis=1)[counts.col] + stopped[counts.row] * counts.data**2
        activations = counts.copy()
        activations.data = (counts.data / np.sqrt(squares)) ** self.power
        settings = settings_of(self, corpus.source)
        return InstanceSpace(corpus.words, activations.tocsr(), traces, settings)
