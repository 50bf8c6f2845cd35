/* Grows and prunes the expanding core's row, in stages with pairing between them, and traces the
 * best state back to its flips. */
#include "leaf/expanding_core.h"

#include "bound/expansion.h"
#include "bound/lattice.h"
#include "leaf/pairing.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

enum { SAMPLE = 32 };

typedef struct expanding_core {
    const pn_subproblem *sub;
    pn_pool *pool;
    pn_break *prefix;
    pn_expansion in, out;
    pn_sparse row; /* its weights are less the capacity */
    pn_history *history;
    uint32_t *places; /* of each step's item */
    size_t states, pruned;
    size_t repeats;    /* steps with the break item's weight and another value */
    size_t ties;       /* steps with its ratio */
    int64_t reach;     /* no weight in the row is further from 0 */
    pn_state best;     /* the incumbent is this state of the row, */
    size_t best_steps; /* as it was after this many steps, */
    int64_t paired_id; /* with this item flipped too, or -1 */
    bool improved;
} expanding_core;

static void improve(expanding_core *core, int64_t value, pn_state state, int64_t paired_id) {
    core->best = state;
    core->improved = true;
    core->paired_id = paired_id;
    core->best_steps = core->history->steps;
    pn_improve(core->pool, value);
}

/* Keeps the states that can reach the target by trading weight at the ratio of an item (w, v):
 *
 *     state.value - state.weight * v / w >= target.
 *
 * With no item none is kept: a state that fits cannot improve, and one that does not never will
 * fit. */
static pn_state *keep_reaching(const pn_state *from, const pn_state *to, pn_state *out,
                               const pn_item *ratio, int64_t target) {
    if (!ratio)
        return out;
    const pn_item own = *ratio;
    for (; from < to; from++) {
        pn_state state = *from; /* a load after the store would have to wait for its address */
        *out = state;
        out += (pn_wide)(state.value - target) * own.weight >= (pn_wide)state.weight * own.value;
    }
    return out;
}

/* The first `fitting` states can gain at most the ratio of the next item outside the prefix. The
 * others must lose weight, at no less than the ratio of the next item inside it. */
static void prune(expanding_core *core, size_t fitting, const pn_item *gain, const pn_item *loss) {
    size_t before = core->row.length;
    int64_t target = pn_leaf_cutoff(core->pool);
    for (pn_part *part = core->row.parts; part < core->row.parts + core->row.part_count; part++) {
        pn_state *over =
            part->states + pn_min_size(fitting - pn_min_size(fitting, part->rank), part->length);
        pn_state *out = keep_reaching(part->states, over, part->states, gain, target);
        part->length =
            (uint32_t)(keep_reaching(over, part->states + part->length, out, loss, target) -
                       part->states);
    }
    pn_sparse_recount(core->sub->run, &core->row);
    core->pruned += before - core->row.length;
}

/* The side's next item joins the core. False if the row's weights could overflow, or the history or
 * memory runs out. */
static bool step(expanding_core *core, pn_expansion *side, pn_item item) {
    pn_run *run = core->sub->run;
    pn_state shift = {.weight = side->direction * item.weight,
                      .value = side->direction * item.value};
    if (item.weight >= INT64_MAX - core->reach ||
        !pn_history_record(run, core->history, &core->row, shift))
        return false;
    core->places[core->history->steps - 1] = (uint32_t)pn_expansion_take(side);
    core->reach += item.weight;
    core->repeats +=
        item.weight == core->prefix->item.weight && item.value != core->prefix->item.value;
    core->ties += (pn_wide)item.value * core->prefix->item.weight ==
                  (pn_wide)core->prefix->item.value * item.weight;
    if (!pn_sparse_shift(run, &core->row, shift))
        return false;
    core->states += core->row.length;
    return true;
}

/* Takes items from both sides in turn, until the row or the work passes a limit. False if it can
 * take no more at all. */
static bool grow(expanding_core *core, size_t longest, size_t most_states) {
    pn_pool *pool = core->pool;
    for (;;) {
        size_t fitting = pn_sparse_within(&core->row, 0);
        const pn_state *fullest = fitting > 0 ? pn_sparse_at(&core->row, fitting - 1) : NULL;
        if (fullest && fullest->value > pool->value)
            improve(core, fullest->value, *fullest, -1);
        const pn_item *gain = pn_expansion_peek(&core->out, pn_leaf_cutoff(pool));
        const pn_item *loss = pn_expansion_peek(&core->in, pn_leaf_cutoff(pool));
        if (core->sub->run->halted)
            return false;
        prune(core, fitting, gain, loss);
        if (core->row.length == 0)
            pn_close(pool, pn_leaf_cutoff(pool));
        if (pn_is_proved(pool) || core->row.length > longest || core->states > most_states)
            return !pn_is_proved(pool);
        bool outside = !loss || (gain && core->history->steps % 2 == 0);
        const pn_item *next = outside ? gain : loss;
        if (!next || !step(core, outside ? &core->out : &core->in, *next))
            return false;
    }
}

static bool is_over(const expanding_core *core) {
    return pn_is_proved(core->pool) || core->sub->run->halted;
}

