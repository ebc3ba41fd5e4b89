/* A mask that fits in 63 bits is a number. A wider one is RAW, and its last word is not 0. */
#pragma once
#include "values.h"

/* The code of a small pack says that it has no wide masks, and so never tests for one. */
#ifdef SMALL_PACK
#define IS_WIDE(mask) 0
#else
#define IS_WIDE(mask) UNLIKELY((mask) < LEAST_NUMBER)
#endif
#define EACH_CARD(card, mask) \
    for (V card##_mask = (mask), card = next_card(g, card##_mask, 0); card >= 0; \
         card = next_card(g, card##_mask, card + 1))

enum { BOTH, EITHER, JUST_ONE, JUST_FIRST };
V wide_combined(Game *g, int how, V a, V b);
V wide_count(Game *g, V mask);
V wide_next(Game *g, V mask, V from);
V wide_mask(Game *g, V cards);
int wide_below(Game *g, V a, V b);
V op_cards(Game *g, V mask);
V op_mask(Game *g, V cards);

INLINE V op_band(Game *g, V a, V b) {
    return IS_WIDE(smaller(a, b)) ? wide_combined(g, BOTH, a, b) : a & b;
}
INLINE V op_bor(Game *g, V a, V b) {
    return IS_WIDE(smaller(a, b)) ? wide_combined(g, EITHER, a, b) : a | b;
}
INLINE V op_bxor(Game *g, V a, V b) {
    return IS_WIDE(smaller(a, b)) ? wide_combined(g, JUST_ONE, a, b) : a ^ b;
}
INLINE V less(Game *g, V a, V b) {
    return IS_WIDE(smaller(a, b)) ? wide_combined(g, JUST_FIRST, a, b) : a & ~b;
}
INLINE int is_below(Game *g, V a, V b) {
    return IS_WIDE(smaller(a, b)) ? wide_below(g, a, b) : a < b;
}
INLINE V op_popcount(Game *g, V mask) {
    return IS_WIDE(mask) ? wide_count(g, mask) : __builtin_popcountll((U)mask);
}
INLINE V bit(Game *g, V card) { return card < 63 ? (V)1 << card : wide_mask(g, LIST(card)); }

INLINE int has(Game *g, V mask, V card) {
    if (!IS_WIDE(mask)) return card < 63 && mask >> card & 1;
    return card >> 6 < length(mask) && (U)items(g, mask)[card >> 6] >> (card & 63) & 1;
}

/* The first card at `from` or after it, or -1. */
INLINE V next_card(Game *g, V mask, V from) {
    if (IS_WIDE(mask)) return wide_next(g, mask, from);
    U rest = (U)mask >> from;
    return rest ? from + __builtin_ctzll(rest) : -1;
}
INLINE V op_lowest(Game *g, V mask) { return next_card(g, mask, 0); }

/* Counting from 0. */
INLINE V nth_card(Game *g, V mask, V place) {
    if (IS_WIDE(mask)) return op_at(g, op_cards(g, mask), place);
#if defined __BMI2__ && defined __x86_64__
    return __builtin_ctzll(__builtin_ia32_pdep_di((U)1 << place, (U)mask));
#else
    for (; place; place--) mask &= mask - 1;
    return __builtin_ctzll((U)mask);
#endif
}
