/* Lists and scores, within the limits. */
#include "operations.h"

enum { SHORT = 4 };

V joined_lists(Game *g, V a, V b) {
    V count = length(a) + length(b);
    if ((uint32_t)a + length(a) != g->top) a = list_of(g, items(g, a), length(a));
    list_of(g, items(g, b), length(b));
    return list_at((uint32_t)a, count);
}

V with_item(Game *g, V list, V item) {
    V count = length(list), found = new_list(g, count + SHORT), *to = items(g, found);
    /* A copy of a fixed size has no loop to mispredict. What follows the list is dropped. */
    if (count <= SHORT) memmove(to, items(g, list), SHORT * sizeof(V));
    else memcpy(to, items(g, list), (size_t)count * sizeof(V));
    to[count] = item;
    g->top -= SHORT - 1;
    return list_at((uint32_t)found, count + 1);
}

V op_reverse(Game *g, V list) {
    V found = new_list(g, length(list));
    EACH(item, list) items(g, found)[length(list) - 1 - item_at] = item;
    return found;
}

static int by_first(Game *g, V keys, V a, V b) {
    return compare(g, op_at(g, a, 0), op_at(g, b, 0));
}

V op_by_key(Game *g, V pairs) {
    V found = list_of(g, items(g, pairs), length(pairs));
    sort(g, found, by_first, 0);
    EACH(pair, found) items(g, found)[pair_at] = op_at(g, pair, 1);
    return found;
}

static Index index_of(Game *g, V list) {
    Index index = {0};
    EACH(item, list) index_add(g, &index, item);
    return index;
}

V op_without(Game *g, V list, V unwanted) {
    Index dropped = index_of(g, unwanted);
    V found = 0;
    EACH(item, list)
        if (index_find(g, &dropped, item) < 0) found = appended(g, found, item);
    return found;
}

V op_distinct(Game *g, V list) { return index_of(g, list).keys; }

static int from_seat(Game *g, V start, V a, V b) {
    return (a < start) != (b < start) ? (a < start) - (b < start) : (a > b) - (a < b);
}

V op_rotate(Game *g, V seats, V start) {
    V found = list_of(g, items(g, seats), length(seats)), *to = items(g, found);
    U all = (U)op_audience(g, seats);
    if (__builtin_popcountll(all) < length(seats)) return sort(g, found, from_seat, start), found;
    for (all = all >> start | all << (64 - start) % 64; all; all &= all - 1)
        *to++ = (__builtin_ctzll(all) + start) % 64;
    return found;
}

V op_audience(Game *g, V seats) {
    V found = 0;
    EACH(seat, seats)
        if (seat != NONE) found |= (V)1 << seat;
    return found;
}

void make_room(Game *g, V count) {
    if (count > g->rules.list_length) fault(g);
    charge(g, count >> 5);
}

V op_bounded_range(Game *g, V low, V high) {
    if (high < low) return 0;
    V count = op_add(g, op_sub(g, high, low), 1);
    make_room(g, count);
    V found = new_list(g, count);
    for (V i = 0; i < count; i++) items(g, found)[i] = low + i;
    return found;
}

V op_bounded_concat(Game *g, V a, V b) {
    make_room(g, length(a) + length(b));
    return op_concat(g, a, b);
}

V op_bounded_copies(Game *g, V list, V times) {
    if (!list || times <= 0) return 0;
    make_room(g, op_mul(g, length(list), times));
    V found = 0;
    while (times--) found = op_concat(g, found, list);
    return found;
}

