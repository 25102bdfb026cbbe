"""The layer of gradient dynamics: each rule is a classical theorem or a lemma proved in the docs."""
