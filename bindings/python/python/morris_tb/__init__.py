"""Exact values for Nine Men's Morris and its relatives.

>>> Tables(Game()).probe("WW./.../.../B.B.B./.../.../..W w 0 0").plies
1
"""

from ._native import CorruptTableError, MissingTableError
from .answers import Answer, Move, Probe, Search, Value
from .arrays import ILLEGAL, UNKNOWN
from .game import Game, Position, Record
from .solving import build, verify
from .tables import Perfect, Tables

__all__ = [
    "ILLEGAL",
    "UNKNOWN",
    "Answer",
    "CorruptTableError",
    "Game",
    "MissingTableError",
    "Move",
    "Perfect",
    "Position",
    "Probe",
    "Record",
    "Search",
    "Tables",
    "Value",
    "build",
    "verify",
]
