/* Sparse rows as a form of row, and when they give way to another.
 *
 * One row takes items from the light end and one from the heavy end, until they meet in the middle:
 * two rows of s states stand for s^2 selections. Which row is next depends only on their
 * lengths, so they meet at the same item on any number of threads. A single row takes all the items
 * from the light end. */
#include "dp/form.h"
#include "dp/sparse.h"
#include "runtime/parallel_for.h"
#include "runtime/series.h"

#include <assert.h>
#include <string.h>

enum { LIGHT, HEAVY };

enum { SAMPLE = 256 /* evenly spaced states, that stand for a row in an estimate */ };

typedef struct side {
    pn_sparse row;
    pn_completion completion;
    size_t taken, removed; /* items in the row, and out of the bound: one more if a step failed */
    double states;         /* made so far, with each step's overhead */
    double next_tuning, tuning_delay; /* in those */
} side;

typedef struct sparse_rows {
    side sides[2];
    uint64_t cells;
    bool low_memory; /* memory is short, so the rows take turns */
    int decided;     /* see decided_side */
} sparse_rows;

static size_t unswept(const pn_sweep *sweep) {
    const sparse_rows *both = sweep->rows;
    return sweep->sub->n - both->sides[LIGHT].taken - both->sides[HEAVY].taken;
}

/* Finds new multipliers for the cardinality bound. That takes time linear in the items, so it waits
 * for as many states, and longer each time that it finds nothing. */
static void tune(const pn_subproblem *sub, side *own, int which) {
    if (own->states < own->next_tuning || own->taken == sub->n || !pn_uses(PN_CARDINALITY_BOUND))
        return;
    pn_technique outer = pn_enter(sub->run, PN_CARDINALITY_BOUND);
    pn_state sample[SAMPLE];
    size_t length = pn_min_size(own->row.length, SAMPLE);
    for (size_t i = 0; i < length; i++)
        sample[i] = *pn_sparse_at(&own->row, i * own->row.length / length);
    pn_block outside = {.from = which == LIGHT ? own->taken : 0};
    outside.to = outside.from + sub->n - own->taken;
    if (!pn_completion_tune(sub->run, &own->completion, sub->items, outside, sample, length))
        own->tuning_delay *= 2;
    own->next_tuning = own->states + pn_tuning.retuning_factor * own->tuning_delay;
    pn_leave(sub->run, outer);
}

/* The shorter row takes the next item; rows of about equal length both do. So that the recursion
 * stays shallow, the last few items are left to the other side, for as long as that side has made
 * fewer states. Returns how many sides step. */
static size_t choose_sides(const pn_sweep *sweep, int order[2]) {
    const sparse_rows *both = sweep->rows;
    size_t n = sweep->sub->n;
    size_t most = n - pn_max_size(n / pn_tuning.smaller_half_share, 1);
    int first = both->sides[HEAVY].row.length <= both->sides[LIGHT].row.length ? HEAVY : LIGHT;
    const side *other = &both->sides[!first];
    if (both->sides[first].taken >= most &&
        (other->taken == 0 || other->states < both->sides[first].states))
        first = !first;
    order[0] = sweep->row_count > 1 ? first : LIGHT;
    order[1] = !first;
    size_t length = both->sides[first].row.length;
    return 1 + (sweep->row_count > 1 && !both->low_memory && unswept(sweep) > 1 &&
                both->sides[!first].taken < most &&
                both->sides[!first].row.length <= length + length / pn_tuning.equal_rows_share);
}

static pn_sparse_step prepare_step(const pn_sweep *sweep, side *own, int which) {
    size_t place = which == LIGHT ? own->taken : sweep->sub->n - 1 - own->taken;
    const pn_item *item = &sweep->sub->items[place];
    if (sweep->by_ratio && own->removed == own->taken) {
        pn_completion_remove(&own->completion, item, place);
        own->removed++;
    }
    return (pn_sparse_step){.row = &own->row,
                            .shift = {.weight = item->weight, .value = item->value},
                            .completion = sweep->by_ratio ? &own->completion : NULL};
}

