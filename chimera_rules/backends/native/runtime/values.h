/* A value is one word: a number, none, or the place and length of some words on the heap.
 *
 * The lowest 256th of the numbers stands for the other two. The empty list is 0, so a value is
 * false just when it is 0 or none. A list is never changed, and may share its words with others.
 */
#pragma once
#include <setjmp.h>
#include <stddef.h>
#include <string.h>

#include "records.h"

#if !defined __SIZEOF_INT128__ || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error This needs a 64-bit, little-endian machine.
#endif

typedef uint64_t U;

#define NONE INT64_MIN
#define LEAST_NUMBER (INT64_MIN + ((V)1 << 56))
/* The words of a wide mask or of intervals are RAW: they are not values. */
#define RAW ((V)1 << 54)
#define TEXT ((V)2 << 54)

#define S (g->heap)
#define RECORD(Type, value) ((Type *)items(g, value))
#define WORDS(...) ((V)(sizeof(__VA_ARGS__) / sizeof(V)))
#define LIST(...) short_list(g, (const V[]){__VA_ARGS__}, WORDS((V[]){__VA_ARGS__}))
#define EACH(item, list) \
    for (V item##_list = (list), item##_at = 0, item; \
         item##_at < length(item##_list) && (item = items(g, item##_list)[item##_at], 1); \
         item##_at++)
/* Goes through a list whose words are those of one record after another. */
#define EACH_RECORD(Type, each, list) \
    for (Type *each = RECORD(Type, list), *each##_end = each + length(list) / WORDS(Type); \
         each < each##_end; each++)
#define INLINE static inline __attribute__((always_inline, unused))
#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif
#define NEVER __attribute__((noreturn, cold))
#define UNLIKELY(test) __builtin_expect(!!(test), 0)

/* Values in the order in which they were first added. */
typedef struct {
    V keys, table;
} Index;
typedef struct {
    V key[5], value, work;
} Memo;
enum { MEMOS = 1 << 14, MEMO_WORDS = 1 << 20, HEAP_WORDS = (1 << 22) - 1 };

#if defined __AVX512F__
enum { FORESEEN = 8 };
#elif defined __AVX2__
enum { FORESEEN = 4 };
#else
enum { FORESEEN = 2 };
#endif
enum { FORESEEN_WORDS = 105 };
typedef struct {
    U seeds[FORESEEN], words[FORESEEN_WORDS][FORESEEN];
    V counters[FORESEEN], count;
} Foresight;

/* One thread's game. The heap has the state, the program's constants, what the game has made,
 * and at its end what is remembered. */
typedef struct {
    uint32_t top, end, constants_end, floor, crowded, memo_top;
    int frames, doubting;
    /* While `moves` is below `unattended`, a decision takes a random move without stopping. */
    V moves, unattended, choices;
    U luck;
    /* If SEED is just a number, that and the seeds of the games to come. */
    const U *seeds;
    V seeds_left;
    struct {
        V pattern, matches, reading, answers;
        Index whole, asked;
    } at_hand;
    Rules rules;
    jmp_buf way_out;
    Foresight foresights[2];
    Memo memos[MEMOS];
    V heap[];
} Game;

/* Both leave the job. After `fault` Python would surely stop too, with the rules' own error.
 * After `unsure` only Python can tell. */
enum { FAULTED = 1, UNSURE };
NEVER V fault(Game *g);
NEVER V unsure(Game *g);

INLINE int is_true(V value) { return (U)value << 1 != 0; }
INLINE V length(V list) { return (V)((U)list >> 32 & 0x3fffff); }
INLINE V *items(Game *g, V list) { return S + (uint32_t)list; }
INLINE V list_at(uint32_t start, V count) { return NONE | count << 32 | start; }
INLINE V slice(V list, V start, V count) {
    return count > 0 ? list_at((uint32_t)list + (uint32_t)start, count) : 0;
}
INLINE V smaller(V a, V b) { return a < b ? a : b; }
INLINE V larger(V a, V b) { return a > b ? a : b; }

INLINE V new_list(Game *g, V count) {
    uint32_t start = g->top;
    if (UNLIKELY((U)count > g->end - start)) unsure(g);
    g->top = start + (uint32_t)count;
    return count ? list_at(start, count) : 0;
}

INLINE V list_of(Game *g, const V *values, V count) {
    V list = new_list(g, count), *to = items(g, list);
    for (V i = 0; i < count; i++) to[i] = values[i];
    return list;
}

/* Unrolled, the values go straight to the heap. Copied by way of the stack, they would stall. */
INLINE V short_list(Game *g, const V *values, V count) {
    V list = new_list(g, count), *to = items(g, list);
#pragma GCC unroll 8
    for (V i = 0; i < count; i++) to[i] = values[i];
    return list;
}

INLINE V op_at(Game *g, V list, V index) {
#ifdef CHECKED
    /* A sanitizer cannot see the lists within the heap. */
    if (list >= LEAST_NUMBER || index < 0 || index >= length(list)) __builtin_trap();
#endif
    return items(g, list)[index];
}

#define NTH(Type, list, index) RECORD(Type, op_at(g, list, index))
#define ZONE(address) NTH(Zone, g->rules.zones, (address) - FIRST_ZONE)
#define ORDER(address) S[(address) + g->rules.zone_count]
#define SHAPE(number) NTH(Shape, g->rules.shapes, number)
#define CARD_COUNT length(g->rules.cards)

INLINE void charge(Game *g, V work) {
    if (UNLIKELY((S[WORK] -= work) < 0)) fault(g);
}

INLINE U mixed(U word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

/* heap.c */
int same_words(Game *g, V a, V b);
U hash(Game *g, V value);
int compare(Game *g, V a, V b);
V filled(Game *g, V count, V value);
/* Adds words to a list that only `grow` has made, in time that follows their number. */
V *grow(Game *g, V *list, V count);
#define PUSH(Type, list, ...) \
    do { \
        Type pushed = {__VA_ARGS__}; \
        *(Type *)grow(g, &(list), WORDS(Type)) = pushed; \
    } while (0)
V index_find(Game *g, const Index *index, V key);
V index_add(Game *g, Index *index, V key);
/* A stable sort in place. `keys` is passed on to `order`. */
typedef int Order(Game *g, V keys, V a, V b);
void sort(Game *g, V list, Order *order, V keys);
/* The positions of the keys, in the order that `compare` gives those. */
V ranking(Game *g, V keys);
void collect_garbage(Game *g);
void set_floor(Game *g);
const Memo *recalled(Game *g, const V key[5]);
V remember(Game *g, const V key[5], V value, V work);
void forget_if_full(Game *g);

INLINE int op_eq(Game *g, V a, V b) {
    return a == b || (a < LEAST_NUMBER && b < LEAST_NUMBER && same_words(g, a, b));
}
