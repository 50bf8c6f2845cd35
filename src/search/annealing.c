#include "search/annealing.h"

#include "presolve/core.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

#include <math.h>
#include <string.h>

/* A lane is one side of a constraint, in the unit of the fines. Their total stays below 2^30. */
enum {
    BLOCK = 8,
    MOST_LANES = 72,
    FINE_BITS = 29,
    CHAINS = 16,
    PERIOD = 1024,
    RUN_ASSIGNMENTS = 6
};

/* A pick, as a difference from the base. Number 0 stands for the base's own. */
typedef struct alternative {
    pn_assignment assignment;
    uint32_t slot; /* its group, among those here */
    double value;
    double cost; /* at the prices */
} alternative;

typedef struct annealer {
    pn_core core;
    alternative *list;
    int32_t *steps; /* a vector of lanes for each */
    size_t count, room, slots, lanes;
    int32_t start[MOST_LANES]; /* by how much the base is over */
    double unit, gap;          /* of a lane, in value; what the base leaves of the bound */
    size_t periods;
    uint32_t *picked; /* for each chain: an alternative for each slot, now and at its best */
    pn_wide values[CHAINS];
    pn_wide target;
} annealer;

typedef struct chain {
    uint32_t *now;
    int32_t over[MOST_LANES];
    int32_t fine;
    double value, cost;
    uint64_t random;
    double heat, rate; /* the rate multiplies the fine */
} chain;

static pn_wide amount_of(const annealer *a, const int64_t *amounts, size_t i) {
    pn_assignment assignment = a->list[i].assignment;
    return i > 0 ? pn_amount_of(amounts, assignment) -
                       pn_amount_of(amounts, a->core.lagrangian->base[assignment.group])
                 : 0;
}

/* Of a run, the first few picks. */
static bool list_alternatives(annealer *a) {
    const pn_core *core = &a->core;
    const pn_lagrangian *p = core->lagrangian;
    a->room = 1;
    for (size_t i = 0; i < core->count; i++)
        a->room += (size_t)pn_min(core->flips[i].repeats + 1, RUN_ASSIGNMENTS);
    if (!PN_NEW(core->model->run, a->list, a->room))
        return false;
    a->list[a->count++] = (alternative){0};
    for (const pn_flip *own = core->flips; own < core->flips + core->count; own++) {
        a->slots += own == core->flips || own->assignment.group != own[-1].assignment.group;
        for (int64_t times = 0; times <= own->repeats && times < RUN_ASSIGNMENTS;
             times++, a->count++) {
            alternative *next = &a->list[a->count];
            *next = (alternative){pn_assignment_along(own, times), (uint32_t)a->slots - 1};
            next->value = (double)amount_of(a, core->model->values, a->count);
            next->cost = -next->value;
            for (size_t r = 0; r < core->model->constraint_count; r++)
                next->cost += (double)p->multipliers[r] / (double)p->scale *
                              (double)amount_of(a, core->model->constraints[r].amounts, a->count);
        }
    }
    return true;
}

/* The fine on a constraint is its price, but no less than a share of what the others cost. */
static double set_fines(const annealer *a, double *fines) {
    const pn_model *c = a->core.model;
    const pn_lagrangian *p = a->core.lagrangian;
    double sizes[PN_MOST_CONSTRAINTS];
    double worth = 1;
    double total = 0;
    for (size_t i = 0; i < a->count; i++)
        worth += fabs(a->list[i].value);
    for (size_t r = 0; r < c->constraint_count; r++) {
        sizes[r] = 1;
        for (size_t i = 0; i < a->count; i++)
            sizes[r] += fabs((double)amount_of(a, c->constraints[r].amounts, i));
        fines[r] = fabs((double)p->multipliers[r] / (double)p->scale) +
                   pn_tuning.least_penalty * worth / (double)c->constraint_count / sizes[r];
        total += 4 * fines[r] * sizes[r];
    }
    for (size_t r = 0; r < c->constraint_count; r++)
        fines[r] *= (1 << FINE_BITS) / total;
    return total / (1 << FINE_BITS);
}

