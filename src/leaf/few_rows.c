/* Grows, prunes and joins the inner and the outer row of a few items. */
#include "leaf/few_rows.h"

#include "bound/lattice.h"
#include "runtime/workspace.h"

#include <string.h>

/* The first stage's block is three rows of this room. */
enum { FIRST_ROOM = 2 * PN_FEW_FIRST_STATES / 3, ROOM_GROWTH = 4 };

/* Each state is heavier than the last, and worth more. */
typedef struct row {
    pn_few_state *states;
    size_t length;
    int64_t removable, addable; /* the weights of the items that it has not flipped, at most */
    int64_t target;             /* at its last step */
} row;

typedef struct rows {
    pn_few_search *search;
    row inner, outer;    /* both start from the prefix, and flip different items */
    pn_few_state *spare; /* for the next merge */
    pn_few_state *block; /* that has those three, in any order */
    size_t room;        /* of each, which is at least twice the length of a row that takes a step */
    size_t first, last; /* the outer row has the items before `first`, and from `last` on */
    int64_t divisor;    /* of the values that may be flipped */
    size_t joined_pairs;  /* that the last join tried, */
    uint64_t joined_work; /* and the work before it */
} rows;

static void place_rows(rows *r, pn_few_state *block, size_t room) {
    r->block = r->outer.states = block;
    r->spare = block + room;
    r->inner.states = block + 2 * room;
    r->room = room;
}

static void release(const rows *r) {
    if (r->room > FIRST_ROOM)
        PN_DELETE(r->search->run, r->block, 3 * r->room);
}

static bool enlarge(rows *r, size_t room) {
    pn_few_state *block = NULL;
    if (!PN_NEW(r->search->run, block, 3 * room))
        return false;
    memcpy(block, r->outer.states, r->outer.length * sizeof *block);
    memcpy(block + 2 * room, r->inner.states, r->inner.length * sizeof *block);
    release(r);
    place_rows(r, block, room);
    return true;
}

/* Of equal weights, the more valuable goes first. */
static inline bool is_lighter(pn_few_state a, pn_few_state b) {
    return a.excess - (a.value > b.value) < b.excess;
}

/* Sorts states by the leading bits of their weights, by counting, into at most twice as many
 * buckets. */
static void sort_roughly(const pn_few_state *states, size_t count, pn_few_state *sorted) {
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        least = pn_min(least, states[i].excess);
        greatest = pn_max(greatest, states[i].excess);
    }
    int shift = (int)pn_max(pn_bit_length(greatest - least) - pn_bit_length(count), 0);
    size_t buckets = (size_t)((greatest - least) >> shift) + 1;
    uint16_t places[2 * PN_FEW_FIRST_STATES + 1];
    memset(places, 0, (buckets + 1) * sizeof *places);
    for (size_t i = 0; i < count; i++)
        places[((states[i].excess - least) >> shift) + 1]++;
    for (size_t bucket = 1; bucket < buckets; bucket++)
        places[bucket] += places[bucket - 1];
    for (size_t i = 0; i < count; i++)
        sorted[places[(states[i].excess - least) >> shift]++] = states[i];
}

