/* Builds a row of hulls in a hash table of buckets of keys, and tests hulls against a row. */
#include "structure/hull_row.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"

typedef struct slot {
    int64_t bucket;
    size_t place; /* plus 1; 0 if the slot is empty */
} slot;

#define SORT_NAME(verb) verb##_slots
#define SORT_TYPE slot
#define SORT_BEFORE(a, b) ((a)->bucket < (b)->bucket)
#include "runtime/sort_template.h"

/* Open addressing, at most half full. A bucket is key >> shift, and holds the union of its hulls.
 */
typedef struct table {
    pn_run *run;
    slot *slots;
    pn_hull *hulls;
    size_t n, room;
    int shift, slot_bits;
    size_t held; /* bytes of other rows */
} table;

static inline slot *slot_of(const table *t, int64_t bucket) {
    size_t at = (uint64_t)bucket * UINT64_C(0x9e3779b97f4a7c15) >> (64 - t->slot_bits);
    while (t->slots[at].place != 0 && t->slots[at].bucket != bucket)
        at = (at + 1) & (((size_t)1 << t->slot_bits) - 1);
    return &t->slots[at];
}

static void free_table(table *t) {
    PN_DELETE(t->run, t->slots, (size_t)1 << t->slot_bits);
    PN_DELETE(t->run, t->hulls, t->room);
}

static size_t bytes_of(const table *t) { return t->room * (sizeof(pn_hull) + 2 * sizeof(slot)); }

/* Whether the table is allowed this many bytes beside it, and beside the other rows. */
static bool is_allowed(const table *t, size_t bytes) {
    return pn_rows_may_take(t->run, (double)(t->held + bytes_of(t) + bytes));
}

static bool enlarge(table *t, size_t room) {
    table old = *t;
    t->slot_bits = 65 - __builtin_clzll(room | 1);
    size_t slots = (size_t)1 << t->slot_bits;
    t->room = slots / 2;
    t->slots = NULL;
    t->hulls = NULL;
    bool done = t->room <= pn_tuning.hull_states && is_allowed(t, bytes_of(&old)) &&
                PN_NEW(t->run, t->slots, slots) && PN_NEW(t->run, t->hulls, t->room) &&
                pn_clear(t->run, t->slots, slots * sizeof *t->slots);
    for (size_t i = 0; i < t->n && done; i++) {
        int64_t bucket = (t->hulls[i] = old.hulls[i]).key >> t->shift;
        *slot_of(t, bucket) = (slot){.bucket = bucket, .place = i + 1};
    }
    free_table(&old);
    return done;
}

static bool unite_all(table *t, const pn_hull_row *from, const pn_class_options *options,
                      const pn_block *ranges) {
    for (size_t i = 0; i < from->n; i++) {
        while (t->room - t->n < ranges[i].to - ranges[i].from)
            if (!enlarge(t, t->room))
                return false;
        if (i % pn_tuning.poll_blocks == 0 && pn_stopped(t->run))
            return false;
        for (size_t k = ranges[i].from; k < ranges[i].to; k++) {
            pn_hull hull = pn_join_hulls(&from->states[i].hull, &options->hulls[k]);
            slot *own = slot_of(t, hull.key >> t->shift);
            if (own->place != 0) {
                pn_unite_hulls(&t->hulls[own->place - 1], &hull);
                continue;
            }
            t->hulls[t->n++] = hull;
            *own = (slot){.bucket = hull.key >> t->shift, .place = t->n};
        }
    }
    return true;
}

static void index_row(pn_hull_row *row) {
    int64_t most_value = INT64_MIN;
    for (size_t i = 0; i < row->n; i++)
        row->states[i].most_value = most_value = pn_max(most_value, row->states[i].hull.profits[1]);
    int64_t least_weight = INT64_MIN;
    for (size_t i = row->n; i-- > 0;)
        row->states[i].least_weight = least_weight =
            pn_max(least_weight, row->states[i].hull.profits[0]);
}

static bool write_row(table *t, pn_hull_row *row) {
    pn_run *run = t->run;
    for (size_t i = 0, n = 0; n < t->n; i++)
        if (t->slots[i].place != 0)
            t->slots[n++] = t->slots[i];
    if (!is_allowed(t, t->n * sizeof *row->states) || !sort_slots(run, t->slots, t->n) ||
        !PN_NEW(run, row->states, t->n))
        return false;
    row->n = row->room = t->n;
    for (size_t i = 0; i < t->n; i++)
        row->states[i].hull = t->hulls[t->slots[i].place - 1];
    index_row(row);
    return true;
}

bool pn_grow_hull_row(pn_run *run, const pn_hull_row *from, const pn_class_options *options,
                      const pn_hull *rest, int64_t resolution, size_t held, double *work,
                      pn_hull_row *to) {
    assert(resolution > 0);
    pn_block *ranges = NULL;
    size_t joins = 0;
    *to = (pn_hull_row){0};
    if (!PN_NEW(run, ranges, from->n))
        return false;
    for (size_t i = 0; i < from->n; i++) {
        pn_hull others = pn_join_hulls(&from->states[i].hull, rest);
        ranges[i] = pn_sufficient_options(options, &others);
        joins += ranges[i].to - ranges[i].from;
    }
    *work -= (double)from->n * pn_tuning.hull_state_work;
    table t = {.run = run, .shift = 63 - __builtin_clzll((uint64_t)resolution), .held = held};
    bool done = (double)joins * pn_tuning.hull_work <= *work &&
                enlarge(&t, pn_min_size(joins, 2 * from->n + options->n));
    if (done) {
        *work -= (double)joins * pn_tuning.hull_work;
        pn_count_cells(run, joins);
        done = unite_all(&t, from, options, ranges) && write_row(&t, to);
    }
    free_table(&t);
    PN_DELETE(run, ranges, from->n);
    return done;
}

/* A binary search skips the states that are all worth too little, and the scan ends where all are
 * too heavy. */
bool pn_hull_row_suffices(const pn_hull_row *row, const pn_hull *rest, double *work) {
    const pn_hull_state *state = row->states;
    for (size_t span = row->n; span > 0; span /= 2)
        state += state[span / 2].most_value + rest->profits[1] < 0 ? span - span / 2 : 0;
    for (; state < row->states + row->n && state->least_weight + rest->profits[0] >= 0; state++) {
        *work += pn_tuning.hull_work / 2;
        if (pn_hulls_suffice(&state->hull, rest))
            return true;
    }
    return false;
}

void pn_filter_hull_row(pn_run *run, pn_hull_row *row, const pn_hull_row *other,
                        const pn_hull *rest, double *work) {
    size_t kept = 0;
    double spent = (double)row->n * pn_tuning.hull_state_work / 2;
    for (size_t i = 0; i < row->n; i++) {
        pn_hull own = pn_join_hulls(&row->states[i].hull, rest);
        bool unsure =
            spent > *work || (i % pn_tuning.poll_blocks == 0 ? pn_stopped(run) : run->halted);
        if (unsure || pn_hull_row_suffices(other, &own, &spent))
            row->states[kept++] = row->states[i];
    }
    pn_tally(run, PN_PRUNED, row->n - kept);
    row->n = kept;
    index_row(row);
    *work -= spent;
}
