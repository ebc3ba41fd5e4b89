"""What is compiled, by what, and where it is kept."""

import pickle
import re
import shutil
import sys

import pytest

import chimera_rules as cr
from chimera_rules import verify
from chimera_rules.analysis import SearchBot, random_playouts
from chimera_rules.backends.native import cache, toolchain
from chimera_rules.backends.native.words import RUNTIME
from chimera_rules.engine import inspect
from tests.engine.support import SMALL, python, small
from tests.native.generator import random_game
from tests.support import load
from tests.web.serving import Match, Server, good

PLAY = """
import chimera_rules as cr, sys
from chimera_rules.analysis import random_playouts
from chimera_rules.engine import inspect
rules = cr.loads(sys.argv[1])
print(random_playouts(rules, 5), bool(inspect.accelerator(rules).library()))
"""


def is_compiled(on, rules):
    return bool(on("c", inspect.accelerator(rules).library))


@pytest.mark.parametrize("rules", [lambda: load("gin_rummy"), lambda: cr.loads(random_game(1))])
def test_the_c_has_only_numbers_and_names_of_its_own(rules):
    source = inspect.c_source(rules())
    head, _, code = source.partition('#include "operations.h"')
    assert head in ("", "#define SMALL_PACK\n")
    runtime = "".join(path.read_text("utf-8") for path in RUNTIME.glob("*.h"))
    names = set(re.findall(r"[A-Za-z_]\w*", code)) - set(re.findall(r"\w+", runtime))
    names -= set("caller saved switch case default goto break memcpy op_add op_sub op_mul".split())
    own = r"([vtrf]|v_|remembered)\d+"
    assert [name for name in names if not re.fullmatch(own, name)] == []
    assert not re.search(r"""["'#\\]|/\*|//""", code)


def test_names_and_sentences_make_no_difference_to_the_c():
    changed = SMALL.replace("Play a card.", "*/ ); system(0); /* \\ é").replace("taken", "exit")
    assert inspect.c_source(cr.loads(changed)) == inspect.c_source(small())


def test_rules_from_a_save_are_compiled_only_if_the_host_asks(on):
    save = small().new_game(1).save()
    for loader, compiled in ((cr.Loader(), False), (cr.Loader(native=True), True)):
        game = loader.restore(save)
        for each in (game, game.clone(), game.resample(0, 1), pickle.loads(pickle.dumps(game))):
            assert is_compiled(on, each) == is_compiled(on, each.rules) == compiled


def test_no_job_on_rules_from_a_save_reaches_a_compiler(on, monkeypatch):
    monkeypatch.setattr(toolchain, "find_compiler", lambda: pytest.fail("It looked for one."))
    game = cr.restore(small().new_game(1).save())
    on("c", random_playouts, game.rules, 5)
    on("c", SearchBot(playouts=8), game)
    on("c", verify.check, game.rules, games=2, hunt=5)


def test_a_host_can_forbid_it_altogether(on):
    assert is_compiled(on, pickle.loads(pickle.dumps(small())))
    assert not is_compiled(on, cr.Loader(native=False).loads(SMALL))
    with pytest.raises(cr.RulesError, match="'native' is True, False or None"):
        cr.Loader(native="no")


@pytest.mark.parametrize("flags", [(), ("--native-saves",)])
def test_a_server_compiles_an_uploaded_save_only_with_the_flag(on, own_cache, flags):
    game = next(x for x in map(small().new_game, range(9)) if len(x.legal_actions()) > 1)
    players = [{"bot": "search"}, {}]
    with on("c", Server, *flags) as server:
        body = {"save": game.save(), "players": players, "pause": 0}
        table = Match(server.http, good(server.http.post("/saves", json=body)))
        table.until(lambda now: now["view"]["actor"] == 1, 1)
    assert bool(list(own_cache.glob("*.so"))) == bool(flags)


def test_a_damaged_entry_is_built_again(on, monkeypatch, tmp_path):
    def play():
        return on("c", python, "-c", PLAY, SMALL)

    right = play()
    assert right.endswith("True\n")
    compiler, usual = toolchain.find_compiler(), cache.Cache()
    keys = [compiler.key(unit.name) for unit in RUNTIME.glob("*.c")]
    entries = [
        *filter(None, map(usual.find, keys)),
        toolchain.cached_library(inspect.c_source(small())),
    ]
    monkeypatch.setenv("CHIMERA_RULES_CACHE", str(tmp_path))
    (folder := tmp_path / "native").mkdir()
    copies = [folder / shutil.copy(entry, folder) for entry in entries]
    copies[0].write_bytes(b"")
    copies[-1].write_bytes(copies[-1].read_bytes()[:5000])
    assert play() == right
    assert all(cache.Cache().find(copy.name.partition("-")[0]) for copy in copies)


def test_the_oldest_entries_make_room(monkeypatch, own_cache):
    monkeypatch.setattr(cache, "_MOST_FILES", 2)
    store, keys = cache.Cache(), [cache.digest(str(n)) for n in range(3)]
    for age, key in enumerate(keys):
        with store.workshop() as folder:
            (folder / "x.o").write_text(key)
            cache.os.utime(store.keep(key, folder / "x.o"), (age, age))
    assert [bool(store.find(key)) for key in keys] == [False, True, True]
    assert own_cache.stat().st_mode & 0o077 == 0 or sys.platform == "win32"


@pytest.mark.parametrize("command", ["simulate", "verify"])
def test_with_no_compiler_a_command_works_and_says_how_to_speed_up(
    no_compiler, cli, rules_file, command
):
    more = ["--workers", "1"] if command == "simulate" else ["--hunt", "5"]
    done = cli(command, rules_file(SMALL), "--games", "3", *more)
    assert done.status == 0
    assert "many times faster" in done.err
    assert 'pip install ".[native]"' in done.err


def test_a_cache_that_cannot_be_made_is_named(on, monkeypatch, tmp_path, cli, rules_file):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CHIMERA_RULES_CACHE", str(tmp_path / "file"))
    done = on("c", cli, "simulate", rules_file(SMALL), "--games", "3")
    assert done.status == 0
    assert "Name another folder in CHIMERA_RULES_CACHE" in done.err


def test_a_compiler_that_fails_leaves_the_games_to_python(on, monkeypatch, own_cache):
    monkeypatch.setattr(toolchain, "RUNTIME", own_cache / "nowhere")
    toolchain.find_compiler()
    rules = cr.loads(SMALL)
    assert on("c", random_playouts, rules, 5) == on("python", random_playouts, rules, 5)
    assert "The C compiler failed" in str(inspect.accelerator(rules).obstacle)
    assert not list(own_cache.glob("*"))
