/* The search for the matches of a combination. A list of matches is a list of their words. */
#include "matcher.h"

enum { HEIGHT_BITS = 62 };
#define READING_OF(pattern) RECORD(Reading, reading_of(g, search, pattern))

static void add_match(Game *g, V *matches, Match match) {
    *(Match *)grow(g, matches, WORDS(Match)) = match;
}

/* A set that matches in several ways has the highest. */
static V distinct(Game *g, V matches) {
    Index known = {0};
    V found = 0;
    EACH_RECORD(Match, match, matches) {
        V place = index_add(g, &known, match->cards);
        if (place * WORDS(Match) == length(found)) add_match(g, &found, *match);
        else if (compare(g, match->heights, RECORD(Match, found)[place].heights) > 0)
            RECORD(Match, found)[place] = *match;
    }
    return found;
}

static void charge_for_lists(Game *g, V matches) {
    V cards = 0;
    EACH_RECORD(Match, match, matches) cards += op_popcount(g, match->cards);
    charge(g, length(matches) / WORDS(Match) + cards / 2);
}

static V some(Game *g, V search, V number, V cards, V least) {
    const Pattern *pattern = PATTERN(number);
    if (pattern->largest < least || op_popcount(g, cards) < larger(least, pattern->smallest))
        return 0;
    return recall(g, search, MATCHES, number, cards, 0, least > pattern->smallest ? least : 0);
}

static Match of_kind(Game *g, Match match, V place) {
    match.heights = op_concat(g, LIST(place), match.heights);
    return match;
}

static V matches(Game *g, V search, V number, V cards, V unused, V least) {
    const Pattern *pattern = PATTERN(number);
    const Reading *reading = READING_OF(number);
    V found = 0, enough = larger(least, pattern->smallest), passed = 0;
    cards = op_band(g, cards, op_bor(g, reading->allowed, reading->loose));
    charge(g, length(pattern->kinds) + length(reading->groups) / 4);
    EACH(kind, pattern->kinds) {
        V own = some(g, search, kind, cards, least);
        EACH_RECORD(Match, match, own)
            if (!less(g, match->naturals, reading->allowed))
                add_match(g, &found, of_kind(g, *match, kind_at));
    }
    V loose = op_band(g, cards, reading->loose);
    if (pattern->parts)
        EACH(group, reading->groups) {
            V here = op_band(g, cards, group), all = op_bor(g, here, loose);
            if (!here || op_popcount(g, all) < enough) continue;
            V own = recall(g, search, ALIKE, number, all, here, least);
            EACH_RECORD(Match, match, own) add_match(g, &found, *match);
        }
    charge(g, length(found) / WORDS(Match) * (1 + pattern->largest / 64) / 2);
    if (pattern->kinds || loose) found = distinct(g, found);
    if (pattern->test == NONE) return found;
    charge_for_lists(g, found);
    EACH_RECORD(Match, match, found)
        if (is_true(evaluate_key(g, pattern->test, op_cards(g, match->cards))))
            add_match(g, &passed, *match);
    return passed;
}

static V largest_item(Game *g, const Part *part) {
    return part->unit == NONE ? 1 : PATTERN(part->unit)->largest;
}

static V room_for(Game *g, const Part *part, V cards) {
    return (part->least == NONE ? op_popcount(g, cards) : part->most) * largest_item(g, part);
}

/* The matches whose natural cards are all in one group of cards that are alike. */
static V alike(Game *g, V search, V number, V cards, V group, V least) {
    const Pattern *pattern = PATTERN(number);
    const Reading *reading = READING_OF(number);
    V room = 0, partials = filled(g, WORDS(Partial), 0), found = 0;
    EACH(part, pattern->parts) room += room_for(g, RECORD(Part, part), cards);
    V later = room;
    EACH(each, pattern->parts) {
        const Part *part = RECORD(Part, each);
        V own = 0, wild = 0, largest = largest_item(g, part);
        later -= room_for(g, part, cards);
        Need need = {part->least, part->most, larger(largest, 1), least - later};
        if (part->unit == NONE) {
            EACH_CARD(card, op_band(g, group, op_at(g, reading->among, each_at))) {
                V heights = reading->heights ? op_at(g, reading->heights, card) : 0;
                add_match(g, &own, (Match){bit(g, card), bit(g, card), heights, 1, 0});
            }
            EACH_CARD(card, op_band(g, cards, reading->wild))
                add_match(g, &wild, (Match){bit(g, card), 0, 0, 1, 0});
        } else {
            V units = some(g, search, part->unit, cards, least - room + largest);
            EACH_RECORD(Match, match, units)
                if (!less(g, match->naturals, group)) add_match(g, &own, *match);
        }
        charge(g, 2 + (length(own) + length(wild)) / WORDS(Match) + length(pattern->parts) / 8);
        partials = pattern->in_sequence
                       ? sequences(g, own, wild, pattern, reading, need)
                       : extended(g, partials, op_concat(g, own, wild), need, reading->kin);
        if (!partials) return 0;
    }
    EACH_RECORD(Partial, each, partials)
        if (each->naturals && op_popcount(g, each->used) >= least)
            add_match(g, &found,
                      (Match){each->used, each->naturals, each->heights, each->length, number});
    return distinct(g, found);
}

