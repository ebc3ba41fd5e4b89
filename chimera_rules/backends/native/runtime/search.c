/* The inner loop of the search bot, as analysis/playouts.py has it. The arithmetic is done in the
 * same order, so that both choose the same move. */
#include <stdlib.h>

#include "operations.h"

enum {
    CHANCE = -1,
    LONGEST = 600,
    EFFORT_A_MOVE = 10,
    MOST_NODES = 500000,
    SHORT_RUN = 30,
    SEATS = 64
};
static const double PRIZE = 2.0;

/* A node is known by the hash of the way to it. Only a player's own moves need an entry. */
typedef struct {
    U key;
    V visits, offered;
    double total, log;
} Node;
typedef struct {
    Node *nodes;
    V size, count;
} Tree;
typedef struct {
    V player;
    U node;
} Step;

EXPORTED Tree *open_tree(void) { return calloc(1, sizeof(Tree)); }

EXPORTED void close_tree(Tree *tree) {
    free(tree->nodes);
    free(tree);
}

static U child(U node, U key) { return mixed(mixed(node) + key) | 1; }

static U key_of(Game *g, V move) {
    return mixed((U)op_kind(g, move) + 1) + hash(g, RECORD(Move, move)->shown);
}

/* Its key is 0 if there is none. */
static Node *entry(const Tree *tree, U key) {
    U last = (U)tree->size - 1, at = key >> 1 & last;
    while (tree->nodes[at].key && tree->nodes[at].key != key) at = (at + 1) & last;
    return tree->nodes + at;
}

static void make_space(Game *g, Tree *tree) {
    if (2 * tree->count < tree->size) return;
    V size = larger(1024, 2 * tree->size);
    Tree wider = {calloc((size_t)size, sizeof(Node)), size, tree->count};
    if (!wider.nodes) unsure(g);
    for (V i = 0; i < tree->size; i++)
        if (tree->nodes[i].key) *entry(&wider, tree->nodes[i].key) = tree->nodes[i];
    free(tree->nodes);
    *tree = wider;
}

/* Of a long run of numbers, just the first few, ever fewer, and the last. */
static V next_landmark(const Run *run, V place) {
    if (run->form != OF_MANY_NUMBERS || run->count <= SHORT_RUN || !place) return place + 1;
    return place == run->count - 1        ? run->count
           : place > (run->count - 1) / 2 ? run->count - 1
                                          : 2 * place;
}

/* A move not yet tried, or else the one with the highest upper confidence bound. */
static V selected(Game *g, const Tree *tree, U node) {
    V moves = usual(g, S[LEGAL]), untried = 0, best = 0;
    double highest = 0;
    EACH_RECORD(Run, run, moves)
        for (V place = 0; place < run->count; place = next_landmark(run, place)) {
            V move = move_in(g, run, place);
            Node *found = entry(tree, child(node, key_of(g, move)));
            if (!found->key) {
                untried = collected(g, untried, move);
                continue;
            }
            found->log += 1 / ((double)found->offered++ + 0.5);
            double visits = (double)larger(found->visits, 1);
            double bound = found->total / visits + __builtin_sqrt(found->log / visits);
            if (!best || bound > highest) best = move, highest = bound;
        }
    return untried ? op_at(g, untried, below(g, length(untried))) : best;
}

/* What is only shown must not stop the game, so a fault in it is left to Python. */
static void doubt(Game *g) {
    g->doubting = 1;
    S[WORK] = g->rules.work;
}

/* A bit for each player who has seen all of the move that was just made. */
static V witnesses(Game *g, V move) {
    const Shape *shape = SHAPE(op_kind(g, move));
    V named = 0, seats = -1;
    if (shape->secret) return 0;
    EACH(value, op_values(g, move))
        named = op_bor(g, named, cards_named(g, value, NTH(Slot, shape->slots, value_at)->cards));
    doubt(g);
    V seen = named ? audiences(g, named) : 0;
    g->doubting = 0;
    EACH_CARD(card, named) seats &= op_at(g, seen, card);
    return seats;
}

/* A bit for each of each player's rivals. */
static void find_rivals(Game *g, V sides, V *rivals) {
    if (g->rules.sides != NONE) {
        sides = new_list(g, g->rules.players);
        doubt(g);
        for (V seat = 0; seat < length(sides); seat++)
            items(g, sides)[seat] = evaluate(g, g->rules.sides, &seat);
        g->doubting = 0;
    }
    EACH(own, sides) {
        rivals[own_at] = 0;
        EACH(other, sides)
            if (other_at != own_at && (own == NONE || !op_eq(g, own, other)))
                rivals[own_at] |= (V)1 << other_at;
    }
}

static double mean_of(const double *values, V players) {
    double sum = 0;
    for (U left = (U)players; left; left &= left - 1) sum += values[__builtin_ctzll(left)];
    return players ? sum / __builtin_popcountll((U)players) : 0;
}

