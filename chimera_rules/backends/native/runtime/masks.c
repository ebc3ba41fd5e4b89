/* Masks as lists of cards, and masks of more than 63 bits. */
#include "masks.h"

static V word_count(V mask) { return IS_WIDE(mask) ? length(mask) : 1; }

static U word_of(Game *g, V mask, V place) {
    return place >= word_count(mask) ? 0 : (U)(IS_WIDE(mask) ? items(g, mask)[place] : mask);
}

/* The words must be the last on the heap. */
static V as_mask(Game *g, V words) {
    V count = length(words), first = items(g, words)[0];
    while (count > 1 && !items(g, words)[count - 1]) count--;
    if (count > 1 || first < 0) return slice(words, 0, count) | RAW;
    g->top = (uint32_t)words;
    return first;
}

V wide_combined(Game *g, int how, V a, V b) {
    V words = new_list(g, larger(word_count(a), word_count(b)));
    for (V i = 0; i < length(words); i++) {
        U x = word_of(g, a, i), y = word_of(g, b, i);
        U word = how == BOTH ? x & y : how == EITHER ? x | y : how == JUST_ONE ? x ^ y : x & ~y;
        items(g, words)[i] = (V)word;
    }
    return as_mask(g, words);
}

V wide_count(Game *g, V mask) {
    V count = 0;
    EACH(word, mask) count += __builtin_popcountll((U)word);
    return count;
}

V wide_next(Game *g, V mask, V from) {
    for (; from >> 6 < length(mask); from = (from | 63) + 1) {
        U rest = word_of(g, mask, from >> 6) >> (from & 63);
        if (rest) return from + __builtin_ctzll(rest);
    }
    return -1;
}

int wide_below(Game *g, V a, V b) {
    for (V i = larger(word_count(a), word_count(b)); i--;)
        if (word_of(g, a, i) != word_of(g, b, i)) return word_of(g, a, i) < word_of(g, b, i);
    return 0;
}

V wide_mask(Game *g, V cards) {
    V words = filled(g, CARD_COUNT / 64 + 1, 0);
    EACH(card, cards)
        if (card != NONE) items(g, words)[card >> 6] |= (V)((U)1 << (card & 63));
    return as_mask(g, words);
}

V op_mask(Game *g, V cards) {
    if (CARD_COUNT > 63) return wide_mask(g, cards);
    V mask = 0;
    EACH(card, cards)
        if (card != NONE) mask |= (V)1 << card;
    return mask;
}

V op_cards(Game *g, V mask) {
    V cards = new_list(g, op_popcount(g, mask)), *to = items(g, cards);
    for (V i = 0; i < word_count(mask); i++)
        for (U word = word_of(g, mask, i); word; word &= word - 1)
            *to++ = 64 * i + __builtin_ctzll(word);
    return cards;
}
