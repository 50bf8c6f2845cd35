#include "tree/activity.h"

#include "bound/simplex.h"
#include "runtime/workspace.h"

#include <math.h>
#include <string.h>

/* A lane's amounts total less than 2 to the first power, and its slack counts up to twice that, so
 * differences fit 32 bits. Before they are shifted they stay below the second. */
enum { LANE_BITS = 28, EXACT_BITS = 100 };

/* Each constraint ends at a limit, less some slack in one direction. */
typedef struct ending {
    pn_wide limit, width, price;
    pn_wide size; /* of the limit and all the branches' amounts */
    int direction;
} ending;

typedef struct builder {
    const pn_order *order;
    size_t m;
    ending endings[PN_MOST_CONSTRAINTS];
    pn_wide *amounts; /* of each branch, for each constraint */
    pn_wide *slacks;  /* the most that each budget buys of each, alone */
    int32_t *steps, *rows, *start;
    size_t lanes, budgets;
} builder;

static void find_endings(builder *b) {
    const pn_core *core = b->order->core;
    for (size_t r = 0; r < b->m; r++) {
        pn_wide price = core->lagrangian->multipliers[r];
        pn_wide size = 1;
        for (size_t i = 0; i < b->order->count; i++) {
            b->amounts[i * b->m + r] = pn_binary_amount(core, core->model->constraints[r].amounts,
                                                        b->order->list[i].branch);
            size += pn_abs(b->amounts[i * b->m + r]);
        }
        pn_wide high = price > 0 ? core->high[r] : pn_min_wide(core->high[r], size);
        pn_wide low = price < 0 ? core->low[r] : pn_max_wide(core->low[r], -size);
        bool held_low = price < 0 || (price == 0 && core->high[r] == PN_INFINITY);
        pn_wide limit = held_low ? low : high;
        b->endings[r] = (ending){limit, pn_max_wide(high - low, 0), pn_abs(price),
                                 size + pn_abs(high) + pn_abs(low), held_low ? -1 : 1};
    }
}

static void find_slacks(builder *b, int bits) {
    for (size_t budget = 0; budget < b->budgets; budget++) {
        pn_wide cost = (pn_wide)(budget + 1) << bits;
        for (size_t r = 0; r < b->m; r++)
            b->slacks[budget * b->m + r] =
                b->endings[r].price ? cost / b->endings[r].price : PN_INFINITY;
    }
}

/* A budget buys all of a slack, or is spent on whichever one moves the lane farthest. */
static void add_slack(const builder *b, const pn_wide *factors, int shift, size_t lane) {
    for (size_t budget = 0; budget < b->budgets; budget++) {
        pn_wide whole[2] = {0, 0};
        pn_wide best[2] = {0, 0};
        for (size_t r = 0; r < b->m; r++) {
            pn_wide slack = b->slacks[budget * b->m + r];
            bool up = (factors[r] > 0) == (b->endings[r].direction > 0);
            if (slack >= b->endings[r].width)
                whole[up] += pn_abs(factors[r]) * b->endings[r].width;
            else if (slack > 0)
                best[up] = pn_max_wide(best[up], pn_abs(factors[r]) * (slack + 1));
        }
        /* Shifting loses less than 1 for the start, for the slack, and for each branch taken. */
        for (int up = 0; up < 2; up++)
            b->rows[(2 * budget + (size_t)up) * b->lanes + lane] =
                (up ? 1 : -1) * (int32_t)pn_clamp(((whole[up] + best[up]) >> shift) + 2 +
                                                      (pn_wide)b->order->deepest,
                                                  0, 2 << LANE_BITS);
    }
}

static void add_lane(const builder *b, const long double *weights, size_t lane) {
    pn_wide factors[PN_MOST_CONSTRAINTS];
    long double size = 0;
    for (size_t r = 0; r < b->m; r++)
        size += fabsl(weights[r]) * (long double)b->endings[r].size;
    if (!(size > 0 && isfinite(size)))
        return;
    long double scale = ldexpl(1, EXACT_BITS - 1 - ilogbl(size));
    pn_wide lack = 0;
    for (size_t r = 0; r < b->m; r++) {
        factors[r] = (pn_wide)(weights[r] * scale);
        lack += factors[r] * b->endings[r].limit;
    }
    const int shift = EXACT_BITS - LANE_BITS;
    b->start[lane] = (int32_t)(lack >> shift);
    for (size_t i = 0; i < b->order->count; i++) {
        pn_wide step = 0;
        for (size_t r = 0; r < b->m; r++)
            step += factors[r] * b->amounts[i * b->m + r];
        b->steps[i * b->lanes + lane] = (int32_t)(step >> shift);
    }
    add_slack(b, factors, shift, lane);
}

