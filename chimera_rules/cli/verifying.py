"""Runs the verifier for the command line, and reports what it finds."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from attrs import define, frozen
from rich import progress as bars
from rich.text import Text

from chimera_rules.cli import options
from chimera_rules.cli.examples import outcome_data, show_failures
from chimera_rules.cli.output import Screen, plain
from chimera_rules.cli.speed import explain_slowness
from chimera_rules.cli.suggesting import Suggestions, change_data
from chimera_rules.compiler.frontend import Rules
from chimera_rules.diagnostics import Diagnostic, RulesError, did_you_mean, error
from chimera_rules.verify.findings import Finding
from chimera_rules.verify.mutants import Mutant, mutants
from chimera_rules.verify.mutation import Verdict, judge
from chimera_rules.verify.settings import Setting, as_flags
from chimera_rules.verify.suggest.examples import suggest_examples
from chimera_rules.verify.suggest.invariants import InvariantFinder
from chimera_rules.verify.variants import Comparison, compare
from chimera_rules.verify.verification import GAMES, Progress, Report, Verifier
from chimera_rules.wording import counted

_MOST_LISTED = 8


@frozen
class Scope:
    """Which changes to the rules are tried."""

    files: list[str]
    cited: bool
    sample: int | None


@frozen
class Job:
    game: str
    overlays: list[str] | None
    fixed: Setting
    games: int | None
    hunt: int | None
    seed: int
    exhaustive: bool
    mutate: bool
    suggest: bool
    scope: Scope


@define
class _Result:
    report: Report
    verdicts: list[Verdict] | None = None
    suggestions: Suggestions | None = None
    comparison: Comparison | None = None


def run(job: Job, save: Path | None, *, as_json: bool) -> bool:
    """Whether the rules are sound. Changes that go unnoticed do not count against them."""
    screen = Screen()
    try:
        rules = options.read(job.game, job.overlays, examples=True)
        result = _verify(job, rules)
    except RulesError as failure:
        if not as_json:
            raise
        screen.json({"ok": False, "diagnostics": [d.to_dict() for d in failure.diagnostics]})
        return False
    report, saved = result.report, None
    explain_slowness(report.obstacle)
    if report.failure and report.failure.save:
        name = "".join(c for c in rules.game.name if c.isalnum() or c == "_") or "game"
        saved = _write(save or Path(f"{name}-failure.json"), report.failure.save)
    if as_json:
        screen.json(_data(result, saved))
        return report.ok
    show_failures(screen, [outcome for outcome in report.examples if outcome.failure])
    if result.comparison:
        _show_comparison(screen, result.comparison)
    for warning in report.warnings:
        _show_finding(screen, plain("WARNING ", "bold yellow"), warning)
    if report.failure:
        _show_finding(screen, plain("FAILED ", "bold red"), report.failure, saved)
    else:
        screen.lines([plain(line) for line in (*_coverage(report), *_walks(report))])
    if result.verdicts is not None:
        _show_verdicts(screen, result.verdicts)
    if result.suggestions:
        result.suggestions.show(screen)
    screen.unwrapped(plain(_summary(job.game, report), "green" if report.ok else "bold red"))
    return report.ok


def _verify(job: Job, rules: Rules) -> _Result:
    chosen = _choose(rules, job.scope, job.seed) if job.mutate or job.suggest else []
    finder = InvariantFinder(rules)
    with _progress() as progress:
        verifier = Verifier(rules, job.fixed, progress)
        verifier.watchers += [finder.watch] * job.suggest
        verifier.run_examples()
        if job.exhaustive:
            verifier.walk()
        if not verifier.report.failure:
            verifier.play(job.games or GAMES, job.seed)
        verifier.hunt(job.games or GAMES, job.seed, job.hunt)
        result = _Result(verifier.report)
        if not verifier.report.failure:
            result.comparison = compare(rules, job.fixed, job.seed)
        if job.mutate and result.report.ok:
            result.verdicts = _judge(job, rules, chosen, progress)
        if job.suggest and result.report.ok:
            # A base's own examples do not run, so all of it would seem to lack them.
            own = [
                x for x in chosen if job.scope.files or x.span.source not in rules.linked.inherited
            ]
            asked = suggest_examples(rules, job.fixed, own, job.seed, partial(progress, "Changes"))
            result.suggestions = Suggestions(asked, finder.found())
    return result


def _judge(job: Job, rules: Rules, chosen: list[Mutant], progress: Progress) -> list[Verdict]:
    verdicts: list[Verdict] = []
    read = partial(options.read, job.game, job.overlays, examples=True)
    progress("Changes", 0, len(chosen))
    for batch in judge(read, rules, job.fixed, chosen, job.seed):
        verdicts += batch
        progress("Changes", len(verdicts), len(chosen))
    verdicts.sort(key=lambda v: (v.mutant.span.source.name, v.mutant.span.start, v.mutant.span.end))
    return verdicts


def _choose(rules: Rules, wanted: Scope, seed: int) -> list[Mutant]:
    """The standard library is changed only where it is asked for by name."""
    found = mutants(rules)
    stems = {Path(mutant.span.source.name).stem for mutant in found}
    files = {Path(file).stem for file in wanted.files}
    for stem in sorted(files - stems):
        title = f"There is nothing to change in a file called '{stem}'."
        raise error("no-such-file", title, None, did_you_mean(stem, stems))
    found = [
        mutant
        for mutant in found
        if (
            Path(mutant.span.source.name).stem in files
            if files
            else not mutant.span.source.standard
        )
        and (mutant.clauses or not wanted.cited)
    ]
    return Random(seed).sample(found, min(wanted.sample, len(found))) if wanted.sample else found


@contextmanager
def _progress() -> Iterator[Progress]:
    screen = Screen(stderr=True)
    columns = bars.TextColumn("{task.description}"), bars.BarColumn(), bars.MofNCompleteColumn()
    with bars.Progress(
        *columns, console=screen, transient=True, disable=not screen.is_terminal
    ) as bar:
        task = bar.add_task("Compiling", total=None)
        yield lambda stage, done, of: bar.update(task, description=stage, completed=done, total=of)


def _write(path: Path, text: str) -> Path | None:
    """A save that cannot be written must not hide the failure that it holds."""
    try:
        path.write_text(text, encoding="utf-8")
    except (OSError, ValueError) as failure:
        cause = getattr(failure, "strerror", None) or "that is not a file name"
        Screen(stderr=True).diagnostic(Diagnostic("no-save", f"Cannot write '{path}': {cause}."))
        return None
    return path


def _data(result: _Result, saved: Path | None) -> dict[str, Any]:
    report, verdicts = result.report, result.verdicts
    failure = report.failure
    return {
        "ok": report.ok,
        "diagnostics": [],
        "examples": list(map(outcome_data, report.examples)),
        "games": report.games,
        "moves": report.moves,
        "quick_games": report.hunted,
        "cut_short": report.cut_short,
        "failure": failure and {**failure.to_dict(), "save": saved and str(saved)},
        "warnings": [warning.to_dict() for warning in report.warnings],
        "variant": result.comparison and result.comparison.to_dict(),
        "coverage": report.coverage.to_dict(),
        "exhaustive": [
            {"options": setting, "positions": walk.positions, "obstacle": walk.obstacle}
            for setting, walk in report.walks
        ],
        "mutants": verdicts
        and [{**change_data(v.mutant), "caught_by": v.caught_by} for v in verdicts],
        "suggestions": result.suggestions and result.suggestions.to_dict(),
    }


def _show_finding(screen: Screen, word: Text, found: Finding, saved: Path | None = None) -> None:
    screen.unwrapped(word + plain(found.heading(), "default"))
    screen.diagnostic(found.diagnostic)
    lines = ["", *story, ""] if (story := found.story()) else [""]
    if found.example:
        lines += ["Paste this into the ruleset:", "", *found.example.splitlines(), ""]
    if found.meant:
        lines += [f"If this is as it should be, add the line: {found.meant}", ""]
    if saved:
        lines += [f"To step through it: chimera-rules replay {saved}", ""]
    screen.lines([plain(line) for line in lines])


def _show_comparison(screen: Screen, comparison: Comparison) -> None:
    base = comparison.base
    if not comparison.differences:
        screen.unwrapped(f"It plays just like {base} in {counted(comparison.games, 'game')}.")
        screen.line()
    for found in comparison.differences:
        screen.unwrapped(plain("CHANGED ", "bold") + plain(f"It differs from {base}", "default"))
        screen.diagnostic(found.diagnostic)
        screen.lines([plain(line) for line in (f"  {found.in_brief()}", "")])


def _coverage(report: Report) -> Iterator[str]:
    found = report.coverage.to_dict()
    found["clauses"] = [{"name": f"[{label}]", **n} for label, n in found["clauses"].items()]
    for heading in ("rules", "actions", "steps", "triggers", "scores", "branches", "clauses"):
        if entries := found[heading]:
            played = sum(bool(entry["games"]) for entry in entries)
            shown = sum(bool(entry["examples"]) for entry in entries)
            reached = f"{played} of {len(entries)} reached in play, {shown} in examples"
            yield f"{heading.title()}: {reached}"
            missed = [entry for entry in entries if not entry["games"] and not entry["examples"]]
            yield from _listed("  never reached: ", missed)
    yield from _listed("Never removed a move: ", found["idle_rules"])
    yield from _listed("Never set: ", found["unset_variables"])


def _listed(heading: str, entries: list[dict[str, Any]]) -> Iterator[str]:
    for entry in entries[:_MOST_LISTED]:
        place = f" ({entry['file']}:{entry['line']})" if "file" in entry else ""
        yield f"{heading}{entry['name']}{place}"
    if len(entries) > _MOST_LISTED:
        yield f"{heading}{len(entries) - _MOST_LISTED} more, which --json lists"


def _walks(report: Report) -> Iterator[str]:
    for setting, walk in report.walks:
        tree = f"With {as_flags(setting)}, the tree" if setting else "The tree"
        if walk.obstacle:
            yield f"{tree} is not walked in full: {walk.obstacle}."
        else:
            yield f"{tree} is walked in full: {walk.positions:,} positions."


def _show_verdicts(screen: Screen, verdicts: list[Verdict]) -> None:
    survivors = [verdict.mutant for verdict in verdicts if not verdict.caught_by]
    for mutant in survivors:
        screen.line()
        screen.diagnostic(Diagnostic("mutant", f"Nothing notices if {mutant.change}.", mutant.span))
    caught = len(verdicts) - len(survivors)
    share = f" ({100 * caught // len(verdicts)}%)" if verdicts else ""
    screen.line()
    screen.unwrapped(f"Noticed {caught} of {counted(len(verdicts), 'change')}{share}.")


def _summary(game: str, report: Report) -> str:
    failed = sum(bool(outcome.failure) for outcome in report.examples)
    examples = counted(len(report.examples), "example")
    examples = f"{failed} of {examples} failed" if failed else f"{examples} passed"
    count = len(report.warnings)
    warned = f" There {'is' if count == 1 else 'are'} {counted(count, 'warning')}." * bool(count)
    if report.failure:
        return f"{game}: {examples}, and a game broke the rules.{warned}"
    long = "1 long match was" if report.cut_short == 1 else f"{report.cut_short} long matches were"
    cut = f" {long} played only in part." * bool(report.cut_short)
    played = f"{counted(report.games, 'game')} under {counted(report.settings, 'choice')}"
    hunted = f" Nor did anything in {report.hunted:,} quick games." * (report.hunted > 1)
    return f"{game}: {examples}, and nothing broke in {played} of options.{hunted}{cut}{warned}"
