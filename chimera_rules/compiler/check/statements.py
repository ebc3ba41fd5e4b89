"""Checks statements."""

from __future__ import annotations

from attrs import evolve

from chimera_rules.compiler import tree as t
from chimera_rules.compiler import types
from chimera_rules.compiler.check.coercion import coerce, named_type, one_or_many, open_type
from chimera_rules.compiler.check.context import Context, Located
from chimera_rules.compiler.check.expressions import (
    EVERYONE,
    arguments,
    audience,
    binary,
    expect,
    expression,
    gone_through,
    negation,
    sequence,
    spoken,
)
from chimera_rules.compiler.check.holders import destination
from chimera_rules.compiler.check.scope import BROKEN, YES, Scope
from chimera_rules.compiler.types import (
    BOOL,
    CARD,
    CARDS,
    NUMBER,
    NUMBERS,
    SEAT,
    TEXT,
    UNKNOWN,
    ZONE,
)
from chimera_rules.diagnostics import closest
from chimera_rules.limits import LARGEST
from chimera_rules.syntax import nodes as n

_PURE = (n.Tagged, n.Let, n.When, n.If, n.For, n.Repeat, n.RepeatUntil, n.Assign, n.Answer, n.Halt)
_BARE_WORDS = ("stop", "cancel", "tally")


def block(nodes: n.Block, scope: Scope) -> t.Block:
    scope = scope.child()
    out: list[t.Statement] = []
    for node in nodes:
        statement(node, scope, out)
    return tuple(out)


def statement(node: n.Statement, scope: Scope, out: list[t.Statement]) -> None:
    span = node.span
    if scope.pure and not isinstance(node, _PURE):
        _changes_the_game(node, scope)
        scope = evolve(scope, pure=False, chance=True)
    match node:
        case n.Tagged():
            if not scope.pure:
                out.append(t.Mark(span, "clause", "", node.clauses))
            outer, scope.clauses = scope.clauses, node.clauses
            statement(node.statement, scope, out)
            scope.clauses = outer
        case n.Let():
            _let(node, scope, out)
        case n.Typing():
            out.append(_typing(node, scope))
        case n.Choose():
            out.append(_choose(node, scope))
        case n.When():
            condition = negation(expect(node.condition, BOOL, scope), span)
            out.append(t.If(span, condition, (_leave(node, scope),)))
            if not scope.pure:
                out.append(t.Mark(span, "branch", "when"))
        case n.If():
            out += _if(node, scope)
        case n.For():
            out.append(_for(node, scope))
        case n.Repeat():
            out.append(_repeat(node, scope))
        case n.RepeatUntil():
            condition = expect(node.condition, BOOL, scope.still())
            out.append(t.Until(span, condition, block(node.body, scope)))
        case n.Perform():
            _perform(node.step, scope, out)
        case n.Assign():
            _assign(node, scope, out)
        case n.Answer():
            value = _value(node.value, scope, out)
            if scope.answers is None:
                scope.fail("misplaced", "Only a definition or a plain step can answer.", span)
            else:
                scope.answers.append((value, node.value.span))
            out.append(t.Return(span, (value,)))
        case n.Halt():
            out.append(_halt(node, scope))
        case _:
            out += _command(node, scope)


def _changes_the_game(node: n.Statement, scope: Scope) -> None:
    title = "A definition or modifier only works out a value; it cannot change the game."
    scope.fail("misplaced", title, node.span, "Put this in a step.")


def _command(node: n.Statement, scope: Scope) -> list[t.Statement]:
    span, context = node.span, scope.context
    match node:
        case n.Move():
            count = expect(node.count, NUMBER, scope) if node.count else None
            cards = expect(node.cards, ZONE, scope) if count else _cards(node.cards, scope)
            position = expect(node.position, NUMBER, scope) if node.position else None
            context.game.turns_cards |= node.face_up
            zone = destination(expression(node.zone, scope), node.zone.span, scope)
            return [t.Move(span, count, cards, zone, position, node.face_up)]
        case n.Shuffle():
            return [t.Shuffle(span, expect(node.zone, ZONE, scope))]
        case n.Turn():
            context.game.turns_cards = True
            return [t.Turn(span, _cards(node.cards, scope), node.up)]
        case n.Say():
            shown = _cards(node.cards, scope) if node.cards else None
            seats = audience(node.audience, scope.still()) if node.audience else EVERYONE
            return [t.Say(span, shown, seats, _sentence(node.text, scope), scope.clauses)]
        case n.SumUp():
            return [t.Say(span, None, EVERYONE, _sentence(node.title, scope), (), sums_up=True)]
        case n.Tell():
            return [_tell(node, scope)]
        case n.Ask():
            return [_ask(node, scope)]
        case n.Tally():
            return [t.Tally(span, _score_lines(node.lines, context))]
        case n.Award():
            seat, points = expect(node.seat, SEAT, scope), expect(node.points, NUMBER, scope)
            reason = expression(node.reason, scope) if node.reason else None
            lines = _score_lines((node.line,), context)
            return [t.Award(span, line, seat, points, reason) for line in lines]
    assert isinstance(node, n.Reset)
    return _reset(node, scope)


