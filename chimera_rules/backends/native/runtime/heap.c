/* Comparing, sorting, moving and remembering values. */
#include "values.h"

enum { FEW = 8, ROOM_TO_GROW = 1 << 15 };

static int holds_values(V value) { return value < LEAST_NUMBER && !(value & RAW); }

int same_words(Game *g, V a, V b) {
    if (a >> 32 != b >> 32) return 0;
    const V *x = items(g, a), *y = items(g, b);
    for (V i = 0; i < length(a); i++)
        if (a & RAW ? x[i] != y[i] : !op_eq(g, x[i], y[i])) return 0;
    return 1;
}

U hash(Game *g, V value) {
    if (value >= LEAST_NUMBER) return mixed((U)value);
    U found = (U)length(value) + 1;
    EACH(item, value) found = mixed(found * 31 + (value & RAW ? (U)item : hash(g, item)));
    return found;
}

/* None comes first, and lists go item by item. */
int compare(Game *g, V a, V b) {
    if (a == b) return 0;
    if (a == NONE || b == NONE || (a >= LEAST_NUMBER && b >= LEAST_NUMBER)) return a < b ? -1 : 1;
    if (!a || !b) return a ? 1 : -1;
    /* The words of a text are not here to be put in order. */
    if (a & TEXT) return same_words(g, a, b) ? 0 : (int)unsure(g);
    for (V i = 0; i < smaller(length(a), length(b)); i++) {
        int order = compare(g, items(g, a)[i], items(g, b)[i]);
        if (order) return order;
    }
    return (length(a) > length(b)) - (length(a) < length(b));
}

V filled(Game *g, V count, V value) {
    V list = new_list(g, count);
    for (V i = 0; i < count; i++) items(g, list)[i] = value;
    return list;
}

static V capacity(V count) { return (V)2 << (63 - __builtin_clzll((U)(count - 1) | 15)); }

V *grow(Game *g, V *list, V count) {
    V had = length(*list), room = *list;
    if (!had || had + count > capacity(had)) {
        room = new_list(g, capacity(had + count));
        memcpy(items(g, room), items(g, *list), (size_t)had * sizeof(V));
    }
    *list = list_at((uint32_t)room, had + count);
    return items(g, room) + had;
}

static V *entry_for(Game *g, const Index *index, V key) {
    V *table = items(g, index->table);
    U last = (U)length(index->table) - 1, at = hash(g, key) & last;
    while (table[at] >= 0 && !op_eq(g, op_at(g, index->keys, table[at]), key)) at = (at + 1) & last;
    return table + at;
}

V index_find(Game *g, const Index *index, V key) {
    if (index->table) return *entry_for(g, index, key);
    EACH(known, index->keys)
        if (op_eq(g, known, key)) return known_at;
    return -1;
}

V index_add(Game *g, Index *index, V key) {
    V found = index_find(g, index, key), count = length(index->keys);
    if (found >= 0) return found;
    *grow(g, &index->keys, 1) = key;
    if (count >= FEW && 2 * count >= length(index->table)) {
        index->table = filled(g, 4 * capacity(count), -1);
        EACH(known, index->keys) *entry_for(g, index, known) = known_at;
    } else if (index->table) {
        *entry_for(g, index, key) = count;
    }
    return count;
}

void sort(Game *g, V list, Order *order, V keys) {
    V count = length(list), half = count / 2, *all = items(g, list);
    if (count <= FEW) {
        for (V i = 1; i < count; i++) {
            V item = all[i], at = i;
            for (; at && order(g, keys, all[at - 1], item) > 0; at--) all[at] = all[at - 1];
            all[at] = item;
        }
        return;
    }
    sort(g, slice(list, 0, half), order, keys);
    sort(g, slice(list, half, count - half), order, keys);
    if (order(g, keys, all[half - 1], all[half]) <= 0) return;
    uint32_t top = g->top;
    const V *left = items(g, list_of(g, all, half));
    for (V a = 0, b = half, to = 0; a < half;)
        all[to++] = b < count && order(g, keys, left[a], all[b]) > 0 ? all[b++] : left[a++];
    g->top = top;
}

static int by_key(Game *g, V keys, V a, V b) {
    return compare(g, op_at(g, keys, a), op_at(g, keys, b));
}

V ranking(Game *g, V keys) {
    V places = new_list(g, length(keys));
    for (V i = 0; i < length(keys); i++) items(g, places)[i] = i;
    sort(g, places, by_key, keys);
    return places;
}

/* A copy of all that is above the floor and not remembered, for when it has been moved `down`. */
static V copied(Game *g, V value, uint32_t floor, uint32_t down) {
    uint32_t start = (uint32_t)value;
    if (value >= LEAST_NUMBER || start + length(value) <= floor || start >= g->end) return value;
    V copy = list_of(g, items(g, value), length(value));
    if (holds_values(value))
        EACH(item, copy) items(g, copy)[item_at] = copied(g, item, floor, down);
    return value - start + (uint32_t)((uint32_t)copy - down);
}

/* Only at a decision, since it keeps just what can be reached from the state. */
void collect_garbage(Game *g) {
    if (g->top <= g->crowded) return;
    uint32_t from = g->top;
    for (V slot = 0; slot < length(g->rules.initial); slot++)
        S[slot] = copied(g, S[slot], g->floor, from - g->floor);
    uint32_t kept = g->top - from;
    memmove(S + g->floor, S + from, kept * sizeof(V));
    g->top = g->floor + kept;
    g->crowded = g->top + kept + ROOM_TO_GROW;
}

/* What is on the heap now stays there. */
void set_floor(Game *g) {
    g->floor = g->top;
    g->crowded = g->top + ROOM_TO_GROW;
}

static Memo *memo_for(Game *g, const V key[5]) {
    U found = 0;
    for (int i = 0; i < 5; i++) found = (found + (U)key[i]) * 0x9e3779b97f4a7c15;
    return &g->memos[mixed(found) % MEMOS];
}

/* A key holds numbers and none, and does not start with 0. */
const Memo *recalled(Game *g, const V key[5]) {
    const Memo *memo = memo_for(g, key);
    return memcmp(memo->key, key, sizeof memo->key) ? NULL : memo;
}

V remember(Game *g, const V key[5], V value, V work) {
    uint32_t from = g->top, room = g->end + MEMO_WORDS - g->memo_top;
    if (room < MEMO_WORDS / 8) return value;
    V copy = copied(g, value, g->constants_end, from - g->memo_top);
    uint32_t size = g->top - from;
    g->top = from;
    if (size > room) return value;
    memcpy(S + g->memo_top, S + from, size * sizeof(V));
    g->memo_top += size;
    Memo *memo = memo_for(g, key);
    *memo = (Memo){{key[0], key[1], key[2], key[3], key[4]}, copy, work};
    return copy;
}

/* Only between games, since a state may hold what is remembered. */
void forget_if_full(Game *g) {
    if (g->memo_top - g->end < MEMO_WORDS * 3 / 4) return;
    memset(g->memos, 0, sizeof g->memos);
    g->memo_top = g->end;
}
