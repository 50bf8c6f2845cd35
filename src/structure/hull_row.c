/* Indexes a row of hulls, tests hulls against it, and filters one row by another. */
#include "structure/hull_row.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "structure/blocks.h"

#include <string.h>

void pn_free_hull_row(pn_run *run, pn_hull_row *row) {
    PN_DELETE(run, row->states, row->room);
    *row = (pn_hull_row){0};
}

/* The running maxima of pn_hull_state, for a block. */
typedef struct maxima {
    int64_t least_weight, most_value;
} maxima;

typedef struct indexing {
    pn_hull_state *states;
    maxima *blocks;
} indexing;

static void find_maxima(void *context, pn_block block) {
    const indexing *x = context;
    maxima own = {.least_weight = INT64_MIN, .most_value = INT64_MIN};
    for (size_t i = block.from; i < block.to; i++) {
        own.least_weight = pn_max(own.least_weight, x->states[i].hull.profits[0]);
        own.most_value = pn_max(own.most_value, x->states[i].hull.profits[1]);
    }
    x->blocks[block.index] = own;
}

/* Replaces each block's own maxima by those that run into it, from the blocks on either side. */
static void carry_maxima(maxima *blocks, size_t count) {
    maxima running = {.least_weight = INT64_MIN, .most_value = INT64_MIN};
    for (size_t i = 0; i < count; i++) {
        maxima *mirror = &blocks[count - 1 - i];
        maxima own = {.least_weight = mirror->least_weight, .most_value = blocks[i].most_value};
        mirror->least_weight = running.least_weight;
        blocks[i].most_value = running.most_value;
        running.least_weight = pn_max(running.least_weight, own.least_weight);
        running.most_value = pn_max(running.most_value, own.most_value);
    }
}

static void write_maxima(void *context, pn_block block) {
    const indexing *x = context;
    maxima running = x->blocks[block.index];
    for (size_t i = block.from; i < block.to; i++)
        x->states[i].most_value = running.most_value =
            pn_max(running.most_value, x->states[i].hull.profits[1]);
    for (size_t i = block.to; i-- > block.from;)
        x->states[i].least_weight = running.least_weight =
            pn_max(running.least_weight, x->states[i].hull.profits[0]);
}

bool pn_index_hull_row(pn_run *run, pn_hull_row *row) {
    pn_blocks blocks = {.n = row->n, .length = pn_tuning.block_states, .work = (double)row->n};
    indexing x = {.states = row->states};
    bool done = PN_NEW(run, x.blocks, pn_count_blocks(blocks)) &&
                pn_each_block(run, blocks, find_maxima, &x);
    if (done) {
        carry_maxima(x.blocks, pn_count_blocks(blocks));
        done = pn_each_block(run, blocks, write_maxima, &x);
    }
    PN_DELETE(run, x.blocks, pn_count_blocks(blocks));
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

typedef struct filtered_block {
    size_t kept; /* at its front */
    double spent;
} filtered_block;

typedef struct filtering {
    pn_run *run;
    pn_hull_row *row;
    const pn_hull_row *other;
    const pn_hull *rest;
    double share; /* of the work, for each state */
    filtered_block *blocks;
} filtering;

static void filter_block(void *context, pn_block block) {
    const filtering *f = context;
    pn_hull_state *states = f->row->states;
    double allowed = f->share * (double)(block.to - block.from);
    filtered_block own = {.kept = 0, .spent = 0};
    for (size_t i = block.from; i < block.to; i++) {
        if ((i + 1) % pn_tuning.poll_blocks == 0 && pn_stopped(f->run))
            return;
        pn_hull joined = pn_join_hulls(&states[i].hull, f->rest);
        if (own.spent > allowed || pn_hull_row_suffices(f->other, &joined, &own.spent))
            states[block.from + own.kept++] = states[i];
    }
    f->blocks[block.index] = own;
}

bool pn_filter_hull_row(pn_run *run, pn_hull_row *row, const pn_hull_row *other,
                        const pn_hull *rest, double *work) {
    pn_blocks blocks = {.n = row->n,
                        .length = pn_tuning.block_states,
                        .work = (double)row->n * pn_tuning.hull_state_work / 2};
    *work -= blocks.work;
    filtering f = {.run = run,
                   .row = row,
                   .other = other,
                   .rest = rest,
                   .share = *work / fmax((double)row->n, 1)};
    size_t count = pn_count_blocks(blocks);
    bool done = PN_NEW(run, f.blocks, count) && pn_each_block(run, blocks, filter_block, &f);
    if (done) {
        row->n = 0;
        for (size_t i = 0; i < count; row->n += f.blocks[i++].kept) {
            memmove(row->states + row->n, row->states + i * blocks.length,
                    f.blocks[i].kept * sizeof *row->states);
            *work -= f.blocks[i].spent;
        }
        pn_tally(run, PN_PRUNED, blocks.n - row->n);
        done = pn_index_hull_row(run, row);
    }
    PN_DELETE(run, f.blocks, count);
    if (!done)
        pn_free_hull_row(run, row);
    return done;
}
