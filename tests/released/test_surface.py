"""Pins what users may rely on. surface.txt may gain lines, and never loses one.

After adding to the surface on purpose: python -m tests.released.test_surface
"""

import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest
import typer

import chimera_rules as cr
from chimera_rules import cli, resources
from chimera_rules.compiler.check.names import ATTRIBUTES, BUILT_IN
from chimera_rules.compiler.check.reporter import RESERVED
from chimera_rules.compiler.sources import Sources, bundled_names
from chimera_rules.limits import Limits
from chimera_rules.syntax.contextual import KEYWORDS
from chimera_rules.web.library import Library
from chimera_rules.web.lobby import Lobby
from chimera_rules.web.server import application

PINNED = Path(__file__).with_name("surface.txt")
WARNINGS = Path(__file__).parents[2] / "docs" / "warnings.md"
MODULES = ("", ".schema", ".analysis", ".verify", ".adapters.pettingzoo", ".adapters.open_spiel")
RAISING = r'(?:error|fail|report|Diagnostic)\(\s*(?:site,\s*)?"([a-z-]+)"'


def signature(thing):
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return ""
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return re.sub(r"<function .*?>", "...", str(inspect.Signature(bare)))


def python_names():
    for module in (import_module(f"chimera_rules{name}") for name in MODULES):
        for name in module.__all__:
            thing, path = getattr(module, name), f"python {module.__name__}.{name}"
            # Users never construct these, so their constructors are free to change.
            made = name in ("Loader", "SearchBot", "RandomBot", "Environment")
            yield path + (signature(thing) if made or inspect.isroutine(thing) else "")
            for member, value in vars(thing).items() if inspect.isclass(thing) else ():
                if not member.startswith("_"):
                    yield f"{path}.{member}{signature(value) if inspect.isfunction(value) else ''}"
    for name in cr.schema.__all__:
        keys = getattr(getattr(cr.schema, name), "__annotations__", ())
        yield from (f"key {name}.{key}" for key in keys)
    yield from (f"limit {name}" for name in inspect.signature(Limits).parameters)


def flags():
    for name, command in typer.main.get_command(cli.app).commands.items():
        yield f"command {name}"
        for parameter in command.params:
            yield from (f"command {name} {flag}" for flag in parameter.opts if flag[0] == "-")


def routes():
    described = application(Lobby(Library(None, (), {}), None, 1), host="localhost").openapi()
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            yield f"route {method.upper()} {path}"
            query = (each for each in operation.get("parameters", ()) if each["in"] == "query")
            yield from (f"route {method.upper()} {path} ?{each['name']}" for each in query)
    for name, schema in described["components"]["schemas"].items():
        yield from (f"field {name}.{field}" for field in schema.get("properties", ()))


def language():
    grammar = re.sub(r"//.*", "", resources.GRAMMAR.read_text(encoding="utf-8"))
    yield from (f"keyword {word}" for word in re.findall(r'"([a-z]+)"', grammar))
    yield from (f"keyword {word}" for word in re.findall(r"(?m)^_[A-Z]+\.2: /([a-z]+)", grammar))
    yield from (f"keyword {word}" for word in KEYWORDS)
    yield from (f"built-in {word}" for word in BUILT_IN | ATTRIBUTES)
    yield from (f"reserved {word}" for word in RESERVED)
    for path in Path(cr.__file__).parent.rglob("*.py"):
        yield from (
            f"code {code}" for code in re.findall(RAISING, path.read_text(encoding="utf-8"))
        )


def warnings():
    """The tests of the warnings hold this page to what the verifier gives."""
    for cell in re.findall(r"(?m)^\| (`.*?) \|", WARNINGS.read_text(encoding="utf-8")):
        yield from (f"code {code}" for code in re.findall(r"`(.*?)`", cell))


def bundled():
    for name in bundled_names():
        yield f"ruleset {name}"
        for each in Sources(Limits()).bundled(name).declarations if "/" in name else ():
            if each.manner is None and each.kind not in ("example", "require"):
                yield f"ruleset {name} {each.kind} {each.name.word}"


def surface():
    return {*python_names(), *flags(), *routes(), *language(), *warnings(), *bundled()}


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def widens(new, old):
    """Whether a signature only adds optional keyword arguments to an older one."""
    head, tail = re.fullmatch(r"(.*?)((?:, \*\*\w+)?\)?)", old).groups()
    kept = re.escape(head) + ("" if "*" in head else r"(, )?\*")
    return re.fullmatch(kept + r"(, \w+=[^,]+)+" + re.escape(tail or ")"), new) is not None


@pytest.mark.parametrize(
    ("new", "old", "wider"),
    [
        ("f(a, *, b=1, c=False)", "f(a, *, b=1)", True),
        ("f(a, *, b=1)", "f(a)", True),
        ("f(*, a=1, b=2, **more)", "f(*, a=1, **more)", True),
        ("f(*, a=1, b=2)", "f(*, a=1, **more)", False),
        ("f(a, *, b=1, c)", "f(a, *, b=1)", False),
        ("f(a, *, b=10, c=2)", "f(a, *, b=1)", False),
        ("f(a, *, c=2)", "f(a, *, b=1)", False),
    ],
)
def test_a_signature_may_only_gain_optional_keywords(new, old, wider):
    assert widens(new, old) == wider


def test_nothing_released_is_gone_and_nothing_new_is_public_by_accident():
    now = surface()
    gone = {old for old in pinned() - now if not any(widens(new, old) for new in now)}
    assert not gone, "Released names must keep working."
    assert not now - pinned(), "Make these private, or pin them."


if __name__ == "__main__":
    PINNED.write_text("\n".join(sorted(surface() | pinned())) + "\n", encoding="utf-8")
