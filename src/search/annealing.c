/* Lists the candidates, scales their amounts to 32-bit penalties, and runs the chains. */
#include "search/annealing.h"

#include "presolve/core.h"
#include "runtime/parallel_for.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <math.h>
#include <string.h>

enum {
    /* Each finite side of a constraint has a vector lane, which counts in units of penalty. All
     * the lanes' amounts and limits together stay below 2^PENALTY_BITS of those. */
    LANE_BLOCK = 8,
    MOST_LANES = (2 * PN_MOST_CONSTRAINTS + LANE_BLOCK - 1) / LANE_BLOCK * LANE_BLOCK,
    PENALTY_BITS = 29,
    ROUNDING_ALLOWANCE = 8, /* units, so that a selection just at a limit has no penalty */
    MOST_CHAINS = 16,
    PERIOD = 1024,     /* moves between changes of the temperature and the rate */
    POLL_PERIODS = 8,  /* periods between polls */
    MOST_COUNTS = 6,   /* of one range of counts, that are candidates */
    FIRST_COOLING = 64 /* the first temperature is a candidate's mean penalty over this */
};

/* An assignment that a move can give to a group. Number 0 stands for the base's, in any group. */
typedef struct candidate {
    pn_assignment assignment;
    uint32_t slot; /* its group's number among those in the core */
    double value;  /* that it adds to the base */
    double cost;   /* y a - v, for what it adds; this can be negative */
} candidate;

typedef struct annealer {
    pn_core core;
    candidate *candidates;
    size_t count, room, slots, lanes;
    int32_t *amounts;                /* [candidate][lane] */
    int32_t base_excess[MOST_LANES]; /* over each limit; negative within it */
    double unit;                     /* of penalty, as a value */
    double base_slack;               /* y (side - the base's total) */
    size_t periods;
    uint32_t *selection; /* [chain][current, best][slot]: a candidate */
    pn_wide best_values[MOST_CHAINS];
    pn_wide target;
} annealer;

typedef struct chain {
    uint32_t *selection;
    int32_t excess[MOST_LANES];
    int32_t penalty; /* the total of the positive ones */
    double value, cost;
    uint64_t random;
    double temperature, rate;
} chain;

static uint32_t *best_choices(const annealer *shared, size_t index) {
    return shared->selection + (2 * index + 1) * shared->slots;
}

/* What candidate k adds to a column. */
static pn_wide amount_of(const annealer *shared, const int64_t *amounts, size_t k) {
    pn_assignment assignment = shared->candidates[k].assignment;
    return k > 0 ? pn_amount_of(amounts, assignment) -
                       pn_amount_of(amounts, shared->core.lagrangian->base[assignment.group])
                 : 0;
}

static double multiplier_of(const annealer *shared, size_t i) {
    return (double)shared->core.lagrangian->multipliers[i] / (double)shared->core.lagrangian->scale;
}

static void add_candidate(annealer *shared, pn_assignment assignment) {
    const pn_model *model = shared->core.model;
    size_t k = shared->count++;
    assert(k < shared->room);
    candidate *added = &shared->candidates[k];
    *added = (candidate){.assignment = assignment, .slot = (uint32_t)shared->slots - 1};
    added->value = (double)amount_of(shared, model->values, k);
    added->cost = -added->value;
    for (size_t i = 0; i < model->constraint_count; i++)
        added->cost +=
            multiplier_of(shared, i) * (double)amount_of(shared, model->constraints[i].amounts, k);
}

static bool list_candidates(annealer *shared) {
    const pn_core *core = &shared->core;
    shared->room = 1;
    for (size_t i = 0; i < core->count; i++)
        shared->room += (size_t)pn_min(core->flips[i].repeats + 1, MOST_COUNTS);
    if (!PN_NEW(core->model->run, shared->candidates, shared->room))
        return false;
    shared->candidates[shared->count++] = (candidate){.value = 0};
    for (const pn_flip *flip = core->flips; flip < core->flips + core->count; flip++) {
        shared->slots += flip == core->flips || flip->assignment.group != flip[-1].assignment.group;
        for (int64_t times = 0; times <= flip->repeats && times < MOST_COUNTS; times++)
            add_candidate(shared, pn_assignment_along(flip, times));
    }
    return true;
}

