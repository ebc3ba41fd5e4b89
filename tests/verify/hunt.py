"""Runs the verifier on planted bugs: python -m tests.verify.hunt [FOLDER [SEED]]"""

import functools
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from chimera_rules import RulesError
from chimera_rules.engine import inspect
from chimera_rules.verify.verification import GAMES, Verifier
from tests.support import checked

HERE = Path(__file__).parent


def bugs_in(folder):
    """Each is an overlay on the game that its folder is named after."""
    return sorted((HERE / folder).glob("*/*.rules"))


def name_of(bug):
    return f"{bug.parent.name}/{bug.stem}"


def verifier_for(bug):
    return Verifier(checked(bug.parent.name, bug), {})


def findings(*files, aided, seed=0, games=GAMES):
    """Unless `aided`, the game's own examples and invariants are taken away."""
    try:
        rules = inspect.read(files[0], files[1:], examples=aided)
    except RulesError as failure:
        # An example may name something that the bug has taken away.
        inspect.read(files[0], files[1:])
        return {f"example, which cannot be read: {failure.diagnostics[0].code}"}
    if not aided:
        rules.game.examples.clear()
        rules.game.invariants.clear()
    verifier = Verifier(rules, {})
    verifier.run_examples()
    if not verifier.report.ok:
        return {"example"}
    verifier.play(games, seed)
    verifier.hunt(games, seed)
    found = [verifier.report.failure, *verifier.report.warnings]
    return {f"{each.diagnostic.code} at {each.diagnostic.span}" for each in found if each}


@functools.cache
def false_alarms(game, aided, seed):
    return findings(game, aided=aided, seed=seed)


def hunt(bug, seed):
    """What is also said of the sound game does not count."""
    game, found = bug.parent.name, []
    for aided in (False, True):
        said = findings(game, bug, aided=aided, seed=seed)
        found.append(said - false_alarms(game, aided, seed) if said - {"example"} else said)
    return found


def main(folder="blind/held", seed="0"):
    bugs, counts = bugs_in(folder), [0, 0]
    with ProcessPoolExecutor() as pool:
        results = pool.map(functools.partial(hunt, seed=int(seed)), bugs)
        for bug, found in zip(bugs, results, strict=True):
            counts = [count + bool(said) for count, said in zip(counts, found, strict=True)]
            told = (", ".join(sorted(said)).replace(f"{bug}:", "") or "-" for said in found)
            print(name_of(bug), *told, sep=" | ", flush=True)
    print(f"Of {len(bugs)}: {counts[0]} unaided, {counts[1]} with examples and invariants.")


if __name__ == "__main__":
    main(*sys.argv[1:])
