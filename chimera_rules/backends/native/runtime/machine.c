/* Runs the program's code from one decision to the next. */
#include "operations.h"

/* The points that compiler/ir/resume.py gives to the frame below all others, and to the end. */
enum { BOTTOM, END };
/* Python stops near a thousand frames, so a game that might come close is left to it. */
enum { MOST_FRAMES = 400, MOST_STEPS = 100 };

V fault(Game *g) { longjmp(g->way_out, g->doubting ? UNSURE : FAULTED); }
V unsure(Game *g) { longjmp(g->way_out, UNSURE); }

/* The value of one of the program's functions, on what is left of the allowance of work. */
V evaluate(Game *g, V function, const V *arguments) {
    charge(g, op_at(g, g->rules.costs, function));
    int frames = g->frames;
    if ((g->frames += (int)g->rules.frames_a_call) > MOST_FRAMES) unsure(g);
    V found = call(g, function, arguments);
    g->frames = frames;
    return found;
}

V evaluate_afresh(Game *g, V function, const V *arguments) {
    S[WORK] = g->rules.work;
    S[DEPTH] = 0;
    return evaluate(g, function, arguments);
}

void descend(Game *g) {
    if (S[DEPTH]++ >= g->rules.call_depth) fault(g);
    if (++g->frames > MOST_FRAMES) unsure(g);
}

void ascend(Game *g) {
    S[DEPTH]--;
    g->frames--;
}

void check_frames(Game *g, V frame) {
    for (V depth = 1; op_at(g, frame, 0) != BOTTOM; depth++, frame = op_at(g, frame, 1)) {
        if (depth >= g->rules.call_depth) fault(g);
        if (depth > MOST_STEPS) unsure(g);
    }
}

static void ask_nobody(Game *g) {
    S[FRAME] = S[SEAT] = S[ACTOR] = NONE;
    S[LEGAL] = 0;
}

V end_game(Game *g) {
    ask_nobody(g);
    S[OVER] = 1;
    return 0;
}

static void run(Game *g, V frame, V move) {
    while (frame && op_at(g, frame, 0) != BOTTOM) frame = resume(g, frame, move);
    if (frame) ask_nobody(g);
}

/* Drops all that is above the floor. */
void restore(Game *g, V state) {
    g->top = g->floor;
    set_floor(g);
    g->frames = g->doubting = 0;
    g->seeds = NULL;
    g->moves = g->unattended = g->choices = 0;
    memcpy(S, items(g, state), (size_t)length(state) * sizeof(V));
}

/* A function that can wait begins at a point that comes after those of the IR. */
void start(Game *g) {
    S[WORK] = g->rules.work;
    run(g, LIST(length(g->rules.points) + g->rules.play_game, LIST(BOTTOM)), 0);
}

void advance(Game *g, V move) {
    g->moves++;
    run(g, S[FRAME], move);
}

static const Point *pending(Game *g) { return NTH(Point, g->rules.points, op_at(g, S[FRAME], 0)); }

/* Works out the pending decision's moves afresh. */
V offer(Game *g) { return evaluate_afresh(g, pending(g)->offer, items(g, S[FRAME]) + 2); }

V out_of_turn(Game *g, V seat) {
    if (g->rules.out_of_turn == NONE || !pending(g)->asks || seat == S[SEAT]) return 0;
    V actor = S[ACTOR], work = S[WORK], moves = 0;
    V player = evaluate_afresh(g, g->rules.decider, &seat);
    if (player >= 0 && player < g->rules.players) {
        S[ACTOR] = player;
        moves = evaluate_afresh(g, g->rules.out_of_turn, &seat);
    }
    S[ACTOR] = actor;
    S[WORK] = work;
    return moves;
}

/* A bit for each player who has won. */
V winners(Game *g) {
    if (!S[OVER]) return 0;
    V seats = op_audience(g, evaluate_afresh(g, g->rules.winners, NULL));
    return seats & (((V)1 << g->rules.players) - 1);
}