static void add_lanes(const builder *b, const pn_basis *basis) {
    const pn_core *core = b->order->core;
    long double inverse[PN_MOST_CONSTRAINTS][PN_MOST_CONSTRAINTS];
    long double weights[PN_MOST_CONSTRAINTS] = {0};
    size_t lane = 0;
    for (size_t r = 0; r < b->m; r++)
        weights[r] = (long double)core->lagrangian->multipliers[r];
    add_lane(b, weights, lane++);
    if (pn_invert_basis(core->model, basis, inverse))
        for (size_t p = 0; p < b->m; p++)
            add_lane(b, inverse[p], lane++);
    for (size_t own = 0; own < b->m && lane < b->lanes; own++) {
        for (size_t r = 0; r < b->m; r++)
            weights[r] = r == own;
        add_lane(b, weights, lane++);
    }
}

/* A knapsack for each lane and direction, with costs rounded down to whole budgets. */
static void add_branch(const builder *b, size_t i, size_t cost) {
    size_t lanes = b->lanes;
    const int32_t *restrict step = b->steps + i * lanes;
    const int32_t *restrict row = b->rows + i * b->budgets * 2 * lanes;
    int32_t *restrict next = b->rows + (i + 1) * b->budgets * 2 * lanes;
    memcpy(next, row, pn_min_size(cost, b->budgets) * 2 * lanes * sizeof *row);
    for (size_t at = cost * 2 * lanes; at < b->budgets * 2 * lanes; at += 2 * lanes) {
        const int32_t *from = row + at - cost * 2 * lanes;
        for (size_t lane = 0; lane < lanes; lane++) {
            int32_t least = from[lane] + step[lane];
            int32_t most = from[lanes + lane] + step[lane];
            next[at + lane] = least < row[at + lane] ? least : row[at + lane];
            next[at + lanes + lane] = most > row[at + lanes + lane] ? most : row[at + lanes + lane];
        }
    }
}

bool pn_find_reach(const pn_order *order, const pn_basis *basis, int32_t margin, size_t budgets,
                   pn_reach *reach) {
    const pn_core *core = order->core;
    pn_run *run = core->model->run;
    size_t count = order->count;
    int bits = (int)pn_max(pn_bit_length(margin) - pn_bit_length((pn_wide)budgets - 1), 0);
    builder b = {order, core->model->constraint_count, .budgets = (size_t)(margin >> bits) + 1};
    b.lanes = (b.m / PN_SURROGATE_BLOCK + 1) * PN_SURROGATE_BLOCK;
    size_t first = b.lanes * (1 + count + 2 * b.budgets);
    *reach = (pn_reach){run, .cells = first + b.lanes * count * 2 * b.budgets};
    bool done = PN_NEW(run, reach->start, reach->cells) && PN_NEW(run, b.amounts, count * b.m) &&
                PN_NEW(run, b.slacks, b.budgets * b.m);
    if (done) {
        b.start = memset(reach->start, 0, first * sizeof(int32_t));
        b.steps = b.start + b.lanes;
        b.rows = b.steps + count * b.lanes;
        reach->table = (pn_activity_table){b.lanes, b.budgets, bits, order->costs, b.steps, b.rows};
        find_endings(&b);
        find_slacks(&b, bits + core->cost_shift);
        add_lanes(&b, basis);
    }
    for (size_t i = 0; i < count && done; i++) {
        add_branch(&b, i, (size_t)(order->costs[i] >> bits));
        done = !pn_stopped_at(run, 64 * i + 63);
    }
    PN_DELETE(run, b.amounts, count * b.m);
    PN_DELETE(run, b.slacks, b.budgets * b.m);
    return done;
}

void pn_reach_end(pn_reach *reach) { PN_DELETE(reach->run, reach->start, reach->cells); }
