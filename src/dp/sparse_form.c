/* Sparse rows for a subproblem. One takes items from the light end and one from the heavy end,
 * until they meet. They go in rounds that depend only on the rows' lengths, so they meet at the
 * same item on any machine. A single row takes them all from the light end. */
#include "dp/form.h"
#include "dp/sparse.h"

#include <assert.h>
#include <string.h>

enum { LIGHT, HEAVY, SAMPLE = 256 /* states that the cardinality bound is tuned on */ };

typedef struct side {
    pn_sparse row;
    pn_completion completion;
    size_t taken, removed; /* items in the row, and out of the bound: one more if a step failed */
    double states, next_tuning, tuning_delay;
} side;

typedef struct sparse_rows {
    side sides[2];
    uint64_t cells;
    bool cramped; /* memory is short, so the rows take turns */
    int decided;  /* see decided_side */
} sparse_rows;

static size_t unswept(const pn_sweep *sweep) {
    const sparse_rows *s = sweep->rows;
    return sweep->sub->n - s->sides[LIGHT].taken - s->sides[HEAVY].taken;
}

/* Tuning takes time linear in the items, so it waits for as many states, and longer each time
 * that it finds nothing. */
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
 * fewer states. */
static size_t plan_round(const pn_sweep *sweep, int order[2]) {
    const sparse_rows *s = sweep->rows;
    size_t n = sweep->sub->n;
    size_t most = n - pn_max_size(n / pn_tuning.smaller_half_share, 1);
    int first = s->sides[HEAVY].row.length <= s->sides[LIGHT].row.length ? HEAVY : LIGHT;
    const side *other = &s->sides[!first];
    if (s->sides[first].taken >= most &&
        (other->taken == 0 || other->states < s->sides[first].states))
        first = !first;
    order[0] = sweep->row_count > 1 ? first : LIGHT;
    order[1] = !first;
    size_t length = s->sides[first].row.length;
    return 1 + (sweep->row_count > 1 && !s->cramped && unswept(sweep) > 1 &&
                s->sides[!first].taken < most &&
                s->sides[!first].row.length <= length + length / pn_tuning.equal_rows_share);
}

static pn_sparse_step prepare_step(const pn_sweep *sweep, side *own, int which) {
    size_t place = which == LIGHT ? own->taken : sweep->sub->n - 1 - own->taken;
    const pn_item *item = &sweep->sub->items[place];
    if (sweep->by_ratio && own->removed == own->taken) {
        pn_completion_remove(&own->completion, item, place);
        own->removed++;
    }
    return (pn_sparse_step){
        &own->row, {item->weight, item->value}, sweep->by_ratio ? &own->completion : NULL};
}

static pn_outcome play_round(pn_sweep *sweep) {
    sparse_rows *s = sweep->rows;
    pn_subproblem *sub = sweep->sub;
    int order[2];
    pn_sparse_step steps[2];
    size_t count = plan_round(sweep, order);
    for (size_t i = 0; i < count; i++) {
        steps[i] = prepare_step(sweep, &s->sides[order[i]], order[i]);
        s->cells += steps[i].row->length;
    }
    if (!pn_sparse_add(sub->run, steps, count, sub->capacity)) {
        s->cramped = true;
        return count == 1 || sub->run->halted ? pn_failure(sub->run) : PN_OPEN;
    }
    for (size_t i = 0; i < count; i++) {
        side *own = &s->sides[order[i]];
        if (own->row.length == 0)
            return PN_NONE;
        own->taken++;
        own->states += (double)own->row.length + pn_tuning.step_work;
        if (!sweep->by_ratio)
            continue;
        /* A selection of this value exists, so nothing less is of interest. */
        s->sides[LIGHT].completion.target = s->sides[HEAVY].completion.target =
            pn_max(own->completion.target, steps[i].reachable);
        pn_completion_rewind(&own->completion, own->row.parts->states[0]);
        tune(sub, own, order[i]);
    }
    return PN_OPEN;
}

/* A row with one state over half the items has decided them, and the rest are better off as a
 * subproblem of their own, whose bounds know that. Returns that side, or -1. */