static bool set_lanes(annealer *a) {
    const pn_model *c = a->core.model;
    double fines[PN_MOST_CONSTRAINTS];
    size_t sides = 0;
    a->unit = set_fines(a, fines);
    for (size_t r = 0; r < c->constraint_count; r++)
        sides += (a->core.high[r] < PN_INFINITY) + (a->core.low[r] > -PN_INFINITY);
    a->lanes = (sides + BLOCK - 1) / BLOCK * BLOCK;
    if (!PN_NEW(c->run, a->steps, a->count * a->lanes))
        return false;
    memset(a->steps, 0, a->count * a->lanes * sizeof *a->steps);
    for (size_t side = 0, lane = 0; side < 2 * c->constraint_count; side++) {
        size_t r = side / 2;
        pn_wide limit = side % 2 ? a->core.high[r] : a->core.low[r];
        double fine = side % 2 ? fines[r] : -fines[r];
        double size = 0;
        if (pn_abs(limit) == PN_INFINITY)
            continue;
        for (size_t i = 0; i < a->count; i++) {
            a->steps[i * a->lanes + lane] =
                (int32_t)(fine * (double)amount_of(a, c->constraints[r].amounts, i));
            size += fabs((double)a->steps[i * a->lanes + lane]);
        }
        /* Rounding must not fine a selection that is just at its limit. */
        a->start[lane++] = (int32_t)fmin(fmax(-fine * (double)limit, -size), size) - BLOCK;
    }
    return true;
}

/* Its value if it obeys every constraint, in integers; else -PN_INFINITY. */
static pn_wide check(const annealer *a, const uint32_t *picked) {
    const pn_model *c = a->core.model;
    pn_wide total = 0;
    for (size_t r = 0; r <= c->constraint_count; r++) {
        bool valued = r == c->constraint_count;
        total = 0;
        for (size_t slot = 0; slot < a->slots; slot++)
            total += amount_of(a, valued ? c->values : c->constraints[r].amounts, picked[slot]);
        if (!valued && (total < a->core.low[r] || total > a->core.high[r]))
            return -PN_INFINITY;
    }
    return a->core.lagrangian->value + total;
}

/* Tries to switch one or two alternatives. Returns whether it has. */
static inline bool try_move(const annealer *a, chain *own) {
    uint64_t random = pn_mix(own->random += UINT64_C(0x9e3779b97f4a7c15));
    uint32_t to[2];
    uint32_t from[2];
    uint32_t slots[2];
    for (int i = 0; i < 2; i++) {
        to[i] = 1 + (uint32_t)((random >> 24 * i & 0xffffff) * (a->count - 1) >> 24);
        slots[i] = a->list[to[i]].slot;
        from[i] = own->now[slots[i]];
        to[i] = to[i] == from[i] ? 0 : to[i];
    }
    if (slots[0] == slots[1] || random >> 61 == 0)
        to[1] = from[1];
    const alternative *list = a->list;
    double value = own->value + (list[to[0]].value - list[from[0]].value) +
                   (list[to[1]].value - list[from[1]].value);
    double cost = own->cost + (list[to[0]].cost - list[from[0]].cost) +
                  (list[to[1]].cost - list[from[1]].cost);
    int octaves = __builtin_ctzll(random >> 52 | 1 << 9); /* about an exponential draw */
    double allowed = own->rate * own->fine - own->value +
                     own->heat * (octaves + (double)(random >> 48 & 15) / 16);
    if (cost - a->gap > allowed)
        return false;
    int32_t over[MOST_LANES];
    int32_t fine = 0;
    const int32_t *steps[4] = {a->steps + to[0] * a->lanes, a->steps + from[0] * a->lanes,
                               a->steps + to[1] * a->lanes, a->steps + from[1] * a->lanes};
    for (size_t i = 0; i < a->lanes / BLOCK * BLOCK; i++) {
        over[i] = own->over[i] + steps[0][i] - steps[1][i] + steps[2][i] - steps[3][i];
        fine += over[i] > 0 ? over[i] : 0;
    }
    if (own->rate * fine - value > allowed)
        return false;
    memcpy(own->over, over, a->lanes * sizeof *over);
    own->now[slots[1]] = to[1];
    own->now[slots[0]] = to[0];
    own->fine = fine;
    own->value = value;
    own->cost = cost;
    return true;
}

