/* What a pattern's keys come to for each card. */
#include "matcher.h"

V evaluate_key(Game *g, V function, V argument) {
    charge(g, 1);
    descend(g);
    V found = evaluate(g, function, &argument);
    ascend(g);
    return found;
}

/* A list with the key's value for each card of the mask. */
static V read_key(Game *g, V key, V cards) {
    const Key *own = RECORD(Key, key);
    if (own->function == NONE) return own->table;
    V table = filled(g, CARD_COUNT, NONE);
    EACH_CARD(card, cards) items(g, table)[card] = evaluate_key(g, own->function, card);
    return table;
}

static V passing(Game *g, V key, V cards, V otherwise) {
    if (key == NONE) return otherwise;
    V table = read_key(g, key, cards), found = 0;
    EACH_CARD(card, cards)
        if (is_true(op_at(g, table, card))) found = op_bor(g, found, bit(g, card));
    return found;
}

/* The masks of the cards that agree in every key, leaving out those that have none. */
static V groups_of(Game *g, V keys, V cards) {
    V tables = new_list(g, length(keys)), groups = 0;
    Index known = {0};
    EACH(key, keys) items(g, tables)[key_at] = read_key(g, key, cards);
    EACH_CARD(card, cards) {
        V values = 0;
        EACH(table, tables) values = appended(g, values, op_at(g, table, card));
        if (op_in(g, NONE, values)) continue;
        V place = index_add(g, &known, values);
        if (place == length(groups)) groups = collected(g, groups, 0);
        items(g, groups)[place] = op_bor(g, op_at(g, groups, place), bit(g, card));
    }
    return groups;
}

/* For each card, the list of its values. */
static V values_of(Game *g, V key, V cards) {
    if (key == NONE) return 0;
    V table = read_key(g, key, cards), found = filled(g, CARD_COUNT, 0);
    EACH_CARD(card, cards) {
        V value = op_at(g, table, card);
        if (value != NONE)
            items(g, found)[card] =
                RECORD(Key, key)->is_list ? op_distinct(g, value) : slice(table, card, 1);
    }
    return found;
}

static void widen(Reading *reading, V low, V high) {
    reading->lowest = smaller(reading->lowest, low);
    reading->highest = larger(reading->highest, high);
}

static V read_pattern(Game *g, V search, const Pattern *pattern) {
    V pack = g->rules.pack, inner = pattern->kinds, found = filled(g, WORDS(Reading), 0),
      placed = 0;
    Reading *own = RECORD(Reading, found);
    own->loose = own->wild = passing(g, pattern->wild, pack, 0);
    V allowed = own->allowed = passing(g, pattern->allowed, pack, pack);
    own->among = new_list(g, length(pattern->parts));
    EACH(each, pattern->parts) {
        const Part *part = RECORD(Part, each);
        items(g, own->among)[each_at] = passing(g, part->among, allowed, allowed);
        if (part->unit != NONE) inner = appended(g, inner, part->unit);
    }
    EACH(number, inner) {
        const Reading *other = RECORD(Reading, reading_of(g, search, number));
        own->loose = op_bor(g, own->loose, other->loose);
        widen(own, other->lowest, other->highest);
    }
    own->groups = groups_of(g, pattern->alike, allowed);
    EACH(key, pattern->different)
        EACH(group, groups_of(g, LIST(key), allowed)) {
            if (!own->kin) own->kin = filled(g, CARD_COUNT, 0);
            EACH_CARD(card, group)
                items(g, own->kin)[card] = op_bor(g, op_at(g, own->kin, card), group);
        }
    own->heights = values_of(g, pattern->height, allowed);
    own->places = values_of(g, pattern->places, allowed);
    EACH(heights, own->heights)
        EACH(height, heights) widen(own, height, height);
    EACH(places, own->places)
        EACH(place, places) {
            own->first = placed ? smaller(own->first, place) : place;
            own->last = placed++ ? larger(own->last, place) : place;
        }
    widen(own, own->first, larger(own->last, length(pattern->kinds)));
    return found;
}

V reading_of(Game *g, V search, V number) {
    const Pattern *pattern = PATTERN(number);
    V *known = items(g, search) + number, key[5] = {READING, number};
    if (*known) return *known;
    if (!pattern->fixed) {
        charge(g, op_popcount(g, g->rules.pack) * (1 + pattern->keys));
        return *known = read_pattern(g, search, pattern);
    }
    const Memo *memo = recalled(g, key);
    return *known = memo ? memo->value : remember(g, key, read_pattern(g, search, pattern), 0);
}