static int decided_side(const pn_sweep *sweep) {
    const sparse_rows *s = sweep->rows;
    for (int which = LIGHT; which <= HEAVY && sweep->by_ratio; which++)
        if (s->sides[which].row.length == 1 && 2 * s->sides[which].taken >= sweep->sub->n &&
            unswept(sweep) > pn_tuning.unswept_items)
            return which;
    return -1;
}

/* States that come in lumps will soon meet, and dominate each other. */
static bool is_lumpy(const pn_sparse *row) {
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

/* Neighbours by weight make lumps of their own, so both rows must have them to count. */
static bool nothing_prunes(const pn_sweep *sweep) {
    const side *sides = ((const sparse_rows *)sweep->rows)->sides;
    size_t taken = sides[LIGHT].taken + sides[HEAVY].taken;
    double pairs = (double)sides[LIGHT].row.length * (double)sides[HEAVY].row.length;
    return taken >= pn_tuning.unpruned_items &&
           pairs >= ldexp(1, (int)(pn_tuning.unpruned_share * (double)taken)) &&
           !(is_lumpy(&sides[LIGHT].row) && is_lumpy(&sides[HEAVY].row));
}

/* Two rows that double with each item, and all the rows before them. */
static double unpruned_work(size_t n) { return 4 * ldexp(1, (int)((n + 1) / 2)); }

/* A budget that has run out still leaves a share that the rival will hardly notice. Rows seldom
 * shrink by much, so the shorter one's length tells the least that is left to do. */
static bool should_give_way(const pn_sweep *sweep, double states, pn_cost rival) {
    const sparse_rows *s = sweep->rows;
    size_t light = s->sides[LIGHT].row.length;
    size_t heavy = s->sides[HEAVY].row.length;
    if (rival.exhaustive)
        return states > rival.states ||
               (rival.states < unpruned_work(sweep->sub->n) && nothing_prunes(sweep));
    double ahead = (double)unswept(sweep) *
                   (sweep->row_count > 1 ? (double)pn_min_size(light, heavy) * pn_tuning.row_growth
                                         : (double)light);
    double bytes = (double)(light + heavy) * pn_tuning.held_state_bytes;
    return states > rival.states || ahead > rival.states ||
           (states > sweep->sub->sparse_work && states > rival.states * pn_tuning.least_budget) ||
           bytes > rival.bytes * pn_tuning.sparse_memory_factor + pn_tuning.sparse_memory_bytes;
}

static bool begin(const pn_sweep *sweep) {
    sparse_rows *s = sweep->rows;
    const pn_subproblem *sub = sweep->sub;
    *s = (sparse_rows){.decided = -1};
    for (side *own = s->sides; own < s->sides + sweep->row_count; own++) {
        own->next_tuning = own->tuning_delay = (double)(pn_tuning.tuning_delay * sub->n);
        if (!pn_sparse_begin(sub->run, &own->row, (pn_state){0, 0}) ||
            (sweep->by_ratio && !pn_completion_begin(sub->run, &own->completion, sweep->by_ratio,
                                                     sub->n, sub->capacity, pn_needed(sub))))
            return false;
    }
    return true;
}

static pn_outcome play_rounds(pn_sweep *sweep, pn_cost rival) {
    sparse_rows *s = sweep->rows;
    pn_outcome outcome = PN_OPEN;
    for (double next_poll = 0; outcome == PN_OPEN;) {
        double states = s->sides[LIGHT].states + s->sides[HEAVY].states;
        s->decided = decided_side(sweep);
        if (unswept(sweep) == 0 || s->decided >= 0)
            return PN_FOUND;
        if (states >= next_poll) {
            next_poll = states + pn_tuning.poll_states;
            if (pn_stopped(sweep->sub->run))
                return PN_STOPPED;
        }
        if (should_give_way(sweep, states, rival) || pn_is_too_long(sweep, states))
            return PN_OPEN;
        outcome = play_round(sweep);
    }
    /* The join can try each subset of the last few items. */
    bool nearly = sweep->row_count > 1 && unswept(sweep) <= pn_tuning.unswept_items;
    return outcome == PN_NO_MEMORY && nearly ? PN_FOUND : outcome;
}

static pn_outcome sweep_sparse(pn_sweep *sweep, pn_cost rival) {
    const sparse_rows *s = sweep->rows;
    pn_outcome outcome = begin(sweep) ? play_rounds(sweep, rival) : pn_failure(sweep->sub->run);
    pn_count_cells(sweep->sub->run, s->cells);
    sweep->work += (double)s->cells;
    return outcome;
}

/* Joins the rows once for each subset of the items that neither has taken, usually none, and fixes
 * those as the best meeting has them. */
static pn_state_pair meet(const pn_sweep *sweep) {
    const sparse_rows *s = sweep->rows;
    pn_subproblem *sub = sweep->sub;
    const pn_item *middle = sub->items + s->sides[LIGHT].taken;
    size_t count = unswept(sweep);
    pn_state_pair best = {.value = -1};
    unsigned chosen = 0;
    for (unsigned subset = 0; subset < 1U << count && (subset == 0 || !pn_stopped(sub->run));
         subset++) {
        pn_total total = {0, 0};
        for (size_t i = 0; i < count; i++)
            total = pn_plus(total, pn_total_of(middle + i, subset >> i & 1));
        if (total.weight > sub->capacity)
            continue;
        pn_state_pair meeting = pn_sparse_join(sub->run, &s->sides[LIGHT].row, &s->sides[HEAVY].row,
                                               sub->capacity - (int64_t)total.weight);
        if (meeting.value >= 0 && meeting.value + total.value > best.value) {
            best = meeting;
            best.value += total.value;
            chosen = subset;
        }
    }
    for (size_t i = 0; i < count; i++)
        sub->taken[middle[i].id] = chosen >> i & 1;
    sub->fixed_value += best.value - best.left.value - best.right.value;
    return best;
}

/* The decided side's state, and all that it leaves for the rest. */
static pn_state_pair part_at(const pn_subproblem *sub, const side *own, int which) {
    pn_state state = own->row.parts->states[0];
    pn_state rest = {sub->capacity - state.weight, pn_max(own->completion.target - state.value, 0)};
    return (pn_state_pair){own->completion.target, which == LIGHT ? state : rest,
                           which == LIGHT ? rest : state};
}

static pn_outcome join(pn_sweep *sweep, pn_halves *halves) {
    const sparse_rows *s = sweep->rows;
    pn_subproblem *sub = sweep->sub;
    int64_t needed = pn_needed(sub);
    pn_state_pair best =
        s->decided < 0 ? meet(sweep) : part_at(sub, &s->sides[s->decided], s->decided);
    if (sub->run->halted || best.value < needed)
        return sub->run->halted ? PN_STOPPED : PN_NONE;
    size_t light = s->sides[LIGHT].taken + (s->decided == HEAVY ? unswept(sweep) : 0);
    size_t heavy = s->sides[HEAVY].taken + (s->decided == LIGHT ? unswept(sweep) : 0);
    double budget = sub->sparse_work - s->sides[LIGHT].states - s->sides[HEAVY].states;
    assert(light < sub->n && heavy < sub->n);
    halves->sides[LIGHT].items = pn_part_of(sub, sub->items, light, best.left, budget);
    halves->sides[HEAVY].items =
        pn_part_of(sub, sub->items + sub->n - heavy, heavy, best.right, budget);
    halves->exact = s->decided < 0;
    if (!halves->exact && !sweep->limit_waived) /* most of the work is yet to come */
        halves->sides[!s->decided].items.sweep_limit = sub->sweep_limit;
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
    sparse_rows *s = sweep->rows;
    for (side *own = s->sides; own < s->sides + sweep->row_count; own++) {
        pn_sparse_free(sweep->sub->run, &own->row);
        pn_completion_end(sweep->sub->run, &own->completion);
    }
}

const pn_row_form pn_sparse_form = {PN_SPARSE_ROWS, sizeof(sparse_rows), NULL,   sweep_sparse,
                                    join,           read_states,         release};
