import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile

import morris_tb


def folder():
    path = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, path)
    return path


@functools.cache
def solved(game, **options):
    path = folder()
    morris_tb.build(game, path, **options)
    return morris_tb.Tables(game, path)


@functools.cache
def bare():
    """The standard game with only the embedded tables, whatever this user has built."""
    return morris_tb.Tables(morris_tb.Game(), folder())


def first_move(position):
    return position.moves[0]


def command(*words):
    done = subprocess.run([os.environ["MORRIS"], *words, "--json"], check=True, capture_output=True)
    return json.loads(done.stdout)
