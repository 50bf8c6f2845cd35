#include "bound/probe.h"

#include "bound/expansion.h"
#include "bound/lattice.h"
#include "runtime/stats.h"
#include "runtime/tuning.h"
#include "runtime/workspace.h"

#include <string.h>

/* A trail names the items that a state changed. Its low half has a bit for each item of the
 * current lap of LAP items; its high half is the place in `history` of the trail before that. */
enum { LAP = 32, MOST_LAPS = 16, STATES_PER_LENGTH = 48, MOST_LENGTHS = 32, PAIRS = 8 };

typedef struct state {
    int64_t excess; /* weight less the capacity */
    int64_t value;
    uint64_t trail;
} state;

typedef struct choice {
    uint64_t trail;
    size_t lap;
    int64_t extra; /* the id of one more changed item, or -1 */
} choice;

typedef struct probe {
    pn_incumbent *incumbent;
    pn_item *items;
    size_t n;
    pn_break *found;
    pn_expansion in, out;
    state *row, *spare; /* each has room for 2 * longest states and an end mark */
    size_t length, longest;
    uint64_t *history; /* room for MOST_LAPS * longest */
    size_t remembered;
    uint32_t *ids; /* of the item at each step */
    size_t steps, lap, states;
    size_t repeats; /* steps with the break item's weight and another value */
    int64_t reach;  /* no excess is further from 0 */
    choice best;
} probe;

static const state END = {INT64_MAX, 0, 0};

static void release(probe *p) {
    PN_DELETE(p->incumbent->run, p->row, 2 * p->longest + 1);
    PN_DELETE(p->incumbent->run, p->spare, 2 * p->longest + 1);
    PN_DELETE(p->incumbent->run, p->history, MOST_LAPS * p->longest);
}

static bool make_room(probe *p, size_t longest) {
    pn_run *run = p->incumbent->run;
    state *row = NULL;
    state *spare = NULL;
    uint64_t *history = NULL;
    bool made = PN_NEW(run, row, 2 * longest + 1) && PN_NEW(run, spare, 2 * longest + 1) &&
                PN_NEW(run, history, MOST_LAPS * longest);
    if (made && p->row) {
        memcpy(row, p->row, (p->length + 1) * sizeof *row);
        memcpy(history, p->history, p->remembered * sizeof *history);
    }
    if (!made) {
        PN_DELETE(run, row, 2 * longest + 1);
        PN_DELETE(run, spare, 2 * longest + 1);
        return false;
    }
    release(p);
    p->row = row;
    p->spare = spare;
    p->history = history;
    p->longest = longest;
    return true;
}

static void next_lap(probe *p) {
    for (size_t i = 0; i < p->length; i++) {
        p->history[p->remembered] = p->row[i].trail;
        p->row[i].trail = (uint64_t)p->remembered++ << LAP;
    }
    p->lap++;
}

/* Merges the row with a copy that changes one more item, into the spare row. */
static size_t merge(const probe *p, state change) {
    const state *kept = p->row;
    const state *changed = p->row;
    const state *end = p->row + p->length;
    state *out = p->spare;
    int64_t last = -1;
    while (changed < end) {
        int64_t excess = changed->excess + change.excess;
        int64_t value = changed->value + change.value;
        bool lighter = excess < kept->excess;
        bool poorer = value <= kept->value;
        /* With masks the loop has no branch to mispredict. At equal weight the better wins. */
        int64_t mask = -(int64_t)(lighter | ((excess == kept->excess) & !poorer));
        int64_t chosen = kept->value ^ ((kept->value ^ value) & mask);
        out->excess = pn_min(excess, kept->excess);
        out->value = chosen;
        out->trail =
            kept->trail ^ ((kept->trail ^ (changed->trail | change.trail)) & (uint64_t)mask);
        out += chosen > last;
        last = pn_max(last, chosen);
        changed += lighter | poorer | (mask & 1);
        kept += !lighter;
    }
    for (; kept < end; kept++) {
        *out = *kept;
        out += kept->value > last;
    }
    return (size_t)(out - p->spare);
}

/* Keeps the states that can reach the target by trading weight at this item's ratio. */
static state *keep_hopeful(const state *from, const state *to, state *out, const pn_item *ratio,
                           int64_t target) {
    for (; from < to; from++) {
        *out = *from;
        out +=
            (pn_wide)(from->value - target) * ratio->weight >= (pn_wide)from->excess * ratio->value;
    }
    return out;
}

/* How many states have at most this excess. */
static size_t count_within(const state *row, size_t length, int64_t excess) {
    const state *low = row;
    for (; length > 1; length -= length / 2)
        low += (length / 2) & -(size_t)(low[length / 2].excess <= excess);
    return (size_t)(low - row) + (length == 1 && low->excess <= excess);
}

static void add(probe *p, pn_expansion *side, pn_item *item) {
    pn_incumbent *incumbent = p->incumbent;
    if (p->steps == (p->lap + 1) * LAP)
        next_lap(p);
    size_t length = merge(p, (state){side->direction * item->weight, side->direction * item->value,
                                     UINT64_C(1) << p->steps % LAP});
    p->ids[p->steps++] = item->id;
    p->states += length;
    p->repeats += item->weight == p->found->item.weight && item->value != p->found->item.value;
    item->note = 1;
    pn_expansion_pop(side);

    const state *over = p->spare + count_within(p->spare, length, 0);
    if (over > p->spare && over[-1].value > incumbent->value) {
        p->best = (choice){over[-1].trail, p->lap, -1};
        pn_improve(incumbent, over[-1].value);
    }
    /* Room is worth at most the next ratio outside; shedding weight costs the next one inside. */
    const pn_item *gain = pn_expansion_peek(&p->out, incumbent->target);
    const pn_item *loss = pn_expansion_peek(&p->in, incumbent->target);
    state *out = p->row;
    if (gain)
        out = keep_hopeful(p->spare, over, out, gain, incumbent->target);
    if (loss)
        out = keep_hopeful(over, p->spare + length, out, loss, incumbent->target);
    *out = END;
    p->length = (size_t)(out - p->row);
}