/* With size(column) the sum of the candidates' |amounts|, and m constraints,
 *
 *     penalty[i] = |y[i]| + least_penalty size(v) / (m size(a[i])),
 *
 * so a constraint with no multiplier has one too. Writes them in the unit, which it returns. */
static double find_penalties(const annealer *shared, double *penalties) {
    const pn_model *model = shared->core.model;
    double value_size = 1;
    double total = 0;
    for (size_t k = 0; k < shared->count; k++)
        value_size += fabs(shared->candidates[k].value);
    for (size_t i = 0; i < model->constraint_count; i++) {
        double size = 1;
        for (size_t k = 0; k < shared->count; k++)
            size += fabs((double)amount_of(shared, model->constraints[i].amounts, k));
        penalties[i] = fabs(multiplier_of(shared, i)) + pn_tuning.least_penalty * value_size /
                                                            (double)model->constraint_count / size;
        total += 4 * penalties[i] * size; /* two sides, each with its amounts and its limit */
    }
    for (size_t i = 0; i < model->constraint_count; i++)
        penalties[i] *= (1 << PENALTY_BITS) / total;
    return total / (1 << PENALTY_BITS);
}

/* A low side has a negative penalty. The limit moves in to what the candidates can reach. */
static void fill_lane(annealer *shared, size_t lane, const int64_t *amounts, pn_wide limit,
                      double penalty) {
    double size = 0;
    for (size_t k = 0; k < shared->count; k++) {
        int32_t amount = (int32_t)(penalty * (double)amount_of(shared, amounts, k));
        shared->amounts[k * shared->lanes + lane] = amount;
        size += fabs((double)amount);
    }
    shared->base_excess[lane] =
        (int32_t)fmin(fmax(-penalty * (double)limit, -size), size) - ROUNDING_ALLOWANCE;
}

static bool fill_lanes(annealer *shared) {
    const pn_core *core = &shared->core;
    const pn_model *model = core->model;
    double penalties[PN_MOST_CONSTRAINTS];
    size_t sides = 0;
    shared->unit = find_penalties(shared, penalties);
    for (size_t i = 0; i < model->constraint_count; i++)
        sides += (core->high[i] < PN_INFINITY) + (core->low[i] > -PN_INFINITY);
    shared->lanes = (sides + LANE_BLOCK - 1) / LANE_BLOCK * LANE_BLOCK;
    if (!PN_NEW(model->run, shared->amounts, shared->count * shared->lanes))
        return false;
    memset(shared->amounts, 0, shared->count * shared->lanes * sizeof *shared->amounts);
    for (size_t i = 0, lane = 0; i < model->constraint_count; i++) {
        if (core->low[i] > -PN_INFINITY)
            fill_lane(shared, lane++, model->constraints[i].amounts, core->low[i], -penalties[i]);
        if (core->high[i] < PN_INFINITY)
            fill_lane(shared, lane++, model->constraints[i].amounts, core->high[i], penalties[i]);
    }
    return true;
}

/* The selection's value if it is feasible, and else -PN_INFINITY. */
static pn_wide exact_value(const annealer *shared, const uint32_t *selection) {
    const pn_model *model = shared->core.model;
    pn_wide totals[PN_MOST_CONSTRAINTS];
    pn_wide value = shared->core.lagrangian->value;
    memcpy(totals, shared->core.lagrangian->totals, model->constraint_count * sizeof *totals);
    for (const uint32_t *k = selection; k < selection + shared->slots; k++) {
        value += amount_of(shared, model->values, *k);
        for (size_t i = 0; *k != 0 && i < model->constraint_count; i++)
            totals[i] += amount_of(shared, model->constraints[i].amounts, *k);
    }
    return pn_is_feasible(model, totals) ? value : -PN_INFINITY;
}

