"""Draws the table: what everyone shares, the seats, and last the viewer's own cards."""

from __future__ import annotations

from rich.text import Text

from chimera_rules.cli.output import plain
from chimera_rules.cli.terminal import cards
from chimera_rules.cli.terminal.paint import Lines, Painter, across, flush_right, widest
from chimera_rules.cli.terminal.scene import Scene, Zone
from chimera_rules.diagnostics import listing

# A seat's zone of up to this many playing cards may go in the grid of seats.
_MOST_IN_A_CELL = 4
_HEADING = "cyan"


def table(scene: Scene, paint: Painter) -> Lines:
    facts = (_pair(fact["label"], paint(fact["text"])) for fact in scene.facts_of(None))
    top = [Text("─" * paint.width, "dim"), *paint.flow(facts)]
    top += [line for fault in scene.view.get("faults", ()) for line in paint.fault(fault)]
    for in_a_cell in () if paint.wordy else (_MOST_IN_A_CELL, 0):
        if compact := _compact(scene, paint, in_a_cell):
            return top + compact
    return top + _in_blocks(scene, paint)


def fitted(scene: Scene, paint: Painter, familiar: set[str], rows: int) -> Lines:
    """If the table is too tall, it is drawn without the text of the familiar cards."""
    whole = table(scene, paint)
    if len(whole) <= rows:
        return whole
    shorter = table(scene.knowing(familiar), paint)
    note = paint.wrap(plain("Type 'look' to read every card, or 'look NAME' for one.", "dim"))
    return min(whole, shorter + note, key=len)


def _pair(label: str, value: Text | str) -> Text:
    return Text.assemble(plain(f"{label}:", _HEADING), " ", value)


def _score(scene: Scene, seat: int) -> int | None:
    view = scene.view
    side = view["seats"][seat]["side"]
    scored = view["score_lines"] and side is not None
    return view["scores"][seat] if scored and seat < len(view["scores"]) else None


def _figures(scene: Scene, seat: int, paint: Painter) -> dict[str, Text]:
    score = _score(scene, seat)
    found = {} if score is None else {"Score": plain(score)}
    for fact in scene.facts_of(seat):
        found[_unused(fact["label"], found)] = paint(fact["text"])
    return found


def _unused(label: str, taken: dict[str, Text]) -> str:
    """A fact and a zone may have the same label."""
    while label in taken:
        label += " "
    return label


def _compact(scene: Scene, paint: Painter, in_a_cell: int) -> Lines | None:
    """The seats as a grid, with their larger zones beneath. None if the grid is too wide."""
    rows = [_figures(scene, seat, paint) for seat in scene.seats]
    headings = {label: Text() for row in rows for label in row}
    larger: list[Zone] = []
    for label in dict.fromkeys(zone.label for zone in scene.zones.values()):
        zones = [z for z in scene.zones.values() if z.label == label and z.seat is not None]
        heading = _unused(label, headings)
        for zone in (zone for zone in zones if zone.cards):
            assert zone.seat is not None
            cell = _cell(zone, scene, paint, in_a_cell)
            larger += [] if cell else [zone]
            rows[zone.seat][heading] = headings[heading] = cell or plain(len(zone.cards))
    lines = _grid([_seat(scene, seat) for seat in scene.seats], list(headings), rows, paint.width)
    if widest(lines) > paint.width:
        return None
    own = [zone for zone in larger if zone.seat == scene.viewer and not zone.columns]
    lines += _zones([zone for zone in larger if zone not in own], scene, paint, owners=True)
    return lines + _shared(scene, paint) + _zones(own, scene, paint, owners=True)


def _grid(names: Lines, headings: list[str], rows: list[dict[str, Text]], width: int) -> Lines:
    """The headings take two lines if one is too wide."""
    for depth in (1, 2):
        columns = [[*[Text()] * depth, *names]]
        for heading in headings:
            top = _halves(heading) if depth == 2 else [heading.strip()]
            cells = (row.get(heading, Text()) for row in rows)
            columns.append(flush_right([*(plain(part, _HEADING) for part in top), *cells]))
        lines = across(columns)
        if widest(lines) <= width:
            break
    return lines


def _halves(heading: str) -> list[str]:
    words = heading.split()
    splits = ([" ".join(words[:n]), " ".join(words[n:])] for n in range(len(words) + 1))
    return min(splits, key=lambda halves: max(map(len, halves)))


def _cell(zone: Zone, scene: Scene, paint: Painter, most: int) -> Text | None:
    if few := cards.brief(zone, paint):
        return few
    # The cards that a player holds keep a line of their own, however few they are.
    held = zone.seat == scene.viewer and zone is _held(scene, zone.seat)
    plain_cards = not any(card["attached"] or card.get("die") for card in zone.cards)
    if len(zone.cards) <= most and plain_cards and not (held or zone.columns):
        return cards.in_a_cell(zone.cards, paint)
    return None


def _held(scene: Scene, seat: int | None) -> Zone | None:
    own = (zone for zone in scene.zones.values() if zone.seat == seat)
    return next((zone for zone in own if zone.seen or not zone.cards), None)