/* Adds items from both sides in turn. False if no more can be added, whatever the room. */
static bool grow(probe *p, size_t most_states) {
    pn_incumbent *incumbent = p->incumbent;
    while (p->length <= p->longest && p->states <= most_states) {
        pn_item *gain = pn_expansion_peek(&p->out, incumbent->target);
        pn_item *loss = pn_expansion_peek(&p->in, incumbent->target);
        if (p->length == 0 || (!gain && !loss))
            pn_close(incumbent, incumbent->target);
        if (pn_is_proved(incumbent) || p->steps == (size_t)LAP * MOST_LAPS)
            return false;
        bool outside = !loss || (gain && p->steps % 2 == 0);
        pn_item *item = outside ? gain : loss;
        if (!item || item->weight >= INT64_MAX - p->reach)
            return false;
        p->reach += item->weight;
        add(p, outside ? &p->out : &p->in, item);
    }
    return true;
}

/* Finds the best state for each of a few more changes. The searches go in step, so that their cache
 * misses overlap. */
static void pair_some(probe *p, const state *changes, size_t count) {
    const state *found[PAIRS];
    for (size_t j = 0; j < count; j++)
        found[j] = p->row;
    for (size_t length = p->length; length > 1; length -= length / 2)
        for (size_t j = 0; j < count; j++)
            found[j] += (length / 2) & -(size_t)(found[j][length / 2].excess <= -changes[j].excess);
    for (size_t j = 0; j < count; j++) {
        int64_t value = found[j]->value + changes[j].value;
        if (found[j]->excess <= -changes[j].excess && value > p->incumbent->value) {
            p->best = (choice){found[j]->trail, p->lap, (int64_t)changes[j].trail};
            pn_improve(p->incumbent, value);
        }
    }
}

/* Tries the items that the row has not seen, each as one more change. */
static void pair(probe *p, size_t stride) {
    state changes[PAIRS]; /* with the item's id for a trail */
    for (size_t i = 0; i < p->n && !pn_is_proved(p->incumbent);) {
        size_t count = 0;
        for (; i < p->n && count < PAIRS; i += stride) {
            const pn_item *item = &p->items[i];
            ptrdiff_t direction = i < p->found->count ? -1 : 1;
            changes[count] = (state){direction * item->weight, direction * item->value, item->id};
            count +=
                !item->note & pn_affordable(p->found, item, direction, p->incumbent->value + 1);
        }
        pair_some(p, changes, count);
    }
}

static void write_best(const probe *p) {
    uint64_t trail = p->best.trail;
    for (size_t lap = p->best.lap;; lap--) {
        for (uint32_t bits = (uint32_t)trail; bits != 0; bits &= bits - 1)
            p->incumbent->best[p->ids[lap * LAP + (size_t)__builtin_ctz(bits)]] ^= 1;
        if (lap == 0)
            break;
        trail = p->history[trail >> LAP];
    }
    if (p->best.extra >= 0)
        p->incumbent->best[p->best.extra] ^= 1;
}

static void aim(probe *p) {
    p->in = pn_expansion_begin(p->incumbent->run, p->items, p->n, p->found, -1);
    p->out = pn_expansion_begin(p->incumbent->run, p->items, p->n, p->found, 1);
}

/* Later passes over the items are cheaper without those that are ruled out by now. */
static void narrow(probe *p) {
    if (pn_expansion_narrow(&p->items, &p->n, p->found, p->incumbent->value + 1))
        aim(p);
}

static void run_stages(probe *p) {
    pn_incumbent *incumbent = p->incumbent;
    size_t longest = pn_tuning.probe_states;
    bool more = grow(p, STATES_PER_LENGTH * p->longest);
    if (pn_is_proved(incumbent))
        return;
    if (p->n > 4 * longest) /* with this many items, a few of them often do */
        pair(p, p->n / longest);
    if (pn_is_proved(incumbent))
        return;
    narrow(p);
    pn_relaxation linear = pn_linear_relaxation(p->found);
    pn_tighten_bound(
        incumbent,
        pn_lattice_bound(incumbent->run, p->items, p->n, &linear, incumbent->target).bound);
    pair(p, 1);
    /* Items of one weight lengthen the row by a state each; the reductions do better. */
    more = more && 2 * p->repeats < p->steps;
    /* A longer row makes more pairs, at a cost that stays in proportion to the items. */
    size_t states = pn_more(STATES_PER_LENGTH * longest, p->n / 2);
    longest = pn_more(longest, pn_fewer(p->n / 4, MOST_LENGTHS * longest));
    if (more && !pn_is_proved(incumbent) && !pn_stopped(incumbent->run) && make_room(p, longest)) {
        grow(p, states);
        pair(p, 1);
    }
}

void pn_probe(pn_incumbent *incumbent, pn_item **items, size_t *n, pn_break *found) {
    uint32_t ids[LAP * MOST_LAPS];
    probe p = {.incumbent = incumbent,
               .items = *items,
               .n = *n,
               .found = found,
               .ids = ids,
               .reach = found->slack,
               .best.extra = -1};
    aim(&p);
    if (!make_room(&p, pn_tuning.probe_states / 8))
        return;
    p.row[0] = (state){-found->slack, found->value, 0};
    p.row[1] = END;
    p.length = 1;
    run_stages(&p);
    write_best(&p);
    pn_count_cells(incumbent->run, p.states);
    release(&p);
    *items = p.items;
    *n = p.n;
}
