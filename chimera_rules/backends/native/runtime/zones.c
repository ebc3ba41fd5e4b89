/* Cards in zones. */
#include "operations.h"

V op_real_cards(Game *g, V cards) {
    if (op_popcount(g, op_mask(g, cards)) == length(cards)) return cards;
    return op_without(g, op_distinct(g, cards), LIST(NONE));
}

V op_contents(Game *g, V zone) { return ORDER(zone) ? ORDER(zone) : op_cards(g, S[zone]); }

V op_put(Game *g, V zone, V mask, V cards, V position) {
    S[zone] = op_bor(g, S[zone], mask);
    if (ZONE(zone)->order == BAG) return 0;
    V there = ORDER(zone), cut = ZONE(zone)->order == PILE ? 0 : length(there);
    if (position != NONE) cut = larger(position - 1, 0);
    return ORDER(zone) =
               op_concat(g, op_concat(g, op_head(g, there, cut), cards), op_tail(g, there, cut));
}

V op_take(Game *g, V mask) {
    for (V zone = FIRST_ZONE; mask && zone < FIRST_ZONE + g->rules.zone_count; zone++) {
        V here = op_band(g, S[zone], mask);
        if (!here) continue;
        S[zone] = op_bxor(g, S[zone], here);
        mask = op_bxor(g, mask, here);
        V left = new_list(g, length(ORDER(zone))), count = 0;
        EACH(card, ORDER(zone))
            if (has(g, S[zone], card)) items(g, left)[count++] = card;
        ORDER(zone) = slice(left, 0, count);
    }
    return less(g, mask, g->rules.pack) ? fault(g) : 0;
}

V op_location(Game *g, V card) {
    for (V zone = FIRST_ZONE; zone < FIRST_ZONE + g->rules.zone_count; zone++)
        if (has(g, S[zone], card)) return zone;
    return NONE;
}

V op_in_use(Game *g, V zones) {
    V found = 0;
    EACH(zone, zones)
        if (S[zone]) found = appended(g, found, zone);
    return found;
}

V op_vacant(Game *g, V zones) {
    EACH(zone, zones)
        if (!S[zone]) return zone;
    fault(g);
}

V op_held(Game *g, V zones) {
    V count = 0;
    EACH(zone, zones) count += op_popcount(g, S[zone]);
    make_room(g, count);
    V found = new_list(g, count), *to = items(g, found);
    EACH(zone, zones)
        EACH(card, op_contents(g, zone)) *to++ = card;
    return found;
}

V op_held_mask(Game *g, V zones) {
    V mask = 0;
    EACH(zone, zones) mask = op_bor(g, mask, S[zone]);
    return mask;
}

V op_joined(Game *g, V sets) {
    V mask = 0;
    EACH(set, sets) mask = op_bor(g, mask, op_mask(g, set));
    return op_cards(g, mask);
}

V op_unsettled(Game *g, V zone, V needed) {
    V cards = ORDER(zone);
    if (needed != NONE)
        cards = op_first_few(g, cards, needed < 0 ? length(cards) + needed : needed);
    EACH(card, cards)
        if (has(g, S[UNSETTLED], card)) return 1;
    return 0;
}

V op_settle(Game *g, V zone, V card) {
    V order = list_of(g, items(g, ORDER(zone)), length(ORDER(zone))), place = 0;
    while (!has(g, S[UNSETTLED], op_at(g, order, place))) place++;
    items(g, order)[op_position(g, card, order) - 1] = op_at(g, order, place);
    items(g, order)[place] = card;
    S[UNSETTLED] = less(g, S[UNSETTLED], bit(g, card));
    return ORDER(zone) = order;
}