/* One row takes an item, or both do. PN_OPEN if the sweep can go on. */
static pn_outcome take_items(pn_sweep *sweep) {
    sparse_rows *both = sweep->rows;
    pn_subproblem *sub = sweep->sub;
    int order[2];
    pn_sparse_step steps[2];
    size_t count = choose_sides(sweep, order);
    size_t held = both->sides[LIGHT].row.length + both->sides[HEAVY].row.length;
    for (size_t i = 0; i < count; i++) {
        steps[i] = prepare_step(sweep, &both->sides[order[i]], order[i]);
        both->cells += steps[i].row->length;
        held += 2 * steps[i].row->length; /* the most that the step makes */
    }
    if (!pn_sweep_may_take(sweep, (double)(held * sizeof(pn_state))) ||
        !pn_sparse_add(sub->run, steps, count, sub->capacity)) {
        both->low_memory = true;
        return count == 1 || sub->run->halted ? pn_failure(sub->run) : PN_OPEN;
    }
    for (size_t i = 0; i < count; i++) {
        side *own = &both->sides[order[i]];
        if (own->row.length == 0)
            return PN_NONE;
        own->taken++;
        own->states += (double)own->row.length + pn_tuning.step_work;
        if (!sweep->by_ratio)
            continue;
        /* A selection of this value exists, so nothing less is of interest. */
        both->sides[LIGHT].completion.target = both->sides[HEAVY].completion.target =
            pn_max(own->completion.target, steps[i].reachable);
        pn_completion_rewind(&own->completion, own->row.parts->states[0]);
        tune(sub, own, order[i]);
    }
    return PN_OPEN;
}

/* A row with one state over half the items has decided them, and the rest are better off as a
 * subproblem of their own, whose bounds know that. Returns that side, or -1. */
static int decided_side(const pn_sweep *sweep) {
    const sparse_rows *both = sweep->rows;
    for (int which = LIGHT; which <= HEAVY && sweep->by_ratio; which++)
        if (both->sides[which].row.length == 1 && 2 * both->sides[which].taken >= sweep->sub->n &&
            unswept(sweep) > pn_tuning.unswept_items)
            return which;
    return -1;
}

/* Whether most neighbours are far closer than the mean distance. Such states will soon coincide,
 * and dominate each other. */
static bool is_clustered(const pn_sparse *row) {
    assert(row->parts);
    int64_t spread = pn_sparse_at(row, row->length - 1)->weight - row->parts->states->weight;
    double close = (double)spread / (double)row->length / pn_tuning.clustering_factor;
    size_t count = 0;
    for (size_t i = 0; i < SAMPLE && row->length > 1; i++) {
        size_t rank = i * (row->length - 1) / SAMPLE;
        count +=
            (double)(pn_sparse_at(row, rank + 1)->weight - pn_sparse_at(row, rank)->weight) < close;
    }
    return count > SAMPLE / 2;
}

/* Whether the rows have nearly doubled with each item, and are likely to go on. Items of like
 * weight make clusters of their own, so those count only if both rows have them. */
static bool nothing_prunes(const pn_sweep *sweep) {
    const side *sides = ((const sparse_rows *)sweep->rows)->sides;
    size_t taken = sides[LIGHT].taken + sides[HEAVY].taken;
    double pairs = (double)sides[LIGHT].row.length * (double)sides[HEAVY].row.length;
    return taken >= pn_tuning.unpruned_items &&
           pairs >= ldexp(1, (int)(pn_tuning.unpruned_share * (double)taken)) &&
           !(is_clustered(&sides[LIGHT].row) && is_clustered(&sides[HEAVY].row));
}

/* Two rows that double with each item, and all the rows before them: 2 * 2 * 2^(n / 2). */
static double unpruned_work(size_t n) { return 4 * ldexp(1, (int)((n + 1) / 2)); }

/* They give way once they have cost, or are expected to cost, more time or memory than the
 * alternative. Rows seldom shrink by much, so the shorter one's length tells the least that is left
 * to do. They also do once the subproblem's sparse work is spent, but always get a share of the
 * alternative's time that it will hardly notice. */
static bool should_give_way(const pn_sweep *sweep, double states, pn_cost alternative) {
    const sparse_rows *both = sweep->rows;
    size_t light = both->sides[LIGHT].row.length;
    size_t heavy = both->sides[HEAVY].row.length;
    if (alternative.exhaustive)
        return states > alternative.states ||
               (alternative.states < unpruned_work(sweep->sub->n) && nothing_prunes(sweep));
    double ahead = (double)unswept(sweep) *
                   (sweep->row_count > 1 ? (double)pn_min_size(light, heavy) * pn_tuning.row_growth
                                         : (double)light);
    double bytes = (double)(light + heavy) * pn_tuning.held_state_bytes;
    return states > alternative.states || ahead > alternative.states ||
           (states > sweep->sub->sparse_work &&
            states > alternative.states * pn_tuning.least_sparse_share) ||
           bytes >
               alternative.bytes * pn_tuning.sparse_memory_factor + pn_tuning.sparse_memory_bytes;
}

