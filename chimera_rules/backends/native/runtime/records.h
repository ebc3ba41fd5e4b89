/* What Python tells the runtime of a program. Each record is a list on the heap.
 * words.py reads the fields and the enums from this file, so they are declared just once. */
#pragma once
#include <stdint.h>

typedef int64_t V;

/* As in compiler/ir/program.py. */
enum {
    FRAME,
    SEAT,
    ACTOR,
    LEGAL,
    WORK,
    DEPTH,
    SEED,
    COUNTER,
    DEALS,
    UP,
    UNSETTLED,
    OVER,
    RESULT,
    FORCED,
    STACKED,
    AT_HAND,
    OBSERVER,
    FIRST_ZONE
};
/* How a value names cards, as in ir.Var. */
enum { NO_CARDS, ONE, MANY, SETS, MASK };
enum { BAG, PILE, ROW };

/* A function is given by its number, and is none if the program lacks it. */
typedef struct {
    V initial, players, seats, manual, pack, zone_count, zones, piles, cards, copies, shapes;
    V points, patterns, score_slots, totals, score_lines, reasons, most_reasons;
    V carried, marks, pointers;
    V costs, frames_a_call, play_game, winners, decider, sides, out_of_turn, invariants;
    V work, list_length, actions, call_depth, text_length, nesting;
} Rules;

/* Where `sight` is none, it is `condition` of `offset`. */
typedef struct {
    V order, sight, condition, offset, top;
} Zone;
/* `back` is the rank of its back among the others. */
typedef struct {
    V first, owner, back;
} Card;
typedef struct {
    V address, cards;
} Pointer;
typedef struct {
    V offer, asks, cards;
} Point;
typedef struct {
    V cards, low, high;
} Slot;
/* `extra_work` is by the number of cards in the sets, and is empty if there is none.
 * Where sets `run_together`, different moves may have the same text. */
typedef struct {
    V slots, names_cards, may_hide, in_order, faces, run_together, rare, secret, extra_work;
} Shape;

/* `items` is a mask, lists of arguments, Choices, or the first of some numbers. */
enum { OF_CARDS, OF_ARGUMENTS, OF_CHOICES, OF_NUMBERS, OF_MANY_NUMBERS };
typedef struct {
    V shape, form, count, items;
} Run;
/* `shown` is `values` with the number by which the move's id knows each card. */
typedef struct {
    V values, shown, weight;
} Choice;
typedef struct {
    V shape, values, mover, shown;
} Move;

typedef struct {
    V number, length, blanks;
} Sentence;
/* The `width` of text is none. */
typedef struct {
    V is_list, cards, width;
} Blank;

/* As in compiler/ir/patterns.py. A Key has either a table or a function. */
typedef struct {
    V table, function, is_list;
} Key;
typedef struct {
    V least, most, unit, among;
} Part;
typedef struct {
    V kinds, parts, smallest, largest, allowed, wild, alike, different, in_sequence, places;
    V height, test, keys, fixed;
} Pattern;

/* As in engine/resampling/. */
typedef struct {
    V masks, order, open;
} Dealer;
typedef struct {
    V start, stop, same, others, differ;
} Bag;
typedef struct {
    V state, hidden, holders, dealers, bags, pointers;
} Redeal;
typedef struct {
    V redeal, moves, player, sides, together, least_moves, has_trees, trail, clues, tries;
} Question;

/* What Python asks for. A job's `position` is a state, or 0 for a new deal. */
enum { SCORES, OUTCOME, HUNT };
typedef struct {
    V kind, position, most, checks, traced, width;
} Job;
/* `playouts` and `effort` are what is left, and are counted down. */
typedef struct {
    V question, given, count, deals, playouts, effort;
} Batch;

/* As in backends/plans.py. */
enum { AS_NUMBER, AS_MEMBER, AS_SEAT, AS_LENGTH };
enum { SAME, AT_LEAST, LOWER, NEXT_UP, NEXT_DOWN, TESTS };
typedef struct {
    V rows, reading, last;
} Scale;
typedef struct {
    V table, function;
} Measure;
typedef struct {
    V measure, test, other, other_test;
} Relation;
typedef struct {
    V source, scale;
} Gauge;
typedef struct {
    V added, taken, scale;
} Balance;
typedef struct {
    V measure, values;
} Meaning;
typedef struct {
    V address, meaning;
} Suit;
typedef struct {
    V address, scale, meaning;
} Mark;
typedef struct {
    V group, tests;
} Kin;
typedef struct {
    V designs, values, suits, kin, marks;
} Look;
typedef struct {
    V groups, first, last, before;
} Whereabouts;
typedef struct {
    V addresses, cards, size, kinds, suits, totals, look, ends, best;
} Group;
typedef struct {
    V slot, cards, look, where, marks, guesses, guess, size, variety;
} CardArgument;
typedef struct {
    V slot, meaning, whose, look, where, counts, said;
} WordArgument;
typedef struct {
    V row, values, fit;
} Recollection;
typedef struct {
    V row, opening, values, places, cards, words, heard;
} Form;
typedef struct {
    V measures, kind, order, power, designs, groups, zones, remembered, suits;
    V variables, balances, always, clock, forms;
} Plan;
typedef struct {
    V seat, shape, values;
} Heard;
typedef struct {
    V moves, heard;
} Trail;
typedef struct {
    V state, trail, shape, values;
} Clue;
