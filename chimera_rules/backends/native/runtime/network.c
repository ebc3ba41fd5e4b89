/* Turns the sums on the tape into odds for the moves, as analysis/policy/network.py does.
 * Shipped weights are whole numbers, and so is every result, so the two agree exactly. */
#include <stdlib.h>

#include "policy.h"

enum { LEVELS = 192, LOGIT_A_LEVEL = UNIT * UNIT / 16, BEST_ODDS = 1 << 19 };
/* The share of a player's moves that a resample need not explain. */
static const double SLIPS = 0.125;
static int32_t odds_at[LEVELS + 1];

EXPORTED Mind *open_mind(Game *g, V plan, const Row *weights) {
    char *block = calloc(1, sizeof(Mind) + 64);
    if (!block) return NULL;
    Mind *mind = (Mind *)(block + (-(uintptr_t)block & 63));
    mind->block = block;
    mind->plan = RECORD(Plan, plan);
    mind->weights = weights;
    return mind;
}

EXPORTED void close_mind(Mind *mind) { free(mind->block); }

/* Each level is a sixteenth lower in the logarithm. */
__attribute__((constructor)) static void count_odds(void) {
    for (V level = 0, odds = (V)BEST_ODDS << 16; level < LEVELS; level++, odds = odds * 61565 >> 16)
        odds_at[level] = (int32_t)(odds >> 16);
}

/* To the nearest whole number, and from halfway to an even one. */
INLINE Floats rounded(Floats x) { return (x + 12582912.0f) - 12582912.0f; }

static void mix(Mind *mind) {
    const Row *weights = mind->weights;
    Row bias = {0}, gate = {0};
    PARTS(i) mind->hidden.part[i] = positive(mind->sums[0].part[i]);
    for (int unit = 0; unit < WIDTH; unit++) {
        add_row(&bias, &weights[BIAS + unit], mind->hidden.each[unit]);
        add_row(&gate, &weights[GATE + unit], mind->hidden.each[unit]);
    }
    PARTS(i) {
        mind->bias.part[i] = rounded(bias.part[i] / UNIT) + weights[BIAS + WIDTH].part[i];
        mind->gate.part[i] = rounded(gate.part[i] / UNIT) + weights[GATE + WIDTH].part[i];
    }
}

/* Works out a decision's sums and logits, and gives its end. */
const int32_t *think(Mind *mind, const int32_t *tape) {
    const Row *weights = mind->weights;
    mind->count = 0;
    for (V number = 0; *tape; number++) {
        int32_t count = *tape++;
        Row sum = {0};
        for (const int32_t *end = tape + abs(count); tape < end; tape++) {
            const Row *row = *tape < 0 ? &mind->sums[~*tape] : &weights[*tape];
            PARTS(i) sum.part[i] += row->part[i];
        }
        mind->sums[number] = sum;
        if (!number) mix(mind);
        if (count > 0) continue;
        Row found = response(mind, &sum);
        mind->sum_of[mind->count] = (int32_t)number;
        mind->logits[mind->count++] = dot(&found, &mind->gate);
    }
    return tape + 1;
}

void set_odds(Mind *mind) {
    float best = mind->logits[0];
    for (V i = 1; i < mind->count; i++) best = mind->logits[i] > best ? mind->logits[i] : best;
    mind->all_odds = 0;
    for (V i = 0; i < mind->count; i++) {
        float level = (best - mind->logits[i]) / LOGIT_A_LEVEL;
        mind->all_odds += mind->odds[i] = odds_at[level < LEVELS ? (int)level : LEVELS];
    }
}

V drawn(Game *g, const Mind *mind) {
    V option = 0;
    for (V left = below(g, mind->all_odds); (left -= mind->odds[option]) >= 0;) option++;
    return option;
}

/* It is false if the policy has nothing to say. */
static int consider(Game *g, Mind *mind) {
    mind->out = mind->tape;
    if (S[ACTOR] == CHANCE || !sense(g, mind)) return 0;
    if (mind->count > 1) think(mind, mind->decision);
    else mind->logits[0] = 0;
    set_odds(mind);
    return 1;
}

V policy_move(Game *g, Mind *mind) {
    if (!consider(g, mind)) return mind->count = 0, random_move(g, S[LEGAL]);
    const Option *option = &mind->options[mind->count > 1 ? drawn(g, mind) : 0];
    return move_in(g, option->run, option->place);
}

/* The same for moves that differ only in which copies of some cards they name. */
static U likeness(Game *g, V shape, V values) {
    U found = (U)shape;
    EACH(value, values) {
        V how = NTH(Slot, SHAPE(shape)->slots, value_at)->cards;
        found = mixed(found) + (how == NO_CARDS || value == NONE ? (U)value : 0);
        EACH(card, how == MANY                   ? value
                   : how == ONE && value != NONE ? slice(values, value_at, 1)
                                                 : 0)
            found += mixed((U)NTH(Card, g->rules.cards, card)->first + 1);
    }
    return found;
}

/* How likely the clue's move is in the present state. */
double likelihood(Game *g, Mind *mind, const Clue *clue) {
    take_up(g, mind, clue->trail);
    if (!consider(g, mind)) return 1;
    U wanted = likeness(g, clue->shape, clue->values);
    V odds = 0;
    for (V i = 0; i < mind->count; i++) {
        const Option *option = &mind->options[i];
        if (option->run->shape == clue->shape &&
            likeness(g, clue->shape, op_values(g, move_in(g, option->run, option->place))) ==
                wanted)
            odds += mind->odds[i];
    }
    return (1 - SLIPS) * (double)odds / mind->all_odds + SLIPS / (double)mind->count;
}
