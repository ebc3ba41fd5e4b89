/* Puts matches together from their items, dropping at once whatever cannot be finished. */
#include "matcher.h"

#define COUNT(Type, list) (length(list) / WORDS(Type))

/* An item that may be added. In a level, `next` is the first option that is still open. */
typedef struct {
    V cards, naturals, barred, heights, length, next;
} Option;

static V barred_by(Game *g, V naturals, V kin) {
    V barred = 0;
    if (!kin) return 0;
    charge(g, op_popcount(g, naturals) >> 1);
    EACH_CARD(card, naturals) barred = op_bor(g, barred, op_at(g, kin, card));
    return barred;
}

static void add_option(Game *g, V *options, const Match *match, V kin) {
    V barred = barred_by(g, match->naturals, kin);
    PUSH(Option, *options, match->cards, match->naturals, barred, match->heights, match->length);
}

static void add_if_it_fits(Game *g, V *level, const Option *before, const Option *option, V next) {
    if (op_band(g, option->cards, before->cards) || op_band(g, option->naturals, before->barred))
        return;
    PUSH(Option, *level, op_bor(g, before->cards, option->cards),
         op_bor(g, before->naturals, option->naturals), op_bor(g, before->barred, option->barred),
         next ? op_concat(g, before->heights, option->heights) : 0, option->length, next);
}

static int highest_first(Game *g, V matches, V a, V b) {
    return compare(g, RECORD(Match, matches)[b].heights, RECORD(Match, matches)[a].heights);
}

V extended(Game *g, V partials, V matches, Need need, V kin) {
    V count = COUNT(Match, matches), order = new_list(g, count), options = 0, longest = 0,
      found = 0;
    for (V i = 0; i < count; i++) items(g, order)[i] = i;
    sort(g, order, highest_first, matches);
    EACH(next, order) add_option(g, &options, RECORD(Match, matches) + next, kin);
    EACH_RECORD(Match, match, matches) longest = larger(longest, length(match->heights));
    charge(g, count * (1 + (longest >> 4)));
    EACH_RECORD(Partial, before, partials) {
        V least = need.least == NONE ? before->many : need.least, level = 0;
        V most = need.least == NONE ? before->many : need.most;
        least = larger(least, -op_div(g, op_popcount(g, before->used) - need.cards, need.largest));
        PUSH(Option, level, before->used, before->naturals, before->barred);
        for (V taken = 0; taken <= smaller(most, count); taken++) {
            if (taken >= least) {
                charge(g, COUNT(Option, level) *
                              (2 + ((length(before->heights) + taken * longest) >> 4)));
                EACH_RECORD(Option, each, level) {
                    /* A wild card is as high as the highest other. */
                    V wild = each->heights ? larger(taken - length(each->heights), 0) : 0;
                    V heights = op_concat(g, before->heights,
                                          wild ? filled(g, wild, op_at(g, each->heights, 0)) : 0);
                    PUSH(Partial, found, each->cards, each->naturals, each->barred,
                         op_concat(g, heights, each->heights), before->length + taken,
                         most == 1 ? each->length : taken);
                }
            }
            if (taken == most || !level) break;
            V stop = count - larger(least - taken - 1, 0), tries = 0, above = 0;
            EACH_RECORD(Option, each, level) tries += larger(stop - each->next, 0);
            charge(g, 1 + tries * (1 + (taken * longest >> 4)) / 2);
            EACH_RECORD(Option, each, level)
                for (V i = each->next; i < stop; i++)
                    add_if_it_fits(g, &above, each, RECORD(Option, options) + i, i + 1);
            level = above;
        }
    }
    return found;
}

/* The places that have items, in order, and for each the list of the words of its items. */
typedef struct {
    V places, matches;
} Ladder;

static Ladder ladder_of(Game *g, V matches, const Pattern *pattern, const Reading *reading) {
    V places = 0, owners = 0;
    Ladder ladder = {0};
    EACH_RECORD(Match, match, matches) {
        V own = op_head(g, match->heights, 1);
        if (pattern->places != NONE) own = op_at(g, reading->places, op_lowest(g, match->naturals));
        EACH(place, own) {
            if (place < -INT64_MAX / 2 || place > INT64_MAX / 2) unsure(g);
            places = collected(g, places, place);
            owners = collected(g, owners, match - RECORD(Match, matches));
        }
    }
    charge(g, length(places));
    EACH(next, ranking(g, places)) {
        if (!ladder.places || last_of(g, ladder.places) != op_at(g, places, next)) {
            ladder.places = collected(g, ladder.places, op_at(g, places, next));
            ladder.matches = collected(g, ladder.matches, 0);
        }
        V *own = items(g, ladder.matches) + length(ladder.matches) - 1;
        *own =
            op_concat(g, *own, slice(matches, op_at(g, owners, next) * WORDS(Match), WORDS(Match)));
    }
    return ladder;
}

/* `rung` is the first of the ladder's places that is at the start or after it. */
static void climb(Game *g, V *found, Ladder ladder, V rung, V start, V wild, const Reading *reading,
                  Need need) {
    V level = 0, spare = COUNT(Match, wild);
    PUSH(Option, level, 0);
    for (V place = start; place < start + need.most; place++) {
        V options = 0, above = 0, here = 0, size = place - start + 1;
        if (op_item(g, ladder.places, rung + 1) == place) here = op_at(g, ladder.matches, rung++);
        EACH_RECORD(Match, match, here) add_option(g, &options, match, reading->kin);
        charge(g, 1 + COUNT(Option, level) * (COUNT(Option, options) + spare) / 2);
        EACH_RECORD(Option, each, level)
            EACH_RECORD(Option, option, options) add_if_it_fits(g, &above, each, option, 0);
        /* Wild cards are taken in the pack's order, so that each set of them comes once. */
        if (place <= reading->last)
            EACH_RECORD(Option, each, level)
                EACH_RECORD(Match, card, wild)
                    if (is_below(g, less(g, each->cards, each->naturals), card->cards))
                        add_if_it_fits(g, &above, each, &(Option){card->cards}, 0);
        if (!(level = above)) return;
        if (size < need.least) continue;
        charge(g, 2 * COUNT(Option, level));
        V heights = LIST(place);
        EACH_RECORD(Option, each, level)
            PUSH(Partial, *found, each->cards, each->naturals, each->barred, heights, size, size);
    }
}

V sequences(Game *g, V matches, V wild, const Pattern *pattern, const Reading *reading, Need need) {
    Ladder ladder = ladder_of(g, matches, pattern, reading);
    V spare = COUNT(Match, wild), count = length(ladder.places), found = 0, start = NONE;
    need.least = larger(larger(need.least, -op_div(g, -need.cards, need.largest)), 1);
    charge(g, count * (1 + spare));
    EACH(place, ladder.places)
        for (start = larger(start, place - spare); start <= place; start++) {
            if ((spare && start < reading->first) || need.least > count + spare) continue;
            charge(g, 1 + need.least / 8);
            V held = 0;
            while (place_at + held < count &&
                   op_at(g, ladder.places, place_at + held) < start + need.least)
                held++;
            if (need.least - held <= spare)
                climb(g, &found, ladder, place_at, start, wild, reading, need);
        }
    return found;
}
