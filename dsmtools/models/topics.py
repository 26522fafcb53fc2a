"""The topic model: latent Dirichlet allocation by collapsed Gibbs sampling."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from dsmtools._fast.compiled import compiled
from dsmtools._utils import Array, progress_bar
from dsmtools._utils.checks import Auto, Checked, Natural, Whole
from dsmtools.corpus import Text, generator
from dsmtools.models.base import settings_of
from dsmtools.models.defaults import pruned
from dsmtools.space import Space


@dataclass(frozen=True)
class TopicModel(Checked):
    """The topic model of Griffiths, Steyvers & Tenenbaum (2007).

    Every token has a topic z. Each iteration draws all of them anew, one by one, with a chance
    proportional to (n_wz + beta) / (n_z + V beta) x (n_dz + alpha). The n count the other tokens
    of topic z: those of the same word, all of them, and those in the same document. V is the size
    of the vocabulary.

    The last iteration gives a word's vector, P(z | w), and the space's `readout`, P(w | z). So
    ``association(a, b)`` is P(b | a), the sum over z of P(b | z) P(z | a), which is not symmetric.

    Parameters
    ----------
    topics : int
        The number of topics, and so of dimensions.
    iterations : int
        Passes over the corpus. Time grows with tokens x topics x iterations.
    alpha : float
        The prior count of each topic in a document. A small one suits short documents.
    beta : float
        The prior count of each word in a topic.
    seed : int
        Fixes every draw.
    min_count : int or "auto"
        As for `CountModel`.

    Examples
    --------
    >>> space = TopicModel(topics=2).fit(20 * ["tea tea tea cup", "bus stop"])
    >>> round(space.association("cup", "tea"), 2), round(space.association("tea", "cup"), 2)
    (0.75, 0.25)
    """

    topics: Whole = 50
    iterations: Whole = 200
    alpha: Annotated[float, 1e-9, 1e9] = 0.1
    beta: Annotated[float, 1e-9, 1e9] = 0.01
    seed: Natural = 0
    min_count: Whole | Auto = "auto"

    def fit(self, corpus: Text) -> Space:
        """Sample, and return each word's distribution over topics."""
        corpus = pruned(corpus, self.min_count)
        tokens, bounds = corpus.tokens, corpus.bounds("document")
        rng, priors = generator(self.seed), np.array([self.alpha, self.beta], float)
        assigned = rng.integers(self.topics, size=len(tokens), dtype=np.int32)
        counts = np.zeros((len(corpus.words), self.topics), np.int32)
        np.add.at(counts, (tokens, assigned), 1)
        for _ in progress_bar("TopicModel", range(self.iterations)):
            _sample(tokens, bounds, assigned, counts, rng.random(len(tokens)), priors)
        joint = counts + float(self.beta)
        given_word, given_topic = (
            joint / joint.sum(axis=1, keepdims=True),
            joint / joint.sum(axis=0),
        )
        settings = settings_of(self, corpus.source)
        return Space(corpus.words, given_word, readout=given_topic, settings=settings)


@compiled
def _sample(
    tokens: Array, bounds: Array, assigned: Array, counts: Array, draws: Array, priors: Array
) -> None:
    """Redraw every token's topic, in place. No sum is reordered, so all processors agree."""
    (words, topics), (alpha, beta) = counts.shape, priors
    below, pull, totals = np.empty(topics), np.empty(topics), np.zeros(topics, np.int32)
    for z in assigned:
        totals[z] += 1
    for d in range(len(bounds) - 1):
        here = np.zeros(topics, np.int32)
        for t in range(bounds[d], bounds[d + 1]):
            here[assigned[t]] += 1
        # The part of the chance that does not depend on the word.
        for k in range(topics):
            pull[k] = (here[k] + alpha) / (totals[k] + words * beta)
        for t in range(bounds[d], bounds[d + 1]):
            row, z = counts[tokens[t]], assigned[t]
            for step in (-1, 1):  # Take the token out of its topic, then put it into a new one.
                if step == 1:
                    total = 0.0
                    for k in range(topics):
                        total += (row[k] + beta) * pull[k]
                        below[k] = total
                    z = 0  # NumPy's search and sums would each take seconds to compile.
                    for k in range(topics):
                        z += below[k] < draws[t] * total
                    assigned[t] = z
                row[z] += step
                here[z] += step
                totals[z] += step
                pull[z] = (here[z] + alpha) / (totals[z] + words * beta)
