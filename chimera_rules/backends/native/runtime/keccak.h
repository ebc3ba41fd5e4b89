/* The permutation of SHAKE-128 (FIPS 202). A Lane is a word, or one for each of several messages,
 * and the file that includes this says which. */
#pragma once
#include "values.h"

enum { RATE_WORDS = 21, PADDING = 0x1f };

static const U ROUND_CONSTANTS[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

#define ROTATED(lane, by) ((lane) << (by) | (lane) >> (64 - (by)) % 64)
#define COLUMN(x) (a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20])
#define LANE(place, by) ROTATED(a[place] ^ d[place % 5], by)
/* One row of the result: steps rho and pi choose its five lanes, and chi mixes them. */
#define PLANE(y, l0, l1, l2, l3, l4) \
    { \
        Lane b0 = l0, b1 = l1, b2 = l2, b3 = l3, b4 = l4; \
        to[y] = b0 ^ (~b1 & b2); \
        to[y + 1] = b1 ^ (~b2 & b3); \
        to[y + 2] = b2 ^ (~b3 & b4); \
        to[y + 3] = b3 ^ (~b4 & b0); \
        to[y + 4] = b4 ^ (~b0 & b1); \
    }

INLINE void keccak_round(const Lane *restrict a, Lane *restrict to, U constant) {
    Lane c0 = COLUMN(0), c1 = COLUMN(1), c2 = COLUMN(2), c3 = COLUMN(3), c4 = COLUMN(4);
    Lane d[5] = {
        c4 ^ ROTATED(c1, 1), c0 ^ ROTATED(c2, 1), c1 ^ ROTATED(c3, 1),
        c2 ^ ROTATED(c4, 1), c3 ^ ROTATED(c0, 1),
    };
    PLANE(0, LANE(0, 0), LANE(6, 44), LANE(12, 43), LANE(18, 21), LANE(24, 14))
    PLANE(5, LANE(3, 28), LANE(9, 20), LANE(10, 3), LANE(16, 45), LANE(22, 61))
    PLANE(10, LANE(1, 1), LANE(7, 6), LANE(13, 25), LANE(19, 8), LANE(20, 18))
    PLANE(15, LANE(4, 27), LANE(5, 36), LANE(11, 10), LANE(17, 15), LANE(23, 56))
    PLANE(20, LANE(2, 62), LANE(8, 55), LANE(14, 39), LANE(15, 41), LANE(21, 2))
    to[0] ^= constant;
}

static void keccak(Lane *restrict lanes) {
    Lane other[25];
    for (int round = 0; round < 24; round += 2) {
        keccak_round(lanes, other, ROUND_CONSTANTS[round]);
        keccak_round(other, lanes, ROUND_CONSTANTS[round + 1]);
    }
}
