/* Chance: SHAKE-128 (FIPS 202) of the seed and a counter, read as 64-bit words.
 * A seed is a list of its bytes. */
#include "operations.h"

typedef U Lane;
#include "keccak.h"

static V hexadecimal(Game *g, U number) {
    V digits = new_list(g, (67 - __builtin_clzll(number | 1)) / 4);
    for (V i = length(digits); i--; number >>= 4)
        items(g, digits)[i] = "0123456789abcdef"[number & 15];
    return digits;
}

static const U *shake(Game *g, V message, V count) {
    if (length(message) >= 8 * RATE_WORDS) unsure(g);
    U lanes[25] = {0}, *words = (U *)items(g, new_list(g, count));
    EACH(byte, message) lanes[byte_at / 8] |= (U)byte << byte_at % 8 * 8;
    lanes[length(message) / 8] |= (U)PADDING << length(message) % 8 * 8;
    lanes[RATE_WORDS - 1] ^= (U)1 << 63;
    for (V done = 0; done < count; done += RATE_WORDS) {
        keccak(lanes);
        memcpy(words + done, lanes, (size_t)smaller(count - done, RATE_WORDS) * sizeof(U));
    }
    return words;
}

V seed_key(Game *g, U seed, const char *suffix) {
    V key = appended(g, hexadecimal(g, seed), ':');
    while (*suffix) key = appended(g, key, *suffix++);
    return key;
}

const U *random_words(Game *g, V key, V *counter, V count) {
    return shake(g, op_concat(g, key, hexadecimal(g, (U)(*counter)++)), count);
}

/* A sort key that says nothing of a card, and does not use up chance. */
U scrambled(Game *g, V card) {
    V before = appended(g, op_concat(g, S[SEED], hexadecimal(g, (U)S[COUNTER])), '/');
    return __builtin_bswap64(*shake(g, op_concat(g, before, hexadecimal(g, (U)card)), 1));
}

/* The words of the game's next use of chance, and how far each is from the last. */
static const U *next_words(Game *g, V count, V *step) {
    int foreseen = g->seeds && count <= FORESEEN_WORDS;
    *step = foreseen ? FORESEEN : 1;
    return foreseen ? foreseen_words(g, count) : random_words(g, S[SEED], S + COUNTER, count);
}

/* Multiplying by a reciprocal is quicker than dividing, and gives a quotient at most 1 too low. */
#define RECIPROCALS(n) ~(U)0 / (n + 1), ~(U)0 / (n + 2), ~(U)0 / (n + 3), ~(U)0 / (n + 4)
#define SIXTEEN(n) RECIPROCALS(n), RECIPROCALS(n + 4), RECIPROCALS(n + 8), RECIPROCALS(n + 12)

static U modulo(U word, U count) {
    static const U reciprocals[] = {SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)};
    if (count > WORDS(reciprocals)) return word % count;
    U left = word - (U)((unsigned __int128)word * reciprocals[count - 1] >> 64) * count;
    return left - count < left ? left - count : left;
}

V op_draw(Game *g, V list) {
    if (!list) return NONE;
    if (S[FORCED]) unsure(g);
    charge(g, 2);
    return op_at(g, list, (V)modulo(*next_words(g, 1, &(V){0}), (U)length(list)));
}

V op_shuffle(Game *g, V zone) {
    V count = length(ORDER(zone)), step;
    if (ZONE(zone)->order == BAG) fault(g);
    charge(g, count >> 1);
    S[DEALS] += op_eq(g, S[zone], g->rules.pack);
    if (g->rules.manual) return S[UNSETTLED] = op_bor(g, S[UNSETTLED], S[zone]);
    V *cards = items(g, ORDER(zone) = list_of(g, items(g, ORDER(zone)), count));
    const U *words = next_words(g, count, &step);
    for (V left = count; left; left--) {
        U other = modulo(words[(count - left) * step], (U)left);
        V card = cards[other];
        cards[other] = cards[left - 1];
        cards[left - 1] = card;
    }
    if (!S[STACKED]) return 0;
    V stacked = op_at(g, S[STACKED], 0);
    if (op_eq(g, op_mask(g, stacked), S[zone])) ORDER(zone) = stacked;
    return S[STACKED] = op_tail(g, S[STACKED], 1);
}