/* Pairs the states with every `stride`-th item outside the core. */
static void pair(expanding_core *core, size_t stride) {
    pn_run *run = core->sub->run;
    pn_pairing pairing = {.run = run,
                          .items = core->sub->items,
                          .prefix = core->prefix,
                          .bound = pn_leaf_bound(core->pool),
                          .best = {.value = core->pool->value}};
    if (is_over(core) || !pn_take_snapshot(run, &core->row, &pairing.row))
        return;
    pn_pair_items(&pairing, (size_t)(core->in.end + 1), (size_t)(core->in.edge + 1), stride);
    pn_pair_items(&pairing, (size_t)core->out.edge, (size_t)core->out.end, stride);
    if (pairing.best.value > core->pool->value)
        improve(core, pairing.best.value, pairing.best.state,
                core->sub->items[pairing.best.place].id);
    PN_DELETE(run, pairing.row.states, pairing.row.length);
}

static pn_block range_of(const expanding_core *core) {
    return (pn_block){.from = (size_t)(core->in.end + 1), .to = (size_t)core->out.end};
}

/* Later passes are cheaper without the items that are ruled out, if a sample says that most are. */
static void narrow(expanding_core *core) {
    size_t n = core->sub->n;
    int64_t target = core->pool->value + 1;
    size_t flippable = 0;
    if (n < pn_tuning.narrowing_items)
        return;
    for (size_t i = 0; i < SAMPLE; i++) {
        size_t place = (2 * i + 1) * n / SAMPLE / 2;
        flippable += pn_may_flip(core->prefix, core->sub->items + place,
                                 place < core->prefix->count ? -1 : 1, target);
    }
    if (flippable <= SAMPLE / 2) {
        pn_expansion_narrow(&core->in, target);
        pn_expansion_narrow(&core->out, target);
    }
}

/* Only the items that may still be flipped span the lattice. */
static void bound_by_lattice(expanding_core *core) {
    pn_run *run = core->sub->run;
    pn_block range = range_of(core);
    pn_relaxation linear = pn_linear_relaxation(core->prefix);
    pn_technique outer = pn_enter(run, PN_LATTICE_BOUND);
    pn_tighten_bound(core->pool,
                     pn_lattice_bound(run, core->sub->items + range.from, range.to - range.from,
                                      &linear, pn_leaf_cutoff(core->pool)));
    pn_leave(run, outer);
}

static void run_stages(expanding_core *core) {
    size_t longest = pn_tuning.first_expanding_states;
    bool more = grow(core, longest, pn_tuning.expanding_steps * longest);
    longest = pn_tuning.expanding_states;
    if (core->sub->n > pn_tuning.pairs_per_state * longest) /* of this many items, a few often do */
        pair(core, core->sub->n / longest);
    if (is_over(core))
        return;
    narrow(core);
    bound_by_lattice(core);
    pair(core, 1);
    /* Items of one weight lengthen the row by a state each. Of many, the reductions do better. */
    bool repeating =
        2 * core->repeats >= core->history->steps && core->sub->n > pn_tuning.repeating_items;
    if (!more || repeating || is_over(core) || pn_stopped(core->sub->run))
        return;
    /* A longer row makes more pairs, at a cost that stays in proportion to the items. */
    size_t n = range_of(core).to - range_of(core).from;
    if (core->ties == core->history->steps && n > pn_tuning.filling_items) /* filling does better */
        return;
    grow(core,
         pn_max_size(longest,
                     pn_min_size(n / pn_tuning.pairs_per_state, pn_tuning.most_expanding_states)),
         pn_max_size(
             pn_tuning.expanding_steps * longest,
             pn_min_size(n / 2, pn_tuning.expanding_steps * pn_tuning.most_expanding_states)));
    pair(core, 1);
}

static void write_best(const expanding_core *core) {
    uint8_t flipped[PN_MOST_STEPS];
    const pn_item *items = core->sub->items;
    if (!core->improved)
        return;
    pn_history_trace(core->history, core->best_steps, core->best, flipped);
    for (size_t i = 0; i < core->best_steps; i++)
        core->pool->flags.best[items[core->places[i]].id] ^= flipped[i];
    if (core->paired_id >= 0)
        core->pool->flags.best[core->paired_id] ^= 1;
}

pn_block pn_expand_core(const pn_subproblem *sub, pn_pool *pool, pn_break *prefix) {
    pn_run *run = sub->run;
    pn_technique outer = pn_enter(run, PN_EXPANDING_CORE);
    pn_history history; /* large, and set as far as it is used */
    uint32_t places[PN_MOST_STEPS];
    history.steps = 0;
    expanding_core core = {.sub = sub,
                           .pool = pool,
                           .prefix = prefix,
                           .in = pn_expansion_begin(run, sub->items, sub->n, prefix, -1),
                           .out = pn_expansion_begin(run, sub->items, sub->n, prefix, 1),
                           .history = &history,
                           .places = places,
                           .reach = prefix->slack,
                           .paired_id = -1};
    if (pn_sparse_begin(run, &core.row,
                        (pn_state){.weight = -prefix->slack, .value = prefix->value}))
        run_stages(&core);
    write_best(&core);
    pn_sparse_free(run, &core.row);
    pn_history_end(run, &history);
    pn_count_cells(run, core.states);
    pn_tally(run, PN_PRUNED, core.pruned);
    pn_leave(run, outer);
    return range_of(&core);
}
