/* Works out several uses of chance at once, which a processor with vectors does as fast as one.
 * They are the first use in each of the next games, or else the next uses in this one. */
#include "operations.h"

typedef U Lane __attribute__((vector_size(8 * FORESEEN)));
#include "keccak.h"

static char *in_hexadecimal(char *to, U number) {
    for (int shift = (63 - __builtin_clzll(number | 1)) & ~3; shift >= 0; shift -= 4)
        *to++ = "0123456789abcdef"[number >> shift & 15];
    return to;
}

static void foresee(Game *g, Foresight *sight, V count) {
    Lane lanes[25] = {0};
    for (V i = 0; i < FORESEEN; i++) {
        U message[5] = {0};
        sight->seeds[i] = g->seeds[S[COUNTER] ? 0 : smaller(i, g->seeds_left - 1)];
        sight->counters[i] = S[COUNTER] ? S[COUNTER] + i : 0;
        char *end = in_hexadecimal((char *)message, sight->seeds[i]);
        *end++ = ':';
        *in_hexadecimal(end, (U)sight->counters[i]) = PADDING;
        for (int word = 0; word < 5; word++) lanes[word][i] = message[word];
    }
    lanes[RATE_WORDS - 1] ^= (U)1 << 63;
    for (sight->count = 0; sight->count < count; sight->count += RATE_WORDS) {
        keccak(lanes);
        memcpy(sight->words[sight->count], lanes, RATE_WORDS * sizeof(Lane));
    }
}

/* The words of the game's next use of chance, each FORESEEN after the last. */
const U *foreseen_words(Game *g, V count) {
    Foresight *sight = &g->foresights[S[COUNTER] != 0];
    V place = 0;
    while (place < FORESEEN &&
           (sight->seeds[place] != *g->seeds || sight->counters[place] != S[COUNTER]))
        place++;
    if (place == FORESEEN || sight->count < count) foresee(g, sight, count), place = 0;
    S[COUNTER]++;
    return (const U *)sight->words + place;
}
