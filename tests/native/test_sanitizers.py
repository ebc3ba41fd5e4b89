"""The runtime under AddressSanitizer and UndefinedBehaviorSanitizer.

`python -m tests.native.test_sanitizers` runs the other tests here under them, or those it is given.
"""

import os
import shutil
import subprocess
import sys

import pytest

from tests.engine.support import ROOT

FLAGS = "-fsanitize=address,undefined -fno-sanitize-recover=all -g -DCHECKED"
SAMPLE = """
import sys
import chimera_rules as cr
from chimera_rules.analysis import SearchBot
from chimera_rules.engine import inspect
from tests.native.agreement import assert_agree, library_of
from tests.native.generator import random_game

rules = cr.loads(random_game(1))
assert_agree(inspect.machine(rules), range(10), 300)
SearchBot(playouts=100)(rules.new_game(1))
print("clean", flush=True)
library = inspect.accelerator(rules).library()
with library.game() as game:
    library.code.load_words(game, library.code.heap_of(game), 4096, -1)
"""


def sanitized():
    """Python itself is not built with them, so their library must be loaded ahead of it."""
    where = subprocess.run(["gcc", "-print-file-name=libasan.so"], capture_output=True, text=True)
    return {
        **os.environ,
        "CC": f"gcc {FLAGS}",
        "CHIMERA_RULES_NATIVE": "always",
        "LD_PRELOAD": where.stdout.strip(),
        # Python keeps much until it exits.
        "ASAN_OPTIONS": "detect_leaks=0",
    }


@pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("gcc") or not os.environ.get("SANITIZERS"),
    reason="It needs gcc on Linux, and SANITIZERS=1.",
)
def test_a_random_game_is_clean_and_a_bad_copy_is_caught():
    command = [sys.executable, "-c", SAMPLE]
    done = subprocess.run(command, env=sanitized(), cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "clean\n", done.stderr
    assert "AddressSanitizer" in done.stderr


if __name__ == "__main__":
    tests = sys.argv[1:] or [f"tests/native/test_{x}.py" for x in ("agreement", "search", "jobs")]
    command = [sys.executable, "-m", "pytest", "-q", "-n", "auto", *tests]
    sys.exit(subprocess.call(command, env=sanitized(), cwd=ROOT))
