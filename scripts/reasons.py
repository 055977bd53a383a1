#!/usr/bin/env python3
"""How often a review has a specific reason for a losing move, and how often the engine agrees with the tables.

Usage: scripts/reasons.py GAMES.pgn TABLES. `MORRIS` names the program, if it is not `morris`.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from typing import Any


def plies(games: str, tables: str) -> list[dict[str, Any]]:
    command = [os.environ.get("MORRIS", "morris"), "review", games, "--json", "--tables", tables]
    output = subprocess.run(
        [*command, "--time-ms", "9000000"], check=True, stdout=subprocess.PIPE
    ).stdout
    return [ply for line in output.splitlines() for ply in json.loads(line)["plies"]]


def main(games: str, tables: str) -> None:
    exact = plies(games, tables)
    kinds = Counter(
        ply["reason"]["kind"] for ply in exact if ply["mistake"] and ply["after"] == "loss"
    )
    print(
        f"{kinds.total()} losing moves, {1 - kinds['other'] / kinds.total():.1%} with a specific reason"
    )
    for kind, count in kinds.most_common():
        print(f"{count:6} {kind}")

    with tempfile.TemporaryDirectory() as empty:
        pairs = [
            (true, ply["estimate"])
            for true, ply in zip(exact, plies(games, empty))
            if ply["estimate"]
        ]
    mistakes = sum(true["mistake"] for true, _ in pairs)
    named = [true for true, estimate in pairs if estimate["mistake"]]
    right = sum(true["mistake"] for true in named)
    lost = sum(true["before"] == "loss" for true in named)
    print(f"Of {len(pairs)} moves, {mistakes} are mistakes. The engine names {len(named)}:")
    print(
        f"{right} are mistakes, {lost} were made in lost positions, and {len(named) - right - lost} keep the outcome"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