/* An insertion sort finishes that, and then the dominated states are dropped. */
static void fill_row(row *to, const pn_few_state *states, size_t count) {
    pn_few_state *sorted = to->states;
    sort_roughly(states, count, sorted);
    for (size_t i = 1; i < count; i++) {
        pn_few_state state = sorted[i];
        size_t place = i;
        for (; place > 0 && is_lighter(state, sorted[place - 1]); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = state;
    }
    int64_t last = -1;
    to->length = 0;
    for (size_t i = 0; i < count; i++) {
        pn_few_state state = sorted[i];
        sorted[to->length] = state;
        to->length += state.value > last;
        last = pn_max(last, state.value);
    }
}

/* A selection that reaches the target is worth the prefix's value and a multiple of the divisor. */
static void raise_target(rows *r) {
    pn_few_search *s = r->search;
    s->target = pn_max(s->target, s->best.value + 1);
    if (r->divisor > 1) {
        int64_t past = (s->target - s->prefix.value - 1) % r->divisor + 1;
        s->target = pn_clamp((pn_wide)s->target + r->divisor - past, 0, INT64_MAX);
    }
}

/* Only the items that may still be flipped span the lattice. The break item is one of them, since
 * it costs nothing. */
static void bound_by_lattice(rows *r) {
    pn_few_search *s = r->search;
    assert(s->target <= s->bound);
    pn_item flippable[PN_FEW];
    size_t count = 0;
    size_t place = 0;
    do {
        flippable[count] = s->items[place];
        count += pn_few_may_flip(s, place, place < s->split ? -1 : 1);
    } while (++place < s->n);
    pn_relaxation linear = {.multipliers = pn_multipliers_at(&s->items[s->split]),
                            .value = s->prefix.value,
                            .slack = -s->prefix.excess};
    s->bound = pn_lattice_bound(s->run, flippable, count, &linear, s->target);
    for (size_t i = 0; i < count && r->divisor != 1 && s->target <= s->bound; i++)
        r->divisor = pn_gcd(flippable[i].value, r->divisor);
    raise_target(r);
}

#define IS_UNPREDICTABLE(test) __builtin_expect_with_probability((test), 1, 0.5)

/* The empty statement hides that the places are neighbours, so that this is one conditional move.
 */
static inline const pn_few_state *stay_if_negative(int64_t test, const pn_few_state *place) {
    const pn_few_state *next = place + 1;
    __asm__("" : "+r"(next));
    return IS_UNPREDICTABLE(test < 0) ? place : next;
}

typedef struct stretch {
    const pn_few_state *at, *end;
} stretch;

/* Merges two rows with no branch, as dp/interleave.c does for states that carry no selection. The
 * lighter state goes out if it beats the last value, and the other stays only if it is both heavier
 * and worth more. It is out of line since it needs every register. */
__attribute__((noinline)) static pn_few_state *merge(stretch a, stretch b, pn_few_state *out) {
    int64_t last = -1;
    while (a.at < a.end && b.at < b.end) {
        pn_few_state kept = *a.at;
        pn_few_state flipped = *b.at;
        int64_t more_weight = flipped.excess - kept.excess;
        int64_t more_value = flipped.value - kept.value;
        /* Each stays for the next turn if it is both the heavier and the more valuable. */
        a.at = stay_if_negative(more_weight & more_value, a.at);
        b.at = stay_if_negative(-more_weight & -more_value, b.at);
        /* The heavier counts as -1, so this is the lighter's value, or the greater in a tie. */
        int64_t value = pn_max(kept.value | more_weight >> 63, flipped.value | -more_weight >> 63);
        uint64_t taken =
            IS_UNPREDICTABLE(more_weight >= (more_value > 0)) ? kept.taken : flipped.taken;
        *out = (pn_few_state){
            .excess = pn_min(kept.excess, flipped.excess), .value = value, .taken = taken};
        out += value > last;
        last = pn_max(last, value);
    }
    for (stretch rest = a.at < a.end ? a : b; rest.at < rest.end; rest.at++) {
        pn_few_state state = *rest.at;
        *out = state;
        out += state.value > last;
    }
    return out;
}

/* Writes a row's states with a flip, which may be none, and prunes them. A state is dropped if
 * removing every other item would not make it fit, or if a better one has room to add them all.
 * Otherwise it is bounded at the ratio `gain` if it fits, and at `loss` if not. */
static inline stretch prune(rows *r, const row *own, pn_few_state flip, pn_state gain,
                            pn_state loss, pn_few_state *to) {
    pn_few_search *s = r->search;
    const pn_few_state *from = own->states;
    const pn_few_state *end = from + own->length;
    while (end > from && end[-1].excess + flip.excess > own->removable)
        end--;
    while (end - from > 1 && from[1].excess + flip.excess <= -own->addable)
        from++;
    pn_few_state *out = to;
    const bool narrow = s->narrow;
    int64_t target = s->target;
    for (; from < end && from->excess + flip.excess <= 0; from++) {
        pn_few_state state = pn_few_flipped(*from, flip);
        *out = state;
        out += pn_few_reaches(state, gain, target, narrow);
    }
    if (from > own->states && from[-1].value + flip.value > s->best.value) {
        s->best = pn_few_flipped(from[-1], flip);
        raise_target(r);
    }
    for (target = s->target; from < end; from++) {
        pn_few_state state = pn_few_flipped(*from, flip);
        *out = state;
        out += pn_few_reaches(state, loss, target, narrow);
    }
    return (stretch){.at = to, .end = out};
}

/* Gives a row one more flip. Pruning costs less than merging, so it comes first. The outer row's
 * bound is always the same, so its old states need it again only for a new target. */
static void step(rows *r, row *own, pn_few_state flip, pn_state gain, pn_state loss) {
    pn_few_search *s = r->search;
    pn_few_state *old = own->states;
    own->addable -= pn_max(flip.excess, 0);
    own->removable -= pn_max(-flip.excess, 0);
    stretch kept = {.at = old, .end = old + own->length};
    stretch flipped = prune(r, own, flip, gain, loss, old + own->length);
    if (own == &r->inner || own->target < s->target)
        kept = prune(r, own, (pn_few_state){0}, gain, loss, old);
    s->work += own->length;
    own->target = s->target;
    own->states = r->spare;
    own->length = (size_t)(merge(kept, flipped, own->states) - own->states);
    r->spare = old;
}

static bool adds_next(const rows *r, size_t turn) {
    return r->search->low <= r->first || (r->search->high < r->last && turn % 2 == 0);
}

/* The bound covers the outer row's items too, since they are further out. */
static void grow_inner(rows *r) {
    pn_few_search *s = r->search;
    pn_few_state flip = pn_few_expand(s, adds_next(r, s->steps));
    step(r, &r->inner, flip, pn_few_gain(s), pn_few_loss(s));
}

/* Items on both sides of the break are outside this row, so its bound is at the break item's ratio.
 */
static void grow_outer(rows *r) {
    pn_few_search *s = r->search;
    bool adding = adds_next(r, r->first + s->n - r->last);
    size_t place = adding ? --r->last : r->first++;
    int64_t sign = adding ? 1 : -1;
    if (pn_few_may_flip(s, place, sign))
        step(r, &r->outer, pn_few_flip(s, place, sign), s->break_item, s->break_item);
}

/* Two pointers: each inner state meets the heaviest outer one with which it fits. */
static void join(rows *r) {
    pn_few_search *s = r->search;
    const pn_few_state prefix = s->prefix;
    const pn_few_state *inner = r->inner.states;
    const pn_few_state *const end = inner + r->inner.length;
    const pn_few_state *const first = r->outer.states;
    const pn_few_state *pair[2] = {NULL, NULL};
    int64_t best = s->best.value;
    for (const pn_few_state *past = first + r->outer.length; inner < end && past > first;) {
        int64_t excess = inner->excess + (past[-1].excess - prefix.excess);
        int64_t value = inner->value + (past[-1].value - prefix.value);
        if (__builtin_expect((value & (excess - 1) >> 63) > best, 0)) {
            best = value;
            pair[0] = inner;
            pair[1] = past - 1;
            if (best >= s->bound)
                break;
        }
        if (excess <= 0)
            inner++;
        else
            past--;
    }
    if (pair[0])
        s->best = (pn_few_state){.excess = pair[0]->excess + (pair[1]->excess - prefix.excess),
                                 .value = best,
                                 .taken = pair[0]->taken ^ pair[1]->taken ^ prefix.taken};
    raise_target(r);
    r->joined_pairs = r->inner.length * r->outer.length;
    r->joined_work = s->work;
}

/* Once there are several times as many pairs, or a join would cost little beside the steps since
 * the last. */
static bool join_is_due(const rows *r) {
    size_t inner = r->inner.length;
    size_t outer = r->outer.length;
    return outer > 1 &&
           (inner * outer >= pn_tuning.few_pair_growth * r->joined_pairs ||
            r->search->work - r->joined_work >= pn_tuning.few_join_delay * (inner + outer));
}

static bool have_met(const rows *r) {
    return r->search->low <= r->first && r->search->high >= r->last;
}

static bool is_over(const rows *r) {
    return r->inner.length == 0 || r->search->target > r->search->bound;
}

/* The shorter row takes the next item. The inner one counts as a little shorter than it is, since
 * it may run empty, which is a proof too. False if it lacks the room or the work. */
static bool grow(rows *r) {
    bool outer = (double)r->outer.length < (double)r->inner.length * pn_tuning.few_outer_share;
    size_t length = outer ? r->outer.length : r->inner.length;
    if (r->search->work + length > pn_tuning.few_work ||
        (2 * length > r->room && !enlarge(r, ROOM_GROWTH * r->room)))
        return false;
    if (outer)
        grow_outer(r);
    else
        grow_inner(r);
    return true;
}

static bool search_rows(rows *r) {
    while (!is_over(r) && !have_met(r) && grow(r))
        if (!is_over(r) && join_is_due(r))
            join(r);
    if (!is_over(r) && r->joined_work < r->search->work)
        join(r);
    return is_over(r) || have_met(r);
}

static int64_t weight_of(const pn_few_search *s, size_t from, size_t to) {
    return (int64_t)pn_total_of(s->items + from, to - from).weight;
}

bool pn_search_few_rows(pn_few_search *s, pn_few_state *block, const pn_few_state *states,
                        size_t count) {
    assert(count <= PN_FEW_FIRST_STATES);
    rows r = {.search = s, .last = s->n};
    bound_by_lattice(&r);
    if (s->target > s->bound)
        return true;
    _Static_assert(PN_FEW_FIRST_STATES + FIRST_ROOM / 2 <= 2 * FIRST_ROOM,
                   "states that need no larger block end before the inner row begins");
    place_rows(&r, block, FIRST_ROOM);
    if (2 * count > FIRST_ROOM && !enlarge(&r, 2 * count))
        return false;
    r.inner.removable = weight_of(s, 0, s->low);
    r.inner.addable = weight_of(s, s->high, s->n);
    r.outer.removable = r.inner.removable + weight_of(s, s->low, s->split);
    r.outer.addable = r.inner.addable + weight_of(s, s->split, s->high);
    fill_row(&r.inner, states, count);
    r.outer.states[r.outer.length++] = s->prefix;
    bool complete = search_rows(&r);
    release(&r);
    return complete;
}