def _tell(node: n.Tell, scope: Scope) -> t.Statement:
    span, inner = node.span, scope.still()
    cards, seats = expect(node.cards, CARDS, scope), audience(node.audience, inner)
    card, pack = inner.declare(node.item, CARD), t.Op("all_cards", (), CARDS, span)
    meant = t.Query("each", card, pack, expect(node.condition, BOOL, inner), None, CARDS, span)
    return t.Tell(span, cards, meant, seats, _sentence(node.text, scope), scope.clauses)


def _ask(node: n.Ask, scope: Scope) -> t.Statement:
    named, last = (_offered(names, scope.context) for names in (node.actions, node.until or ()))
    again = tuple(action for action in named if last and action not in last)
    seat, actions = expect(node.seat, SEAT, scope), tuple(dict.fromkeys((*named, *last)))
    return t.Ask(node.span, seat, actions, again, _sentence(node.prompt, scope), node.under)


def _repeat(node: n.Repeat, scope: Scope) -> t.Statement:
    times = expect(node.times, NUMBER, scope)
    match body := block(node.body, scope):
        case (t.Ask() as ask,):
            body = (evolve(ask, counted=True),)
    return t.Repeat(node.span, times, body)


def _offered(names: tuple[n.Name, ...], context: Context) -> list[t.Action]:
    """The actions named, and then those that are on offer as well as them."""
    found = list(dict.fromkeys(filter(None, map(context.action, names))))
    for action in found:
        found += [rival for rival in action.rivals if rival not in found]
    return found


def _score_lines(wanted: tuple[n.Name, ...] | None, context: Context) -> tuple[t.Formula, ...]:
    if wanted is None:
        return tuple(line for declared, line in context.scores.items() if declared.value)
    lines = []
    for name in wanted:
        if isinstance(found := context.resolve("score", name), n.Formula):
            lines.append(context.scores[found])
        else:
            known = context.linked.names("score", name.span.source)
            advice = f"Declare it: score {name.word} per seat"
            hint = None if closest(name.word, known) else advice
            context.unknown("score", name, f"There is no score '{name.word}'.", (), hint)
    return tuple(lines)


def _cards(node: n.Expr, scope: Scope) -> t.Expr:
    return one_or_many(expression(node, scope), CARD, node.span, scope)


def _sentence(node: n.Text | None, scope: Scope) -> t.Sentence | None:
    return t.Sentence(node.pieces, spoken(node, scope)) if node else None


def _step_call(node: n.Expr) -> tuple[n.Name, tuple[n.Expr, ...]] | None:
    if isinstance(node, n.Call):
        return node.name, node.arguments
    return (node, ()) if isinstance(node, n.Name) else None


def _perform(node: n.Expr, scope: Scope, out: list[t.Statement]) -> tuple[t.Local, ...] | None:
    """Runs a step, and gives the locals that hold its answer."""
    call = _step_call(node)
    if call is None:
        scope.fail("syntax", "This names a value but does nothing with it.", node.span)
        return None
    args, declared = arguments(call[1], scope), _step(call[0], scope)
    made = scope.context.steps.call(declared, args, node.span) if declared else None
    if made is None:
        return None
    assert isinstance(made.data, t.Routine)
    results = tuple(t.Local("answer", type_) for type_ in made.data.results or ())
    out.append(t.Perform(node.span, results, made.data, made.args))
    return results


def _step(name: n.Name, scope: Scope) -> n.Routine | None:
    context, declared = scope.context, scope.context.resolve("step", name)
    if not isinstance(declared, n.Routine):
        if context.linked.find("action", name):
            hint = f"Write 'ask seat to {name.word}'."
            scope.fail("misplaced", f"'{name.word}' is an action, not a step.", name.span, hint)
        else:
            context.unknown("step", name, f"There is no step '{name.word}'.", _BARE_WORDS)
    elif declared.hook and declared.hook.parameters:
        title = f"'{name.word}' runs {declared.hook.timing} '{declared.hook.target.word}' only."
        scope.fail("misplaced", title, name.span)
    else:
        return declared
    return None