static bool begin(const pn_sweep *sweep) {
    sparse_rows *both = sweep->rows;
    const pn_subproblem *sub = sweep->sub;
    *both = (sparse_rows){.decided = -1};
    for (side *own = both->sides; own < both->sides + sweep->row_count; own++) {
        own->next_tuning = own->tuning_delay = (double)(pn_tuning.tuning_delay * sub->n);
        if (!pn_sparse_begin(sub->run, &own->row, (pn_state){0}) ||
            (sweep->by_ratio && !pn_completion_begin(sub->run, &own->completion, sweep->by_ratio,
                                                     sub->n, sub->capacity, pn_needed(sub))))
            return false;
    }
    return true;
}

typedef struct sweeping {
    pn_sweep *sweep;
    pn_cost alternative;
    double next_poll;
    pn_outcome outcome; /* it stays PN_OPEN if the rows give way */
} sweeping;

static double work_ahead(const void *context) {
    const pn_sweep *sweep = ((const sweeping *)context)->sweep;
    const side *sides = ((const sparse_rows *)sweep->rows)->sides;
    return (double)((sides[LIGHT].row.length + sides[HEAVY].row.length) *
                    pn_min_size(unswept(sweep), pn_tuning.foreseen_steps));
}

/* False once the sweep has its outcome. */
static bool continue_sweep(void *context) {
    sweeping *job = context;
    pn_sweep *sweep = job->sweep;
    sparse_rows *both = sweep->rows;
    double states = both->sides[LIGHT].states + both->sides[HEAVY].states;
    both->decided = decided_side(sweep);
    if (unswept(sweep) == 0 || both->decided >= 0) {
        job->outcome = PN_FOUND;
        return false;
    }
    if (states >= job->next_poll) {
        job->next_poll = states + pn_tuning.poll_states;
        if (pn_stopped(sweep->run)) {
            job->outcome = PN_STOPPED;
            return false;
        }
    }
    if (should_give_way(sweep, states, job->alternative) || pn_is_too_long(sweep, states))
        return false;
    job->outcome = take_items(sweep);
    /* The join can try each subset of the last few items. */
    if (job->outcome == PN_NO_MEMORY && sweep->row_count > 1 &&
        unswept(sweep) <= pn_tuning.unswept_items)
        job->outcome = PN_FOUND;
    return job->outcome == PN_OPEN;
}

static pn_outcome sweep_sparse(pn_sweep *sweep, pn_cost alternative) {
    static const pn_series STEPS = {.work_ahead = work_ahead, .step = continue_sweep};
    const sparse_rows *both = sweep->rows;
    sweeping job = {.sweep = sweep, .alternative = alternative, .outcome = PN_OPEN};
    if (begin(sweep))
        pn_run_series(sweep->run, &STEPS, &job);
    else
        job.outcome = pn_failure(sweep->run);
    pn_count_cells(sweep->run, both->cells);
    sweep->work += (double)both->cells;
    return job.outcome;
}

/* The rows are joined once for each subset of the items that neither has taken, usually none. */
typedef struct joins {
    const pn_sweep *sweep;
    const pn_item *middle; /* those items */
    int64_t needed;
    pn_state_pair best; /* its value counts the subset's */
    size_t subset;      /* the first that has such a pair */
} joins;

static void join_subset(void *context, size_t subset) {
    joins *job = context;
    const side *sides = ((const sparse_rows *)job->sweep->rows)->sides;
    const pn_subproblem *sub = job->sweep->sub;
    pn_total total = {0};
    for (size_t i = 0; i < unswept(job->sweep); i++)
        total = pn_plus(total, pn_total_of(job->middle + i, subset >> i & 1));
    if (total.weight > sub->capacity || (subset > 0 && pn_stopped(sub->run)))
        return;
    pn_lock(sub->run);
    int64_t least = pn_max(job->needed, job->best.value) - total.value;
    pn_unlock(sub->run);
    pn_state_pair pair = pn_sparse_join(sub->run, &sides[LIGHT].row, &sides[HEAVY].row,
                                        sub->capacity - (int64_t)total.weight, least);
    if (pair.value < 0)
        return;
    pair.value += total.value;
    pn_lock(sub->run);
    if (pair.value > job->best.value || (pair.value == job->best.value && subset < job->subset)) {
        job->best = pair;
        job->subset = subset;
    }
    pn_unlock(sub->run);
}

