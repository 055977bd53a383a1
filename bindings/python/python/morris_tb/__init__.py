"""Exact values for Nine Men's Morris and its relatives.

>>> Tables(Game()).probe("WW./.../.../B.B.B./.../.../..W w 0 0").plies
1
"""

from ._native import CorruptTableError, MissingTableError
from .answers import Answer, Move, Probe, Regret, Search, Value
from .arrays import ILLEGAL, UNKNOWN, Plies, Successors
from .game import Game
from .matches import MatchResult, match
from .play import Play
from .players import Perfect, Player
from .position import Position
from .record import Record
from .solving import build, verify
from .tables import Tables

__all__ = [
    "ILLEGAL",
    "UNKNOWN",
    "Answer",
    "CorruptTableError",
    "Game",
    "MatchResult",
    "MissingTableError",
    "Move",
    "Perfect",
    "Play",
    "Player",
    "Plies",
    "Position",
    "Probe",
    "Record",
    "Regret",
    "Search",
    "Successors",
    "Tables",
    "Value",
    "build",
    "match",
    "verify",
]