def _value(node: n.Expr, scope: Scope, out: list[t.Statement]) -> t.Expr:
    """An expression, or the answer of a step."""
    call, linked = _step_call(node), scope.context.linked
    if call is None or scope.pure or not linked.find("step", call[0]):
        return expression(node, scope)
    name = call[0]
    if name.word in scope.names or linked.find("value", name) or scope.context.literal(name):
        return expression(node, scope)
    results = _perform(node, scope, out)
    if results == ():
        return scope.fail(
            "type", f"The step '{name.word}' does not answer with a value.", node.span
        )
    return results[0] if results else BROKEN


def let_value(node: n.Let, value: t.Expr, scope: Scope) -> tuple[t.Expr, types.Type]:
    if node.type is None:
        return value, value.type.widened
    declared = named_type(node.type, scope)
    return coerce(value, declared, node.value.span, scope), declared


def _let(node: n.Let, scope: Scope, out: list[t.Statement]) -> None:
    value, type_ = let_value(node, _value(node.value, scope, out), scope)
    local = scope.declare(node.name, type_)
    scope.assignable |= {local}
    out.append(t.Set(node.span, local, value, first=True))


def _typing(node: n.Typing, scope: Scope) -> t.Statement:
    """To all but a person, it is a choice from nothing, which can only be declined."""
    seat, prompt = expect(node.seat, SEAT, scope), _sentence(node.prompt, scope)
    result = scope.declare(node.name, TEXT.maybe)
    scope.assignable |= {result}
    return t.Choose(node.span, result, seat, t.Const((), NUMBERS), True, None, None, prompt, True)


def _choose(node: n.Choose, scope: Scope) -> t.Statement:
    seat, source = expect(node.seat, SEAT, scope), sequence(node.source, scope)
    prompt, amount, item = _sentence(node.prompt, scope), node.amount, source.type.element
    if item.kind == "text":
        hint = "Declare an enum for the choices, and choose from that."
        scope.fail("type", "A player cannot choose from sentences.", node.source.span, hint)
    elif item.kind in ("none", "nothing") or item.optional:
        scope.fail("type", f"A player cannot choose from {source.type}.", node.source.span)
    size = None if amount.single else bounds(amount, scope)
    result = scope.declare(node.name, item.maybe if amount.single else source.type)
    scope.assignable |= {result}
    such_that = expect(node.such_that, BOOL, scope.still()) if node.such_that else None
    if node.such_that and amount.single:
        hint = "Narrow the list instead: chooses one from each c in ... where ..."
        scope.fail("misplaced", "'such that' is for choosing several.", node.such_that.span, hint)
    return t.Choose(node.span, result, seat, source, amount.optional, size, such_that, prompt)


def bounds(amount: n.Amount, scope: Scope) -> tuple[t.Expr, t.Expr]:
    if amount.least is None or amount.most is None:
        return t.Const(0, NUMBER), t.Const(LARGEST, NUMBER)
    least = expect(amount.least, NUMBER, scope.still())
    return least, least if amount.most is amount.least else expect(amount.most, NUMBER, scope)


def _if(node: n.If, scope: Scope) -> t.Block:
    def arm(body: n.Block) -> t.Block:
        marked = body and not scope.pure
        return ((t.Mark(body[0].span, "branch", "if"),) if marked else ()) + block(body, scope)

    if len(node.branches) > scope.context.limits.nesting:
        raise scope.context.limits.exceeded("nesting", node.branches[-1][0].span)
    arms = [(test.span, expect(test, BOOL, scope), arm(body)) for test, body in node.branches]
    chain = arm(node.otherwise)
    for span, condition, body in reversed(arms):
        chain = (t.If(span, condition, body, chain),)
    return chain


def _element(source: t.Expr) -> types.Type:
    return UNKNOWN if source.type.element is types.NOTHING else source.type.element


def narrowed(source: t.Expr, item: n.Name, where: n.Expr | None, scope: Scope) -> t.Expr:
    if where is None:
        return source
    test = scope.still()
    candidate = test.declare(item, _element(source))
    condition = expect(where, BOOL, test)
    return t.Query("each", candidate, source, condition, None, source.type, where.span)


