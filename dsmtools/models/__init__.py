"""Models: small immutable values whose `fit` turns a corpus into a `Space`."""
