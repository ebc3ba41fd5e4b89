/* The operations on combinations. */
#include "matcher.h"

static V new_search(Game *g) { return filled(g, length(g->rules.patterns), 0); }

static V answer(Game *g, Asking question, V pattern, V cards, V least) {
    return recall(g, new_search(g), question, pattern, cards, 0, least);
}

V op_matches(Game *g, V pattern, V mask) {
    return op_at(g, answer(g, OFFERED, pattern, mask, 0), 0);
}

V op_offered_matches(Game *g, V pattern, V mask) {
    V search = new_search(g), found = recall(g, search, OFFERED, pattern, mask, 0, 0);
    memset(&g->at_hand, 0, sizeof g->at_hand);
    g->at_hand.pattern = pattern;
    g->at_hand.matches = op_at(g, found, 1);
    g->at_hand.reading = reading_of(g, search, pattern);
    S[AT_HAND] = 1;
    return op_at(g, found, 0);
}

static const Match *match_at_hand(Game *g, V pattern, V mask) {
    if (pattern != g->at_hand.pattern) return NULL;
    if (!g->at_hand.whole.keys)
        EACH_RECORD(Match, match, g->at_hand.matches) index_add(g, &g->at_hand.whole, match->cards);
    V place = index_find(g, &g->at_hand.whole, mask);
    return place < 0 ? NULL : RECORD(Match, g->at_hand.matches) + place;
}

static V best_of(Game *g, V pattern, V mask) {
    if (S[AT_HAND] == NONE) return answer(g, BEST, pattern, mask, 0);
    V key = LIST(pattern, mask), place = index_find(g, &g->at_hand.asked, key),
      offered = g->at_hand.matches;
    if (place >= 0) return op_at(g, g->at_hand.answers, place);
    const Match *match = match_at_hand(g, pattern, mask);
    charge(g, match ? 2 : 0);
    V found = match ? LIST(match->pattern, height_of(g, match->heights, g->at_hand.reading))
                    : answer(g, BEST, pattern, mask, 0);
    /* The pattern's own test may have put others at hand, or asked the same. */
    if (offered == g->at_hand.matches &&
        index_add(g, &g->at_hand.asked, key) == length(g->at_hand.answers))
        g->at_hand.answers = collected(g, g->at_hand.answers, found);
    return found;
}

V op_best_kind(Game *g, V pattern, V mask) { return op_at(g, best_of(g, pattern, mask), 0); }
V op_best_height(Game *g, V pattern, V mask) { return op_at(g, best_of(g, pattern, mask), 1); }

V op_is_match(Game *g, V pattern, V mask) {
    V size = op_popcount(g, mask);
    if (size < PATTERN(pattern)->smallest || size > PATTERN(pattern)->largest) return 0;
    return answer(g, MATCHES, pattern, mask, size) != 0;
}

/* Leaves out cards that are in no match, so that hands much alike ask the same. */
static V useful(Game *g, V pattern, V cards) {
    if (!PATTERN(pattern)->fixed) return cards;
    V found = 0;
    EACH(group, answer(g, GROUPS, pattern, 0, 0)) {
        V here = op_band(g, cards, op_at(g, group, 1));
        if (op_popcount(g, here) >= op_at(g, group, 2))
            found = op_bor(g, found, answer(g, COVERED, op_at(g, group, 0), here, 0));
    }
    return found;
}

static int largest_first(Game *g, V keys, V a, V b) {
    V difference = op_popcount(g, b) - op_popcount(g, a);
    return difference ? (int)difference : is_below(g, b, a) - is_below(g, a, b);
}

static int by_lowest(Game *g, V keys, V a, V b) { return (int)(op_at(g, a, 0) - op_at(g, b, 0)); }

V op_best_split(Game *g, V pattern, V cards, V worths) {
    /* Each split so far: its worth, its last match, and the split that it adds that to. */
    typedef struct {
        V worth, mask, before;
    } Split;
    V some = useful(g, pattern, op_mask(g, cards)), masks = 0, size = 0, splits = 0, best = 0,
      found = 0;
    if (!some) return 0;
    V matches = answer(g, MATCHES, pattern, some, 0), *worth = items(g, new_list(g, CARD_COUNT));
    EACH(card, cards)
        if (card != NONE) worth[card] = op_at(g, worths, card_at);
    EACH_RECORD(Match, match, matches) {
        masks = appended(g, masks, match->cards);
        size += op_popcount(g, match->cards);
    }
    charge(g, size / 2);
    sort(g, masks, largest_first, 0);
    Index used = {0};
    index_add(g, &used, 0);
    PUSH(Split, splits, 0);
    EACH(mask, masks) {
        V own = 0;
        EACH_CARD(card, mask) own = op_add(g, own, worth[card]);
        charge(g, 1 + length(used.keys) / 2);
        EACH(taken, used.keys)
            if (!op_band(g, taken, mask) &&
                index_add(g, &used, op_bor(g, taken, mask)) * WORDS(Split) == length(splits))
                PUSH(Split, splits, op_add(g, RECORD(Split, splits)[taken_at].worth, own), mask,
                     taken_at);
    }
    const Split *all = RECORD(Split, splits);
    EACH(taken, used.keys) {
        int more = op_popcount(g, taken) > op_popcount(g, op_at(g, used.keys, best));
        if (all[taken_at].worth > all[best].worth ||
            (all[taken_at].worth == all[best].worth && more))
            best = taken_at;
    }
    for (; best; best = all[best].before) found = collected(g, found, op_cards(g, all[best].mask));
    sort(g, found, by_lowest, 0);
    return found;
}
