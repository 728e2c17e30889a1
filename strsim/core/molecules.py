"""Measures on two molecules, given as SMILES. They need RDKit."""

from functools import cache
from typing import Any

import numpy as np

from strsim.errors import InputError, missing_extra
from strsim.runtime.arrays import Ints
from strsim.wording import quoted

FINGERPRINT_BITS, MORGAN_RADIUS = 2048, 2


@cache
def _rdkit() -> Any:
    try:
        import rdkit.Chem.rdFingerprintGenerator
    except ImportError:
        raise missing_extra("molecules need RDKit", "chem") from None
    return rdkit


def as_molecule(smiles: str) -> Any:
    with _rdkit().rdBase.BlockLogs():
        molecule = _rdkit().Chem.MolFromSmiles(smiles.strip())
    if molecule is None or not molecule.GetNumAtoms():
        raise InputError(f"{quoted(smiles)} is not a valid SMILES; ethanol, for example, is CCO")
    return molecule


def _as_words(fingerprint: Any) -> Ints:
    return np.frombuffer(_rdkit().DataStructs.BitVectToBinaryText(fingerprint), np.uint64)


@cache
def _morgan() -> Any:
    return _rdkit().Chem.rdFingerprintGenerator.GetMorganGenerator(radius=MORGAN_RADIUS, fpSize=FINGERPRINT_BITS)


def fingerprint(molecule: Any) -> Ints:
    return _as_words(_morgan().GetFingerprint(molecule))


def screen(molecule: Any) -> Ints:
    """A molecule has every bit of each of its substructures."""
    return _as_words(_rdkit().Chem.PatternFingerprint(molecule, FINGERPRINT_BITS))


def substructure(a: str, b: str) -> bool:
    """Whether the atoms and bonds of `a` are found in `b`."""
    return bool(as_molecule(b).HasSubstructMatch(as_molecule(a)))


def superstructure(a: str, b: str) -> bool:
    """Whether the atoms and bonds of `b` are found in `a`."""
    return substructure(b, a)


def molecule_tanimoto(a: str, b: str) -> float:
    first, second = fingerprint(as_molecule(a)), fingerprint(as_molecule(b))
    return float(np.bitwise_count(first & second).sum() / np.bitwise_count(first | second).sum())