/* Draws two candidates. One that is already chosen sends its group back to the base, and one move
 * in eight uses only the first. Returns whether the move is accepted, by Metropolis's rule:
 *
 *     the new energy <= the old energy + temperature X,  where P(X >= x) is about 2^-x.
 *
 * One random number has 24 bits for each candidate, 13 for X and 3 for the kind of move. */
static inline bool try_move(const annealer *shared, chain *state) {
    const candidate *list = shared->candidates;
    uint64_t random = pn_mix(state->random += UINT64_C(0x9e3779b97f4a7c15));
    uint32_t to[2];
    uint32_t from[2];
    uint32_t slots[2];
    for (int i = 0; i < 2; i++) {
        to[i] = 1 + (uint32_t)((random >> 24 * i & 0xffffff) * (shared->count - 1) >> 24);
        slots[i] = list[to[i]].slot;
        from[i] = state->selection[slots[i]];
        to[i] = to[i] == from[i] ? 0 : to[i];
    }
    if (slots[0] == slots[1] || random >> 61 == 0)
        to[1] = from[1];
    double value = state->value + (list[to[0]].value - list[from[0]].value) +
                   (list[to[1]].value - list[from[1]].value);
    double cost = state->cost + (list[to[0]].cost - list[from[0]].cost) +
                  (list[to[1]].cost - list[from[1]].cost);
    double x = __builtin_ctzll(random >> 52 | 1 << 9) + (double)(random >> 48 & 15) / 16;
    double most_energy = state->rate * state->penalty - state->value + state->temperature * x;
    /* No penalty is below its multiplier, so energy >= cost - base_slack. That rejects most moves
     * without a look at the constraints. */
    if (cost - shared->base_slack > most_energy)
        return false;
    size_t lanes = shared->lanes;
    const int32_t *amounts[4] = {shared->amounts + to[0] * lanes, shared->amounts + from[0] * lanes,
                                 shared->amounts + to[1] * lanes,
                                 shared->amounts + from[1] * lanes};
    int32_t excess[MOST_LANES];
    int32_t penalty = 0;
    for (size_t i = 0; i < lanes / LANE_BLOCK * LANE_BLOCK; i++) {
        excess[i] =
            state->excess[i] + amounts[0][i] - amounts[1][i] + amounts[2][i] - amounts[3][i];
        penalty += excess[i] > 0 ? excess[i] : 0;
    }
    if (state->rate * penalty - value > most_energy)
        return false;
    memcpy(state->excess, excess, lanes * sizeof *excess);
    state->selection[slots[1]] = to[1];
    state->selection[slots[0]] = to[0];
    state->penalty = penalty;
    state->value = value;
    state->cost = cost;
    return true;
}

/* After a period in which so many moves were accepted, and so many ended feasible. Each of the two
 * controls changes in proportion to its error, quickly at first. The pace is at most 1/4 and the
 * errors are at least -3, so both stay positive. */
static void adapt(const annealer *shared, chain *state, size_t period, int accepted, int feasible) {
    double time_left = 1 - (double)period / (double)shared->periods;
    double wanted = PERIOD * pn_tuning.accepted_share * (0.25 + time_left);
    double pace = fmin(fmax(4 / (double)(period + 1), pn_tuning.least_pace), 0.25);
    state->temperature *= 1 + pace * fmax(1 - accepted / wanted, -3);
    state->rate *= 1 + pace * (pn_tuning.feasible_share - (double)feasible / PERIOD) * 3;
    state->rate = fmin(fmax(state->rate, shared->unit), shared->unit * 0x1p40);
}

