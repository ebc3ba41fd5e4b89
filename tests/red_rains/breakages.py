"""For each of the 52 steps, a change to the rules text that breaks it.

Each change acts only while the variable `broken` holds its step's number, so that one
compilation serves for all of them.
"""


def value(file, old, wrong, within="{}"):
    """The expression `old`, found in the text `within`, becomes `wrong`."""
    return file, within.format(old), within.format(f"(({wrong}) if broken = STEP else ({old}))")


def statement(file, old, wrong=None, within="{}"):
    """The statement is left out, or `wrong` follows it."""
    tail = f"if broken != STEP: {old}" if wrong is None else f"{old}\n  if broken = STEP: {wrong}"
    return file, within.format(old), within.format(tail)


BREAKAGES = {
    1: value("turns", "not just_handed_over", "no"),
    2: value("reactions", "not reacted[seat]", "yes"),
    3: value("units", "targets(source, cards)", "units_near(facing)", "let allowed = {}"),
    4: statement("turns", "raise_rage(1)"),
    5: statement("units", "move card to place_for(zone) face up", "move card to zone at 1 face up"),
    6: statement(
        "units",
        "else: move card to destination",
        "move last of battlefield[0] to battlefield[0] at 2",
    ),
    7: value("attacks", "count of able", "1"),
    8: value("attacks", "enemies of seat", "reverse of enemies of seat", "in {} where unit.def"),
    9: value("attacks", "count of attackers = 1", "yes"),
    10: value("attacks", "all_units", "enemies of facing"),
    11: value("attacks", "able_attackers(seat)", "all of battlefield[seat]", "one from {}"),
    12: value("attacks", "enemies of lane of victim", "enemies of lane of attacker"),
    13: value("attacks", "roll >= 9", "roll > 9"),
    14: value("damage", "exit in [destroyed, discarded]", "exit = destroyed"),
    15: value("chimera_turn", "enemies of foe", "reverse of enemies of foe", "{} where unit is an"),
    16: statement("chimera_turn", "roll_rage(1)"),
    17: value(
        "chimera_turn", "enemies of foe", "reverse of enemies of foe", "{} where can_attack(unit)"
    ),
    18: statement("chimera_turn", "add 1 to passes"),
    19: value(
        "chimera_turn", "first of face_down_in(foe)", "last of face_down_in(foe)", "{}\n  when"
    ),
    20: value("units", "card.dots", "card.dots - 1", "card.status = {}"),
    21: value("units", "opponent of card", "facing", "entering_play(card, {})"),
    22: value("chimera_turn", "leftmost of open", "last of open"),
    23: value("chimera_turn", "rightmost of open", "last of battlefield[foe]"),
    24: value(
        "chimera_turn",
        "phoenixborn of foe",
        "first of battlefield[foe]",
        "answer {}\n  let victim",
    ),
    25: statement("battles", "exhausting(attacker)"),
    26: value("battles", "unit is not an Aspect", "yes"),
    27: value("chimera_rage", "showing(basic, rage)", "all of rage", "{}\n    die.face = power"),
    28: statement("chimera_rage", "settle_rage", within="to powers\n    {}"),
    29: value(
        "chimera_rage", "red_rains >= ultimate_value", "red_rains > ultimate_value", "if {}:"
    ),
    30: value("chimera_rage", "smaller(ultimate_value, red_rains)", "red_rains"),
    31: statement("chimera_rage", "discard(card)", within="      {}"),
    32: value("chimera_rage", "players_in_order", "[facing]"),
    33: value("chimera_rage", "phase + 1", "3"),
    34: value("chimera_rage", "chimera_exhaustion", "chimera_card.exhaustion", "ultimate_at + {}"),
    35: statement("round", "heal(unit, unit.recover)"),
    36: value("round", "chimera_exhaustion", "1"),
    37: statement("round", "move dice to spent_dice[s]"),
    38: value("round", "survivors", "1", "place_red_rains({})"),
    39: value("round", "card is an Aspect", "card is an Aspect and card is up"),
    40: value("round", "unit.status < unit.dots", "unit.status != unit.dots"),
    41: value("turns", "first_player = chimera", "no"),
    42: statement("round", "pointed_at = partner of first_player"),
    43: value("abilities", "resolving_player", "0", "decider of seat = {} if"),
    44: value("chimera_piles", "fatigued", "no", "restock\n    if {}:"),
    45: value("chimera_piles", "random of hand[chimera]", "first of hand[chimera]"),
    46: value(
        "attacks", "first of free_blockers(seat, attacker)", "last of free_blockers(seat, attacker)"
    ),
    47: value("attacks", "not attacker.stalk", "yes"),
    49: value("round", "unit is an Aspect", "yes", "{}\n  when survivors"),
    50: value("table", "battlefield[lane] + enemies of lane", "all_units"),
    51: value("cards", "seat = law.owner", "yes"),
    52: statement("chimera_piles", "move aspects to draw_pile[chimera]"),
}

# A card's types are fixed before the game starts, so this one takes a compilation of its own.
TYPES_STEP = 48
TYPES_BREAKAGE = "cards", "type Aspect: Ally, Conjuration", "type Aspect: Unit"
