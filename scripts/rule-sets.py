#!/usr/bin/env python3
"""Solves rule sets, and prints the table at the top of docs/results.md."""

import argparse
import csv
import json
import shlex
import subprocess
import tempfile
from collections.abc import Iterator

OPPOSITE: dict[str, str] = {"true": "false", "false": "true", "draw": "loss", "loss": "draw"}


def output(*words: str) -> str:
    done = subprocess.run(words, check=False, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return done.stdout


def small_rule_sets(morris: str) -> Iterator[str]:
    """Each preset of up to 18 points; those of 9 and 16 also with every single rule switched."""
    variants = json.loads(output(morris, "variants", "--json"))["variants"]
    for variant in sorted(variants, key=lambda variant: variant["points"]):
        flags, rules = f"--variant {variant['name']}", variant["rules"]
        if variant["points"] <= 18:
            yield flags
        if variant["points"] in (9, 16):
            yield f"{flags} --rule men={int(rules['men']) + 1},{rules['men']}"
            for key, value in rules.items():
                # Alone, fly-in-hand changes nothing: it needs both flying and Lasker's moves.
                if value in OPPOSITE and key != "fly-in-hand":
                    yield f"{flags} --rule {key}={OPPOSITE[value]}"


def row(morris: str, flags: str, tables: str) -> str:
    words = [*shlex.split(flags), "--tables", tables]
    start = json.loads(output(morris, "build", "--json", *words))["start"]
    words = [word for word in words if word != "--no-distances"]
    stats = csv.DictReader(output(morris, "stats", "--tsv", *words).splitlines(), delimiter="\t")
    wins = [subspace["longest_win"] for subspace in stats]
    longest = "not computed" if "?" in wins else max(map(int, wins))
    value = start["value"] + (f" in {start['plies']}" if start["plies"] else "")
    return f"| `morris build {flags}` | {value} | {'no win' if longest == -1 else longest} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--morris", default="morris", help="the program")
    parser.add_argument("--tables", help="keep the tables here [default: a temporary folder]")
    parser.add_argument("flags", nargs="*", help='rule sets, as in "--variant six --rule men=7"')
    args = parser.parse_args()
    print("| Command | Start, for White | Longest win |\n|---|---|---|")
    for flags in args.flags or small_rule_sets(args.morris):
        with tempfile.TemporaryDirectory() as scratch:
            print(row(args.morris, flags, args.tables or scratch), flush=True)


if __name__ == "__main__":
    main()