/* It also fixes the subset's items. Its value is -1 if no pair is worth as much as needed. */
static pn_state_pair best_pair(const pn_sweep *sweep, int64_t needed) {
    const side *sides = ((const sparse_rows *)sweep->rows)->sides;
    pn_subproblem *sub = sweep->sub;
    size_t subsets = (size_t)1 << unswept(sweep);
    joins job = {.sweep = sweep,
                 .middle = sub->items + sides[LIGHT].taken,
                 .needed = needed,
                 .best = {.value = -1}};
    pn_parallel_for(sub->run, subsets, (double)(subsets * sides[LIGHT].row.length), join_subset,
                    &job);
    if (job.best.value < 0)
        return job.best;
    for (size_t i = 0; i < unswept(sweep); i++)
        sub->taken[job.middle[i].id] = job.subset >> i & 1;
    sub->fixed_value += job.best.value - job.best.left.value - job.best.right.value;
    return job.best;
}

/* The decided side's state, and the capacity and the target that it leaves for the rest. */
static pn_state_pair decided_pair(const pn_subproblem *sub, const side *own, int which) {
    pn_state state = own->row.parts->states[0];
    pn_state rest = {.weight = sub->capacity - state.weight,
                     .value = pn_max(own->completion.target - state.value, 0)};
    return (pn_state_pair){.value = own->completion.target,
                           .left = which == LIGHT ? state : rest,
                           .right = which == LIGHT ? rest : state};
}

static pn_outcome join(pn_sweep *sweep, pn_halves *halves) {
    const sparse_rows *both = sweep->rows;
    pn_subproblem *sub = sweep->sub;
    int64_t needed = pn_needed(sub);
    pn_state_pair best = both->decided < 0
                             ? best_pair(sweep, needed)
                             : decided_pair(sub, &both->sides[both->decided], both->decided);
    if (sub->run->halted || best.value < needed)
        return sub->run->halted ? PN_STOPPED : PN_NONE;
    size_t light = both->sides[LIGHT].taken + (both->decided == HEAVY ? unswept(sweep) : 0);
    size_t heavy = both->sides[HEAVY].taken + (both->decided == LIGHT ? unswept(sweep) : 0);
    double sparse_work = sub->sparse_work - both->sides[LIGHT].states - both->sides[HEAVY].states;
    assert(light < sub->n && heavy < sub->n);
    halves->sides[LIGHT].items = pn_part_of(sub, sub->items, light, best.left, sparse_work);
    halves->sides[HEAVY].items =
        pn_part_of(sub, sub->items + sub->n - heavy, heavy, best.right, sparse_work);
    halves->exact = both->decided < 0;
    if (!halves->exact && !sweep->limit_waived) /* most of the work is yet to come */
        halves->sides[!both->decided].items.sweep_limit = sub->sweep_limit;
    return PN_FOUND;
}

static size_t read_states(const pn_sweep *sweep, size_t from, pn_state *states, size_t most) {
    const pn_sparse *row = &((const sparse_rows *)sweep->rows)->sides[LIGHT].row;
    const pn_part *part = pn_sparse_part(row, from);
    size_t count = pn_min_size(part->rank + part->length - from, most);
    memcpy(states, part->states + (from - part->rank), count * sizeof *states);
    return count;
}

static void release(pn_sweep *sweep) {
    sparse_rows *both = sweep->rows;
    for (side *own = both->sides; own < both->sides + sweep->row_count; own++) {
        pn_sparse_free(sweep->sub->run, &own->row);
        pn_completion_end(sweep->sub->run, &own->completion);
    }
}

const pn_row_form pn_sparse_form = {.technique = PN_SPARSE_ROWS,
                                    .bytes = sizeof(sparse_rows),
                                    .sweep = sweep_sparse,
                                    .join = join,
                                    .read = read_states,
                                    .release = release};