def _for(node: n.For, scope: Scope) -> t.Statement:
    source = narrowed(gone_through(node.source, scope), node.item, node.where, scope)
    inner = scope.child()
    item = inner.declare(node.item, _element(source))
    return t.For(node.source.span, item, source, block(node.body, inner))


def _leave(node: n.Statement, scope: Scope) -> t.Statement:
    if scope.answers is not None and scope.leave:
        scope.answers.append((scope.leave[0], node.span))
    return t.Return(node.span, scope.leave)


def _halt(node: n.Halt, scope: Scope) -> t.Statement:
    if node.word == "stop":
        return _leave(node, scope)
    if node.word == "end":
        if scope.pure:
            _changes_the_game(node, scope)
        return t.EndGame(node.span)
    if not scope.cancellable:
        scope.fail("misplaced", "Only a trigger before an event can cancel it.", node.span)
    return t.Return(node.span, (YES, *scope.leave[1:]))


def _variable(target: t.Expr) -> tuple[t.Variable, t.Expr | None] | None:
    """The variable that an expression reads, and for which seat or card."""
    match target:
        case t.Op(op="if", args=(_, _, t.Op(op="var", args=(t.Op(op="present") as card,)) as read)):
            assert isinstance(read.data, t.Variable)
            return read.data, evolve(card, op="certain")
        case t.Op(op="var", data=t.Variable() as variable):
            return variable, target.args[0] if target.args else None
    return None


def _assign(node: n.Assign, scope: Scope, out: list[t.Statement]) -> None:
    span = node.span
    value = _value(node.value, scope, out)
    target = expression(node.target, scope.still())
    if isinstance(target, t.Local) and target in scope.assignable and target.type.blank:
        title = f"'{target.name}' starts as {target.type}, which does not say what it can hold."
        scope.fail("type", title, node.target.span, _state_its_type(target, value.type, scope))
        target.type = UNKNOWN
    if node.operator and UNKNOWN not in (target.type, value.type):
        if target.type.item and value.type.scalar:
            value = coerce(value, target.type.item, node.value.span, scope)
            value = t.Op("list", (value,), target.type, span)
        if target.type.kind != "zone":
            operands: list[Located] = [(target, node.target.span), (value, node.value.span)]
            value = binary(node.operator, operands[0], operands[1], span, scope)
    if isinstance(target, t.Local) and target in scope.assignable:
        target.assigned = True
        out.append(t.Set(span, target, coerce(value, target.type, node.value.span, scope)))
    elif found := _variable(target):
        if scope.pure:
            _changes_the_game(node, scope)
        out.append(t.Store(span, *found, coerce(value, found[0].type, node.value.span, scope)))
    elif target.type is not UNKNOWN:
        hint = "Only a 'var', or a name made with 'let', can be given a new value."
        if target.type.kind == "zone":
            hint = "Cards get into a zone with 'move'."
        scope.fail(
            "misplaced", f"'{node.target.span.text}' cannot be changed.", node.target.span, hint
        )


def _state_its_type(target: t.Local, given: types.Type, scope: Scope) -> str:
    item = given.item or (CARD if target.type.item and given.kind == "zone" else given)
    if item.kind == "text":
        return "Let it start as a sentence."
    item = CARD if item.blank or item is UNKNOWN else item.widened
    wanted = f"list of {item.certain}" if target.type.item else open_type(item)
    if target in scope.leave:
        return f"Where it is declared, state its type: '{wanted}'."
    start = "[]" if target.type.item else "no" if item.kind == "bool" else "none"
    return f"State its type, as in 'let {target.name}: {wanted} = {start}'."


def _reset(node: n.Reset, scope: Scope) -> list[t.Statement]:
    context, span = scope.context, node.span
    if isinstance(node.target, n.Name) and node.target.word not in scope.names:
        declared = context.resolve("value", node.target)
        holder = context.holders.get(declared) if declared else None
        if isinstance(holder, t.Variable):
            return [t.Reset(span, (holder,), None)]
    target = expression(node.target, scope)
    if found := _variable(target):
        return [t.Reset(span, (found[0],), found[1])]
    if target.type.kind not in ("card", "unknown"):
        scope.fail("type", "Only a variable or a card can be reset.", node.target.span)
        return []
    carried = tuple(
        x for x in context.game.variables if x.per == "card" and x is not context.game.naming
    )
    return [t.Reset(span, carried, coerce(target, CARD, node.target.span, scope))]
