/* Deals the hidden cards again, as engine/resampling/ does where no variable is secret. */
#include "operations.h"

enum { SWAPS = 3 };
typedef struct {
    V key, counter;
} Dice;

static const U *words_from(Game *g, Dice *dice, V count) {
    return random_words(g, dice->key, &dice->counter, count);
}

/* Passes cards along a chain of slots, the last of which takes a free card. Gives that, or -1. */
static V room_for(Game *g, V empty, V masks, V *dealt, V spare) {
    V *gives_to = items(g, filled(g, length(masks), -1)),
      *queue = items(g, new_list(g, length(masks)));
    V waiting = 1;
    queue[0] = gives_to[empty] = empty;
    for (V next = 0; next < waiting; next++) {
        V slot = queue[next], taken = op_lowest(g, op_band(g, op_at(g, masks, slot), spare)),
          card = taken;
        if (taken >= 0) {
            for (; slot != empty; slot = gives_to[slot]) {
                V held = dealt[slot];
                dealt[slot] = card;
                card = held;
            }
            dealt[empty] = card;
            return taken;
        }
        for (V other = 0; other < length(masks); other++)
            if (dealt[other] >= 0 && gives_to[other] < 0 &&
                has(g, op_at(g, masks, slot), dealt[other]))
                gives_to[queue[waiting++] = other] = slot;
    }
    return -1;
}

/* A card for each slot, or none if there is no way. */
static V deal(Game *g, const Dealer *dealer, V spare, Dice *dice) {
    const V *masks = items(g, dealer->masks), *open = items(g, dealer->open);
    const U *words = words_from(g, dice, length(dealer->masks));
    V found = filled(g, length(dealer->masks), -1), *dealt = items(g, found), stranded = 0;
    EACH(slot, dealer->order) {
        V allowed = op_band(g, masks[slot], spare);
        if (!allowed) {
            stranded = collected(g, stranded, slot);
            continue;
        }
        dealt[slot] = nth_card(g, allowed, (V)(*words++ % (U)op_popcount(g, allowed)));
        spare = op_bxor(g, spare, bit(g, dealt[slot]));
    }
    EACH(slot, stranded) {
        V card = room_for(g, slot, dealer->masks, dealt, spare);
        if (card < 0) return NONE;
        spare = op_bxor(g, spare, bit(g, card));
    }
    U count = (U)length(dealer->open);
    words = count ? words_from(g, dice, SWAPS * (V)count) : NULL;
    for (U i = 0; i < SWAPS * count; i++) {
        V a = open[words[i] % count], b = open[(words[i] >> 32) % count], card = dealt[a];
        if (!has(g, masks[a], dealt[b]) || !has(g, masks[b], card)) continue;
        dealt[a] = dealt[b];
        dealt[b] = card;
    }
    return found;
}

static void fill_bag(Game *g, const Bag *bag, V dealt, V *names, Dice *dice) {
    V fresh = op_without(g, slice(dealt, bag->start, bag->stop - bag->start), bag->same);
    const U *words = bag->differ ? words_from(g, dice, length(fresh)) : NULL;
    V keys = new_list(g, length(fresh));
    EACH(card, fresh)
        items(g, keys)[card_at] =
            words ? LIST((V)(words[card_at] >> 1), (V)(words[card_at] & 1), card) : 0;
    EACH(card, bag->same) names[card] = card;
    EACH(next, op_head(g, ranking(g, keys), length(bag->others)))
        names[op_at(g, bag->others, next_at)] = op_at(g, fresh, next);
}

static V renamed(Game *g, V value, V how, V names) {
    if (how == NO_CARDS || value == NONE) return value;
    if (how == ONE) return op_at(g, names, value);
    if (how == MASK) return op_mask(g, renamed(g, op_cards(g, value), MANY, names));
    V found = new_list(g, length(value));
    EACH(item, value) items(g, found)[item_at] = renamed(g, item, how == SETS ? MANY : ONE, names);
    return found;
}

static V renamed_frame(Game *g, V frame, V names) {
    if (length(frame) < 2) return frame;
    V found = list_of(g, items(g, frame), length(frame)), *saved = items(g, found) + 2;
    items(g, found)[1] = renamed_frame(g, op_at(g, frame, 1), names);
    EACH(how, NTH(Point, g->rules.points, op_at(g, frame, 0))->cards)
        saved[how_at] = renamed(g, saved[how_at], how, names);
    return found;
}

/* Takes up the state, now or earlier, with new names for the hidden cards. */
void relabel(Game *g, const Redeal *redeal, V state, V names) {
    memcpy(S, items(g, state), (size_t)length(state) * sizeof(V));
    for (V zone = FIRST_ZONE; zone < FIRST_ZONE + g->rules.zone_count; zone++) {
        if (!op_band(g, S[zone], redeal->hidden)) continue;
        S[zone] = renamed(g, S[zone], MASK, names);
        ORDER(zone) = renamed(g, ORDER(zone), MANY, names);
    }
    S[UP] = renamed(g, S[UP], MASK, names);
    S[UNSETTLED] = renamed(g, S[UNSETTLED], MASK, names);
    EACH(base, g->rules.carried)
        EACH(name, names) S[base + name] = op_at(g, state, base + name_at);
    EACH(each, redeal->pointers) {
        const Pointer *pointer = RECORD(Pointer, each);
        S[pointer->address] = renamed(g, S[pointer->address], pointer->cards, names);
    }
    S[FRAME] = renamed_frame(g, S[FRAME], names);
    S[LEGAL] = offer(g);
}

/* Makes the state a resample. It gives the new names, or none if no deal fits. */
V resample(Game *g, const Redeal *redeal, U seed) {
    restore(g, redeal->state);
    Dice dice = {seed_key(g, seed, "resample"), 0};
    V dealt = NONE, names = new_list(g, CARD_COUNT);
    EACH(dealer, redeal->dealers)
        if (dealt == NONE) dealt = deal(g, RECORD(Dealer, dealer), redeal->hidden, &dice);
    if (dealt == NONE) return NONE;
    for (V card = 0; card < CARD_COUNT; card++) items(g, names)[card] = card;
    EACH(holder, redeal->holders) items(g, names)[holder] = op_at(g, dealt, holder_at);
    EACH(bag, redeal->bags) fill_bag(g, RECORD(Bag, bag), dealt, items(g, names), &dice);
    relabel(g, redeal, redeal->state, names);
    S[SEED] = seed_key(g, seed, "future");
    S[COUNTER] = 0;
    return names;
}