/* The heat keeps a share of the moves accepted, which falls as time goes on. */
static void run_chain(void *context, size_t index) {
    annealer *a = context;
    uint32_t *best = a->picked + (2 * index + 1) * a->slots;
    chain own = {best - a->slots, .random = pn_mix(a->periods * CHAINS + index),
                 .heat = a->unit * (1 << FINE_BITS) / (double)a->count / 64, .rate = 2 * a->unit};
    double record = (double)(a->target - a->core.lagrangian->value) - 0.5;
    memcpy(own.over, a->start, sizeof own.over);
    memset(own.now, 0, a->slots * sizeof *own.now);
    for (size_t i = 0; i < a->lanes; i++)
        own.fine += own.over[i] > 0 ? own.over[i] : 0;
    a->values[index] = -PN_INFINITY;
    for (size_t period = 0;
         period < a->periods && !(period % 8 == 0 && pn_stopped(a->core.model->run)); period++) {
        double left = 1 - (double)period / (double)a->periods;
        int accepted = 0;
        int feasible = 0;
        for (int move = 0; move < PERIOD; move++) {
            bool moved = try_move(a, &own);
            accepted += moved;
            feasible += own.fine == 0;
            pn_wide value =
                moved && own.fine == 0 && own.value > record ? check(a, own.now) : -PN_INFINITY;
            if (value > a->values[index]) {
                a->values[index] = value;
                record = own.value;
                memcpy(best, own.now, a->slots * sizeof *best);
            }
        }
        double pace = fmin(fmax(4 / (double)(period + 1), pn_tuning.least_pace), 0.25);
        double usual = PERIOD * pn_tuning.accepted_share * (0.25 + left);
        own.heat *= 1 + pace * fmax(1 - accepted / usual, -3);
        own.rate *= 1 + pace * (pn_tuning.feasible_share - (double)feasible / PERIOD) * 3;
        own.rate = fmin(fmax(own.rate, a->unit), a->unit * 0x1p40);
    }
}

static void offer(const annealer *a, size_t index, pn_pool *pool, pn_assignment *assignments) {
    const uint32_t *best = a->picked + (2 * index + 1) * a->slots;
    size_t count = 0;
    if (a->values[index] < pool->admission)
        return;
    for (size_t slot = 0; slot < a->slots; slot++)
        if (best[slot] > 0)
            assignments[count++] = a->list[best[slot]].assignment;
    pn_offer_flips(pool, assignments, count, (int64_t)a->values[index]);
}

bool pn_anneal(const pn_model *c, const pn_lagrangian *lagrangian, pn_pool *pool, double moves,
               size_t breadth) {
    pn_run *run = c->run;
    pn_technique outer = pn_enter(run, PN_ANNEALING);
    size_t chains = (size_t)fmin(fmax(moves / pn_tuning.chain_moves, 1), CHAINS / 2.0) * 2;
    size_t most = c->constraint_count +
                  (size_t)(pn_tuning.annealed_flips * pn_rough_log2(moves / PERIOD + 2));
    most *= breadth;
    annealer a = {.periods = (size_t)fmin(moves / (double)chains / PERIOD, 0x1p50) + 1,
                  .target = pool->admission};
    a.gap = (double)(lagrangian->bound - lagrangian->base_cost -
                     lagrangian->scale * lagrangian->value) /
            (double)lagrangian->scale;
    pn_assignment *assignments = NULL;
    bool ready = pn_list_core(c, lagrangian, pool->admission, most, RUN_ASSIGNMENTS, &a.core) &&
                 list_alternatives(&a) && set_lanes(&a) &&
                 PN_NEW(run, a.picked, 2 * chains * a.slots) && PN_NEW(run, assignments, a.slots);
    if (ready && a.slots > 0) {
        pn_parallel_for(run, chains, moves, run_chain, &a);
        for (size_t i = 0; i < chains; i++)
            offer(&a, i, pool, assignments);
    }
    PN_DELETE(run, assignments, a.slots);
    PN_DELETE(run, a.picked, 2 * chains * a.slots);
    PN_DELETE(run, a.steps, a.count * a.lanes);
    PN_DELETE(run, a.list, a.room);
    pn_core_end(&a.core);
    pn_leave(run, outer);
    return ready && !run->halted && !pool->failed;
}