/* Every chain starts at the base. */
static void run_chain(void *context, size_t index) {
    annealer *shared = context;
    uint32_t *best = best_choices(shared, index);
    chain state = {.selection = best - shared->slots,
                   .random = pn_mix(shared->periods * MOST_CHAINS + index),
                   .temperature =
                       shared->unit * (1 << PENALTY_BITS) / (double)shared->count / FIRST_COOLING,
                   .rate = 2 * shared->unit};
    double to_beat = (double)(shared->target - shared->core.lagrangian->value) - 0.5;
    memcpy(state.excess, shared->base_excess, sizeof state.excess);
    memset(state.selection, 0, shared->slots * sizeof *state.selection);
    for (size_t i = 0; i < shared->lanes; i++)
        state.penalty += state.excess[i] > 0 ? state.excess[i] : 0;
    shared->best_values[index] = -PN_INFINITY;
    for (size_t period = 0; period < shared->periods; period++) {
        if (period % POLL_PERIODS == 0 && pn_stopped(shared->core.model->run))
            return;
        int accepted = 0;
        int feasible = 0;
        for (int move = 0; move < PERIOD; move++) {
            bool moved = try_move(shared, &state);
            accepted += moved;
            feasible += state.penalty == 0;
            if (!(moved && state.penalty == 0 && state.value > to_beat))
                continue;
            pn_wide value = exact_value(shared, state.selection);
            if (value > shared->best_values[index]) {
                shared->best_values[index] = value;
                to_beat = state.value;
                memcpy(best, state.selection, shared->slots * sizeof *best);
            }
        }
        adapt(shared, &state, period, accepted, feasible);
    }
}

static void offer_best(const annealer *shared, size_t index, pn_pool *pool, pn_assignment *flips) {
    const uint32_t *best = best_choices(shared, index);
    size_t count = 0;
    if (shared->best_values[index] < pool->admission)
        return;
    for (size_t slot = 0; slot < shared->slots; slot++)
        if (best[slot] > 0)
            flips[count++] = shared->candidates[best[slot]].assignment;
    pn_offer_flips(pool, flips, count, (int64_t)shared->best_values[index]);
}

/* The number of chains is even, and the core grows with the logarithm of the moves. */
bool pn_anneal(const pn_model *model, const pn_lagrangian *lagrangian, pn_pool *pool, double moves,
               size_t breadth) {
    pn_run *run = model->run;
    pn_technique outer = pn_enter(run, PN_ANNEALING);
    size_t chains = (size_t)fmin(fmax(moves / pn_tuning.chain_moves, 1), MOST_CHAINS / 2.0) * 2;
    size_t most_flips = model->constraint_count +
                        (size_t)(pn_tuning.annealed_flips * pn_rough_log2(moves / PERIOD + 2));
    pn_wide slack =
        lagrangian->bound - lagrangian->base_cost - lagrangian->scale * lagrangian->value;
    annealer shared = {.base_slack = (double)slack / (double)lagrangian->scale,
                       .periods = (size_t)fmin(moves / (double)chains / PERIOD, 0x1p50) + 1,
                       .target = pool->admission};
    pn_assignment *flips = NULL;
    bool ready = pn_list_core(model, lagrangian, pool->admission, most_flips * breadth, MOST_COUNTS,
                              &shared.core) &&
                 list_candidates(&shared) && fill_lanes(&shared) &&
                 PN_NEW(run, shared.selection, 2 * chains * shared.slots) &&
                 PN_NEW(run, flips, shared.slots);
    if (ready && shared.slots > 0) {
        pn_parallel_for(run, chains, moves, run_chain, &shared);
        for (size_t i = 0; i < chains; i++)
            offer_best(&shared, i, pool, flips);
    }
    PN_DELETE(run, flips, shared.slots);
    PN_DELETE(run, shared.selection, 2 * chains * shared.slots);
    PN_DELETE(run, shared.amounts, shared.count * shared.lanes);
    PN_DELETE(run, shared.candidates, shared.room);
    pn_core_end(&shared.core);
    pn_leave(run, outer);
    return ready && !run->halted && !pool->failed;
}