def _seat(scene: Scene, seat: int) -> Text:
    seats, viewer = scene.view["seats"], scene.viewer
    decider, side, caption = seats[seat]["decider"], seats[seat]["side"], scene.caption(seat)
    if decider not in (seat, None):
        caption += " (you play)" if decider == viewer else f" ({scene.name(decider)} plays)"
    elif viewer not in (seat, None) and side is not None and side == seats[viewer]["side"]:
        caption += " (partner)"
    turn = seat == scene.view["seat"]
    return plain(f"{'>' if turn else ' '} {caption}", "bold" if turn else "")


def _in_blocks(scene: Scene, paint: Painter) -> Lines:
    def block(seat: int) -> Lines:
        figures = [_pair(k.strip(), v) for k, v in _figures(scene, seat, paint).items()]
        zones = scene.zones_of(seat)
        figures += _in_brief(zones, paint)
        title = plain(f" {scene.caption(seat)} ", "reverse")
        rest = [zone for zone in zones if not cards.brief(zone, paint)]
        lines = paint.flow(figures, head=Text.assemble(title, " ")) or [title] * bool(rest)
        return lines + _zones(rest, scene, paint, owners=False)

    others = [line for seat in scene.seats if seat != scene.viewer for line in block(seat)]
    own = [] if scene.viewer is None else block(scene.viewer)
    return _shared(scene, paint) + others + own


def _in_brief(zones: list[Zone], paint: Painter) -> Lines:
    return [
        _pair(zone.label, few if zone.seen and not zone.stacked else cards.size(zone))
        for zone in zones
        if (few := cards.brief(zone, paint))
    ]


def _shared(scene: Scene, paint: Painter) -> Lines:
    zones = scene.zones_of(None)
    rest = [zone for zone in zones if not cards.brief(zone, paint)]
    return paint.flow(_in_brief(zones, paint)) + _zones(rest, scene, paint, owners=False)


def _zones(zones: list[Zone], scene: Scene, paint: Painter, *, owners: bool) -> Lines:
    def heading(zone: Zone) -> Text:
        words = scene.place(zone.key) if owners else zone.label
        return _pair(words[0].upper() + words[1:], "")

    lines = paint.abreast([heading(z), *cards.in_columns(z, paint)] for z in zones if z.columns)
    for zone in zones:
        lines += [] if zone.columns else cards.spread(zone, heading(zone), paint, scene.familiar)
    return lines


def scores(scene: Scene, paint: Painter) -> Lines:
    """Each score line's points so far, with a column for each side."""
    sides: dict[int, list[int]] = {}
    for seat in scene.seats:
        if _score(scene, seat) is not None:
            sides.setdefault(scene.view["seats"][seat]["side"], []).append(seat)
    if not sides:
        return []
    lines = scene.view["score_lines"]
    labels = [Text(), *(plain(line["label"], _HEADING) for line in lines), plain("Total", "bold")]
    columns = []
    for side, members in sides.items():
        pooled = [seat for seat in scene.seats if scene.view["seats"][seat]["side"] == side]
        points = [sum(line["points"][seat] or 0 for seat in pooled) for line in lines]
        name = plain(" & ".join(map(scene.caption, members)), _HEADING)
        total = plain(_score(scene, members[0]), "bold")
        columns.append(flush_right([name, *map(plain, points), total]))
    shelves: list[list[Lines]] = [[labels]]
    for column in columns:
        if len(shelves[-1]) > 1 and widest(across([*shelves[-1], column], 3)) > paint.width:
            shelves.append([labels])
        shelves[-1].append(column)
    return [line for shelf in shelves for line in across(shelf, 3)]


def result(scene: Scene) -> Text:
    winners = scene.view["winners"]
    seats = scene.view["seats"]
    if len(winners) == len(scene.view["scores"]) and len({seats[s]["side"] for s in winners}) > 1:
        return plain("Game over. It is a tie.", "bold")
    if not winners:
        return plain(
            f"Game over. {'No player wins' if scene.viewer is None else 'You lose'}.", "bold"
        )
    names = listing(map(scene.caption, winners), "and")
    return plain(f"Game over. {names} {'win' if len(winners) > 1 else 'wins'}.", "bold")


def looked_at(words: str, scene: Scene, paint: Painter) -> Lines:
    """The zones with these words in their names, in full, or else the cards."""
    wanted = words.casefold().replace("_", " ")
    lines: Lines = []
    for zone in scene.zones.values():
        place = scene.place(zone.key)
        if wanted in place.casefold() and zone.seen:
            lines += _zones([zone], scene, paint, owners=zone.seat is not None)
        elif wanted in place.casefold() and zone.seat is None:
            unseen = f"{cards.size(zone)}, face down" if zone.cards else "empty"
            lines.append(_pair(zone.label, unseen))
    found = {
        str(card): card
        for zone in scene.view["zones"].values()
        for card in zone
        if card["name"] and wanted in f"{card['label']} {card['name']}".casefold()
    }
    return lines or [line for card in found.values() for line in cards.described(card, paint)]