/* Each newcomer looks, breadth first, for a chain of others who can move over. */
V op_bounded_match(Game *g, V partners) {
    V total = 0, count = length(partners);
    Index known = {0};
    EACH(list, partners) total += length(list);
    charge(g, count * total >> 4);
    EACH(list, partners)
        EACH(item, list) index_add(g, &known, item);
    V *holder = items(g, filled(g, length(known.keys), -1)), *held = items(g, filled(g, count, -1));
    V *reached_by = items(g, filled(g, length(known.keys), -1));
    V *reached_from = items(g, new_list(g, length(known.keys))),
      *queue = items(g, new_list(g, count));
    for (V newcomer = 0; newcomer < count; newcomer++) {
        V spare = -1, waiting = 1;
        queue[0] = newcomer;
        for (V next = 0; next < waiting && spare < 0; next++)
            EACH(item, op_at(g, partners, queue[next])) {
                V found = index_find(g, &known, item);
                if (reached_by[found] == newcomer) continue;
                reached_by[found] = newcomer;
                reached_from[found] = queue[next];
                if (holder[found] < 0) spare = found;
                else queue[waiting++] = holder[found];
            }
        if (spare < 0) return 0;
        while (spare >= 0) {
            V seeker = holder[spare] = reached_from[spare], given_up = held[seeker];
            held[seeker] = spare;
            spare = given_up;
        }
    }
    return 1;
}

/* Moves `size` rising places among `count` on to the next such choice, if there is one. */
int next_combination(V *places, V size, V count) {
    V at = size;
    while (at && places[at - 1] == count - size + at - 1) at--;
    if (!at) return 0;
    for (places[at - 1]++; at < size; at++) places[at] = places[at - 1] + 1;
    return 1;
}

/* It is more than `most` wherever the true number is. */
static V ways_to_choose(V count, V size, V most) {
    __int128 ways = 1;
    for (V i = 0; i < smaller(size, count - size) && ways <= most; i++)
        ways = ways * (count - i) / (i + 1);
    return ways > most ? most + 1 : (V)ways;
}

V op_subsets(Game *g, V given, V least, V most) {
    V cards = op_cards(g, op_mask(g, given)), count = length(cards), work = length(given) >> 4;
    least = larger(least, 0);
    most = smaller(most, count);
    if (length(given) > 3) {
        for (V size = least; size <= most; size++) {
            work += op_mul(g, ways_to_choose(count, size, g->rules.work), 1 + size / 8);
            if (work > g->rules.work) fault(g);
        }
        charge(g, work);
    }
    V found = 0, *places = items(g, new_list(g, count));
    for (V size = least; size <= most; size++) {
        for (V i = 0; i < size; i++) places[i] = i;
        do {
            V subset = new_list(g, size);
            for (V i = 0; i < size; i++) items(g, subset)[i] = op_at(g, cards, places[i]);
            found = collected(g, found, subset);
        } while (next_combination(places, size, count));
    }
    return found;
}

V op_bounded_subsets(Game *g, V cards) {
    V count = op_popcount(g, op_mask(g, cards));
    make_room(g, ((V)1 << smaller(count, 62)) - 1);
    return op_subsets(g, cards, 1, count);
}

V op_if_able_for_each(Game *g, V before, V kept, V position) {
    Index keep = index_of(g, kept), able = {0};
    V found = 0;
    EACH(candidate, kept) index_add(g, &able, op_at(g, candidate, position));
    EACH(each, before)
        if (index_find(g, &keep, each) >= 0 || index_find(g, &able, op_at(g, each, position)) < 0)
            found = appended(g, found, each);
    return found;
}

/* The addresses to which a seat's points go, and whether it is the one that a tally lists. */
static V slots_of(Game *g, V line, V seat) {
    return op_at(g, op_at(g, g->rules.score_slots, line), seat);
}

V op_award(Game *g, V line, V seat, V points) {
    EACH(address, op_first_few(g, slots_of(g, line, seat), 2))
        S[address] = op_add(g, S[address], points);
    return 0;
}

V op_tally(Game *g, V lines) {
    EACH(pair, lines) {
        V line = op_at(g, pair, 0), next = 0;
        for (V seat = 0; seat < g->rules.seats; seat++)
            if (op_item(g, slots_of(g, line, seat), 3) == 1)
                op_award(g, line, seat, op_at(g, op_at(g, pair, 1), next++));
    }
    return 0;
}

V op_itemise(Game *g, V line, V seat, V points, V reason) {
    if (!points || !slots_of(g, line, seat)) return 0;
    V kept = op_last_few(g, S[g->rules.reasons], g->rules.most_reasons - 1);
    return S[g->rules.reasons] = appended(g, kept, LIST(line, seat, points, reason));
}
