"""The named proofs. A wheel holds the scripts here; a checkout keeps them in `proofs/`, at its top."""

from pathlib import Path

if not Path(__file__).with_name("model.py").exists():
    __path__.append(str(Path(__file__).parents[2] / "proofs"))