/* Plays on from the first move to the horizon, and gives its worth to the player. */
static double play_on(Game *g, Tree *tree, const Question *question, double weight, V move,
                      V *effort) {
    V players = g->rules.players, start[SEATS], mark[SEATS], rivals[SEATS], steps = 0, in_tree = 1;
    U nodes[SEATS];
    Step path[LONGEST];
    EACH(address, g->rules.totals)
        start[address_at] = mark[address_at] = S[address], nodes[address_at] = (U)address_at;
    find_rivals(g, question->sides, rivals);
    for (V count = 0;; count++) {
        V actor = S[ACTOR], scored = 0;
        advance(g, move);
        *effort -= EFFORT_A_MOVE + g->rules.work - S[WORK] + listed(g, S[LEGAL]);
        if (in_tree && actor != CHANCE) {
            U key = key_of(g, move);
            make_space(g, tree);
            Node *own = entry(tree, child(nodes[actor], key));
            if (!own->key && tree->count < MOST_NODES)
                own->key = child(nodes[actor], key), tree->count++;
            if (own->key) path[steps++] = (Step){actor, own->key};
            in_tree = own->visits > 0;
            V saw = in_tree ? witnesses(g, move) : 0;
            for (V player = 0; in_tree && player < players; player++)
                nodes[player] = player == actor
                                    ? own->key
                                    : child(child(nodes[player], (U)actor),
                                            saw >> player & 1 ? key : (U)op_kind(g, move));
        }
        EACH(address, g->rules.totals) {
            if (count < question->least_moves) mark[address_at] = S[address];
            scored |= mark[address_at] != S[address];
        }
        if (!S[LEGAL] || scored || count == LONGEST - 1) break;
        collect_garbage(g);
        move = in_tree && S[ACTOR] != CHANCE ? selected(g, tree, nodes[S[ACTOR]])
                                             : random_move(g, S[LEGAL]);
    }
    V won = winners(g), everyone = ((V)1 << players) - 1;
    double own[SEATS], worth[SEATS];
    EACH(address, g->rules.totals)
        own[address_at] = weight * (double)op_sub(g, S[address], start[address_at]) +
                          PRIZE * (won >> address_at & 1);
    for (V player = 0; player < players; player++)
        worth[player] = question->together ? mean_of(own, everyone)
                                           : own[player] - mean_of(own, rivals[player]);
    for (V i = 0; i < steps; i++) {
        Node *node = entry(tree, path[i].node);
        node->visits++;
        node->total += worth[path[i].player];
    }
    return worth[question->player];
}

/* The legal move that is shown as the one wanted, or 0. */
static V legal_like(Game *g, const Move *wanted) {
    EACH_RECORD(Run, run, S[LEGAL]) {
        V first = 0, stop = run->shape == wanted->shape ? run->count : 0;
        if (stop && run->form >= OF_NUMBERS) {
            first = larger(0, op_sub(g, op_at(g, wanted->shown, 0), run->items));
            stop = smaller(stop, first + 1);
        }
        for (V place = first; place < stop; place++) {
            V move = move_in(g, run, place);
            if (op_eq(g, RECORD(Move, move)->shown, wanted->shown)) return move;
        }
    }
    return 0;
}

static int tried(Game *g, Tree *tree, const Question *question, double weight, V move, V *effort,
                 double *worth) {
    switch (setjmp(g->way_out)) {
    case FAULTED: return FAULTED;
    case UNSURE: return UNSURE;
    }
    if (!(move = legal_like(g, NTH(Move, question->moves, move)))) return FAULTED;
    *worth = play_on(g, tree, question, weight, move, effort);
    return 0;
}

static V supposed_state(Game *g, const Question *question, U seed) {
    if (setjmp(g->way_out)) return 0;
    forget_if_full(g);
    if (question->redeal == NONE || !resample(g, RECORD(Redeal, question->redeal), seed)) return 0;
    return list_of(g, S, length(g->rules.initial));
}

/* Tries some moves on a deal for each seed, and adds up how much better than the rest each does.
 * It gives the number of deals done, or -1 if Python must do the whole search. It stops short at a
 * deal that it cannot make, which the next call then brings as `given`. `sums` has room for three
 * numbers a move: its total, its count, and its worth on the latest deal. */
EXPORTED V compare_moves(Game *g, Tree *tree, Batch *batch, const V *moves, const U *seeds,
                         double weight, double *sums) {
    const Question *question = RECORD(Question, batch->question);
    uint32_t floor = g->floor;
    for (V deal = 0; deal < batch->deals; deal++) {
        if (batch->playouts <= 0 || batch->effort <= 0) break;
        V state = batch->given, found = 0;
        U played = 0;
        double sum = 0;
        if (!state) {
            if (!(state = supposed_state(g, question, seeds[deal]))) return deal;
            set_floor(g);
        }
        for (V i = 0; i < batch->count && batch->playouts > 0 && batch->effort > 0; i++) {
            batch->playouts--;
            restore(g, state);
            g->luck = mixed(seeds[deal]);
            int failure =
                tried(g, tree, question, weight, moves[i], &batch->effort, &sums[3 * i + 2]);
            if (failure == UNSURE) return -1;
            if (!failure) played |= (U)1 << i, found++, sum += sums[3 * i + 2];
        }
        for (V i = 0; found > 1 && i < batch->count; i++)
            if (played >> i & 1)
                sums[3 * i] += sums[3 * i + 2] - sum / (double)found, sums[3 * i + 1]++;
        g->floor = floor;
    }
    return batch->deals;
}