static int by_size_and_mask(Game *g, V keys, V a, V b) {
    V difference = op_popcount(g, a) - op_popcount(g, b);
    return difference ? (int)difference : is_below(g, b, a) - is_below(g, a, b);
}

/* The sets as lists in the order of their ids, and the matches. */
static V offered(Game *g, V search, V number, V cards, V unused, V least) {
    V found = recall(g, search, MATCHES, number, cards, 0, 0), sets = 0;
    charge_for_lists(g, found);
    EACH_RECORD(Match, match, found) sets = appended(g, sets, match->cards);
    sort(g, sets, by_size_and_mask, 0);
    EACH(mask, sets) items(g, sets)[mask_at] = op_cards(g, mask);
    return LIST(sets, found);
}

/* Each match lies in one of these: a pattern, some cards, and how many a match needs. */
static V groups(Game *g, V search, V number, V cards, V unused, V least) {
    const Pattern *pattern = PATTERN(number);
    const Reading *reading = READING_OF(number);
    V found = 0;
    EACH(kind, pattern->kinds)
        found = op_concat(g, found, recall(g, search, GROUPS, kind, 0, 0, 0));
    if (!pattern->kinds)
        EACH(group, reading->groups)
            found = collected(g, found,
                              LIST(number, op_bor(g, group, reading->loose), pattern->smallest));
    charge(g, length(found) / 4);
    return found;
}

static V covered(Game *g, V search, V number, V cards, V unused, V least) {
    V found = some(g, search, number, cards, 0), mask = 0;
    EACH_RECORD(Match, match, found) mask = op_bor(g, mask, match->cards);
    return mask;
}

/* It has no cards if there is none. The last kind that has a match is the highest. */
static Match highest(Game *g, V search, V number, V cards, V least) {
    const Pattern *pattern = PATTERN(number);
    Match best = {0};
    if (!pattern->kinds || pattern->test != NONE || pattern->allowed != NONE) {
        V found = some(g, search, number, cards, least);
        EACH_RECORD(Match, match, found)
            if (!best.cards || compare(g, match->heights, best.heights) > 0) best = *match;
        return best;
    }
    charge(g, length(pattern->kinds));
    for (V place = length(pattern->kinds); place--;)
        if ((best = highest(g, search, op_at(g, pattern->kinds, place), cards, least)).cards)
            return of_kind(g, best, place);
    return best;
}

/* The heights as the digits of one number, for as many as there is room for. */
V height_of(Game *g, V heights, V reading) {
    V lowest = RECORD(Reading, reading)->lowest, height = 1;
    U spread = (U)RECORD(Reading, reading)->highest - (U)lowest + 1;
    V bits = smaller(64 - __builtin_clzll(spread), HEIGHT_BITS), place = HEIGHT_BITS;
    U most = ((U)1 << bits) - 1;
    EACH(each, op_head(g, heights, HEIGHT_BITS / bits)) {
        U digit = (U)each - (U)lowest + 1;
        height += (V)((digit < most ? digit : most) << (place -= bits));
    }
    return height;
}

/* The pattern of the best match, and its height. */
static V best(Game *g, V search, V number, V cards, V unused, V least) {
    const Pattern *pattern = PATTERN(number);
    for (V size = smaller(op_popcount(g, cards), pattern->largest); size >= pattern->smallest;
         size--) {
        Match found = highest(g, search, number, cards, size);
        if (found.cards)
            return LIST(found.pattern, height_of(g, found.heights, reading_of(g, search, number)));
    }
    return LIST(NONE, 0);
}

/* What is remembered is charged as if it were not. */
V recall(Game *g, V search, Asking question, V pattern, V cards, V group, V least) {
    static Asked *const answers[] = {
        [MATCHES] = matches, [ALIKE] = alike,     [OFFERED] = offered,
        [GROUPS] = groups,   [COVERED] = covered, [BEST] = best,
    };
    V key[5] = {question, pattern, cards, group, least}, before = S[WORK];
    int kept = PATTERN(pattern)->fixed && !IS_WIDE(cards);
    const Memo *memo = kept ? recalled(g, key) : NULL;
    charge(g, memo ? memo->work : 2);
    if (memo) return memo->value;
    V found = answers[question](g, search, pattern, cards, group, least);
    return kept ? remember(g, key, found, before - S[WORK]) : found;
}
