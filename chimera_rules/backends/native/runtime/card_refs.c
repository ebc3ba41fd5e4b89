/* Tells apart the cards on offer at one decision, as backends/python/runtime/card_refs.py does.
 * Only the number of each matters here. */
#include "operations.h"

#define CARD(number) NTH(Card, g->rules.cards, number)

V work_to_tell_apart(Game *g, V cards) {
    V zones = g->rules.zone_count, named = length(g->rules.pointers);
    EACH(each, g->rules.pointers)
        if (RECORD(Pointer, each)->cards == MANY)
            named += length(S[RECORD(Pointer, each)->address]);
    return cards * (1 + (zones + CARD_COUNT / 4 + 4 * length(g->rules.carried)) / 32) +
           (named + zones) / 32;
}

static V pointed_at(Game *g) {
    V found = 0;
    EACH(each, g->rules.pointers) {
        const Pointer *pointer = RECORD(Pointer, each);
        found = op_bor(g, found, cards_named(g, S[pointer->address], pointer->cards));
    }
    return found;
}

/* The zone, and the position in it where that is known, as one number. */
static V place_of(Game *g, V card) {
    V zone = op_location(g, card);
    if (zone == NONE) return 0;
    return zone << 32 |
           (ORDER(zone) && !has(g, S[UNSETTLED], card) ? op_position(g, card, ORDER(zone)) : 0);
}

static void tell_apart(Game *g, V copies, V pointed, V *numbers) {
    V keys = new_list(g, length(copies)), first = CARD(op_at(g, copies, 0))->first, start = 0;
    EACH(card, copies) {
        V key = LIST(place_of(g, card), CARD(card)->owner, has(g, S[UP], card));
        EACH(base, g->rules.carried) key = appended(g, key, S[base + card]);
        items(g, keys)[card_at] = appended(g, key, has(g, pointed, card) ? card : NONE);
    }
    V order = ranking(g, keys);
    EACH(next, order) {
        if (!op_eq(g, op_at(g, keys, next), op_at(g, keys, op_at(g, order, start))))
            start = next_at;
        numbers[op_at(g, copies, next)] = first + start;
    }
}

static int marked_alike(Game *g, V a, V b) {
    const V *initial = items(g, g->rules.initial);
    EACH(base, g->rules.marks) {
        int a_new = !op_eq(g, S[base + a], initial[base + a]);
        int b_new = !op_eq(g, S[base + b], initial[base + b]);
        if (a_new != b_new || (a_new && !op_eq(g, S[base + a], S[base + b]))) return 0;
    }
    return 1;
}

static void number_hidden(Game *g, V cards, V *numbers) {
    V looks = new_list(g, length(cards)), keys = new_list(g, length(cards));
    EACH(card, cards) items(g, looks)[card_at] = LIST(place_of(g, card), CARD(card)->back);
    V order = ranking(g, looks);
    for (V start = 0, stop; start < length(cards); start = stop) {
        V first = op_at(g, order, start);
        for (stop = start + 1; stop < length(cards); stop++)
            if (!op_eq(g, op_at(g, looks, first), op_at(g, looks, op_at(g, order, stop)))) break;
        EACH(next, slice(order, start, stop - start)) {
            /* Cards that differ only in their marks go by the words for those. */
            if (!marked_alike(g, op_at(g, cards, first), op_at(g, cards, next))) unsure(g);
            U luck = stop - start > 1 ? scrambled(g, op_at(g, cards, next)) : 0;
            items(g, keys)[next] = LIST(start, (V)(luck >> 1), (V)(luck & 1));
        }
    }
    EACH(next, ranking(g, keys)) numbers[op_at(g, cards, next)] = CARD_COUNT + next_at;
}

/* A list with a number for each card of the mask. Interchangeable copies share one. */
V card_numbers(Game *g, V mask, V unseen) {
    V found = new_list(g, CARD_COUNT), *numbers = items(g, found), pointed = NONE;
    V seen = op_cards(g, less(g, mask, unseen));
    for (V start = 0, stop; start < length(seen); start = stop) {
        V card = op_at(g, seen, start), first = numbers[card] = CARD(card)->first;
        for (stop = start + 1; stop < length(seen) && CARD(op_at(g, seen, stop))->first == first;)
            stop++;
        if (stop - start == 1) continue;
        if (pointed == NONE) pointed = pointed_at(g);
        tell_apart(g, slice(seen, start, stop - start), pointed, numbers);
    }
    number_hidden(g, op_cards(g, op_band(g, mask, unseen)), numbers);
    return found;
}
