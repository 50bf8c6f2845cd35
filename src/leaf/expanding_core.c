#include "leaf/expanding_core.h"

#include "bound/expansion.h"
#include "bound/lattice.h"
#include "leaf/few_items.h"
#include "leaf/pairing.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

enum { SAMPLE = 32 };

typedef struct probe {
    const pn_subproblem *sub;
    pn_pool *pool;
    pn_break *found;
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
    int64_t paired_id; /* with this item changed too, or -1 */
    bool improved;
} probe;

static void improve(probe *p, int64_t value, pn_state state, int64_t paired_id) {
    p->best = state;
    p->improved = true;
    p->paired_id = paired_id;
    p->best_steps = p->history->steps;
    pn_improve(p->pool, value);
}

/* Keeps the states that can reach the target by trading weight at this item's ratio. */
static pn_state *keep_hopeful(const pn_state *from, const pn_state *to, pn_state *out,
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

/* Room is worth at most the next ratio outside; shedding weight costs the next one inside. */
static void prune(probe *p, size_t fitting, const pn_item *gain, const pn_item *loss) {
    size_t before = p->row.length;
    int64_t target = pn_leaf_cutoff(p->pool);
    for (pn_part *part = p->row.parts; part < p->row.parts + p->row.part_count; part++) {
        pn_state *over =
            part->states + pn_min_size(fitting - pn_min_size(fitting, part->rank), part->length);
        pn_state *out = keep_hopeful(part->states, over, part->states, gain, target);
        part->length =
            (uint32_t)(keep_hopeful(over, part->states + part->length, out, loss, target) -
                       part->states);
    }
    pn_sparse_recount(p->sub->run, &p->row);
    p->pruned += before - p->row.length;
}

/* The side's next item joins the core. */
static bool step(probe *p, pn_expansion *side, pn_item item) {
    pn_run *run = p->sub->run;
    pn_state shift = {side->direction * item.weight, side->direction * item.value};
    if (item.weight >= INT64_MAX - p->reach || !pn_history_record(run, p->history, &p->row, shift))
        return false;
    p->places[p->history->steps - 1] = (uint32_t)pn_expansion_take(side);
    p->reach += item.weight;
    p->repeats += item.weight == p->found->item.weight && item.value != p->found->item.value;
    p->ties +=
        (pn_wide)item.value * p->found->item.weight == (pn_wide)p->found->item.value * item.weight;
    if (!pn_sparse_shift(run, &p->row, shift))
        return false;
    p->states += p->row.length;
    return true;
}

/* Takes items from both sides in turn, until the row or the work passes a limit. False if it can
 * take no more at all. */
static bool grow(probe *p, size_t longest, size_t most_states) {
    pn_pool *pool = p->pool;
    for (;;) {
        size_t fitting = pn_sparse_within(&p->row, 0);
        const pn_state *fullest = fitting > 0 ? pn_sparse_at(&p->row, fitting - 1) : NULL;
        if (fullest && fullest->value > pool->value)
            improve(p, fullest->value, *fullest, -1);
        const pn_item *gain = pn_expansion_peek(&p->out, pn_leaf_cutoff(pool));
        const pn_item *loss = pn_expansion_peek(&p->in, pn_leaf_cutoff(pool));
        if (p->sub->run->halted)
            return false;
        prune(p, fitting, gain, loss);
        if (p->row.length == 0)
            pn_close(pool, pn_leaf_cutoff(pool));
        if (pn_is_proved(pool) || p->row.length > longest || p->states > most_states)
            return !pn_is_proved(pool);
        bool outside = !loss || (gain && p->history->steps % 2 == 0);
        const pn_item *next = outside ? gain : loss;
        if (!next || !step(p, outside ? &p->out : &p->in, *next))
            return false;
    }
}

static bool is_over(const probe *p) { return pn_is_proved(p->pool) || p->sub->run->halted; }

static void pair(probe *p, size_t stride) {
    pn_run *run = p->sub->run;
    pn_pairing pairing = {
        run, {0}, p->sub->items, p->found, pn_leaf_bound(p->pool), {p->pool->value}};
    if (is_over(p) || !pn_take_snapshot(run, &p->row, &pairing.row))
        return;
    pn_pair_items(&pairing, (size_t)(p->in.end + 1), (size_t)(p->in.edge + 1), stride);
    pn_pair_items(&pairing, (size_t)p->out.edge, (size_t)p->out.end, stride);
    if (pairing.best.value > p->pool->value)
        improve(p, pairing.best.value, pairing.best.state, p->sub->items[pairing.best.place].id);
    PN_DELETE(run, pairing.row.states, pairing.row.length);
}

static pn_block range_of(const probe *p) {
    return (pn_block){0, (size_t)(p->in.end + 1), (size_t)p->out.end};
}

/* Later passes are cheaper without the items that are ruled out, if a sample says that most are. */
static void narrow(probe *p) {
    size_t n = p->sub->n;
    int64_t target = p->pool->value + 1;
    size_t affordable = 0;
    if (n < pn_tuning.narrowing_items)
        return;
    for (size_t i = 0; i < SAMPLE; i++) {
        size_t place = (2 * i + 1) * n / SAMPLE / 2;
        affordable +=
            pn_may_flip(p->found, p->sub->items + place, place < p->found->count ? -1 : 1, target);
    }
    if (affordable <= SAMPLE / 2) {
        pn_expansion_narrow(&p->in, target);
        pn_expansion_narrow(&p->out, target);
    }
}

static void bound_by_lattice(probe *p) {
    pn_run *run = p->sub->run;
    pn_block range = range_of(p);
    pn_relaxation linear = pn_linear_relaxation(p->found);
    pn_technique outer = pn_enter(run, PN_LATTICE_BOUND);
    pn_tighten_bound(p->pool,
                     pn_lattice_bound(run, p->sub->items + range.from, range.to - range.from,
                                      &linear, pn_leaf_cutoff(p->pool))
                         .bound);
    pn_leave(run, outer);
}

static void run_stages(probe *p) {
    size_t longest = pn_tuning.first_expanding_states;
    bool more = grow(p, longest, pn_tuning.expanding_steps * longest);
    longest = pn_tuning.expanding_states;
    if (p->sub->n > pn_tuning.pairs_per_state * longest) /* of this many items, a few often do */
        pair(p, p->sub->n / longest);
    if (is_over(p))
        return;
    narrow(p);
    bound_by_lattice(p);
    pair(p, 1);
    /* Items of one weight lengthen the row by a state each; the reductions do better. */
    if (!more || 2 * p->repeats >= p->history->steps || is_over(p) || pn_stopped(p->sub->run))
        return;
    /* A longer row makes more pairs, at a cost that stays in proportion to the items. */
    size_t n = range_of(p).to - range_of(p).from;
    if (p->ties == p->history->steps && n > pn_tuning.filling_items) /* filling does better */
        return;
    grow(p,
         pn_max_size(longest,
                     pn_min_size(n / pn_tuning.pairs_per_state, pn_tuning.most_expanding_states)),
         pn_max_size(
             pn_tuning.expanding_steps * longest,
             pn_min_size(n / 2, pn_tuning.expanding_steps * pn_tuning.most_expanding_states)));
    pair(p, 1);
}

static void write_best(const probe *p) {
    uint8_t changed[PN_MOST_STEPS];
    const pn_item *items = p->sub->items;
    if (!p->improved)
        return;
    for (size_t i = 0; i < p->sub->n && p->sub->n <= PN_FEW; i++) /* it may not be the prefix */
        p->pool->flags.best[items[i].id] = i < p->found->count;
    pn_history_trace(p->history, p->best_steps, p->best, changed);
    for (size_t i = 0; i < p->best_steps; i++)
        p->pool->flags.best[items[p->places[i]].id] ^= changed[i];
    if (p->paired_id >= 0)
        p->pool->flags.best[p->paired_id] ^= 1;
}

pn_block pn_expand_core(const pn_subproblem *sub, pn_pool *pool, pn_break *found) {
    pn_run *run = sub->run;
    pn_technique outer = pn_enter(run, PN_EXPANDING_CORE);
    pn_history history; /* large, and set as far as it is used */
    uint32_t places[PN_MOST_STEPS];
    history.steps = 0;
    probe p = {sub,
               pool,
               found,
               pn_expansion_begin(run, sub->items, sub->n, found, -1),
               pn_expansion_begin(run, sub->items, sub->n, found, 1),
               .history = &history,
               .places = places,
               .reach = found->slack,
               .paired_id = -1};
    if (pn_sparse_begin(run, &p.row, (pn_state){-found->slack, found->value}))
        run_stages(&p);
    write_best(&p);
    pn_sparse_free(run, &p.row);
    pn_history_end(run, &history);
    pn_count_cells(run, p.states);
    pn_tally(run, PN_PRUNED, p.pruned);
    pn_leave(run, outer);
    return range_of(&p);
}
