/* Each worker keeps its path of branchings, and the tableaus of only its last few ancestors. It
 * finds any other node again by following the path from the root. */
#include "tree/linear_tree.h"

#include "runtime/workspace.h"
#include "tree/tableau.h"

#include <string.h>

/* After this many, a node branches with its relaxation unsolved, which also ends any cycle. */
enum { PIVOTS_PER_CONSTRAINT = 8 };

/* Work, in sparse states. */
enum { PIVOT_WORK = 6, NODE_WORK = 12, CELLS_PER_WORK = 128, VARIABLES_PER_WORK = 4 };

typedef struct node {
    pn_tableau tableau;
    pn_fixings fixings;
} node;

typedef struct shared_data {
    pn_scaled_system system;
    node root;
    size_t columns, words, bytes; /* of a node's arrays */
    size_t ring_size;             /* nodes that a worker has room for; at least 2 */
} shared_data;

typedef struct branching {
    uint32_t variable;
    bool taken;
    bool pending; /* the other child is still to be searched */
} branching;

typedef struct worker_state {
    const shared_data *shared;
    branching *path;
    size_t depth, pending; /* the branchings on the path, and those of them that are pending */
    size_t current, saved; /* the current node's place in the ring, and how many precede it */
    size_t pivots;         /* at the current node */
    bool is_new;           /* it has been given a path, and has yet to follow it */
    int64_t *scratch;
    uint64_t *tested; /* the last set that it has tested */
    node ring[];      /* the parents at the last pending branchings, and then the current node */
} worker_state;

/* Their arrays are one allocation, which starts at the first one's cells. */
static bool allocate_nodes(pn_run *run, const shared_data *shared, node *nodes, size_t count) {
    char *bytes = pn_alloc(run, count, shared->bytes);
    for (node *at = nodes; at < nodes + count && bytes; at++, bytes += shared->bytes) {
        at->tableau.cells = (double *)bytes;
        at->fixings.unfixed =
            (uint64_t *)(at->tableau.cells + shared->columns * shared->system.height);
        at->fixings.taken = at->fixings.unfixed + shared->words;
        at->tableau.columns = (uint32_t *)(at->fixings.taken + shared->words);
    }
    return bytes;
}

static void copy_node(const shared_data *shared, node *to, const node *from) {
    pn_copy_tableau(&to->tableau, &from->tableau);
    memcpy(to->fixings.unfixed, from->fixings.unfixed, 2 * shared->words * sizeof(uint64_t));
    memcpy(to->fixings.totals, from->fixings.totals, shared->system.height * sizeof(int64_t));
    to->fixings.cost = from->fixings.cost;
}

/* Takes the current node, which is at this depth, to the path's end. False if that is pruned. */
static bool follow_path(worker_state *state, size_t depth) {
    node *current = &state->ring[state->current];
    for (const branching *at = state->path + depth; at < state->path + state->depth; at++)
        if (!pn_fix_binary(&state->shared->system, &current->fixings, at->variable, at->taken))
            return false;
    pn_follow_fixings(&current->tableau, &current->fixings);
    state->pivots = 0;
    return true;
}

static bool follow_path_from_root(pn_worker *worker) {
    worker_state *state = worker->state;
    copy_node(state->shared, &state->ring[state->current], &state->shared->root);
    worker->work += state->depth;
    return follow_path(state, 0);
}

/* Goes to the other child of the deepest pending branching. */
static void backtrack(pn_worker *worker) {
    worker_state *state = worker->state;
    while (state->pending > 0) {
        assert(state->saved <= state->pending && state->pending <= state->depth);
        while (!state->path[state->depth - 1].pending)
            state->depth--;
        branching *last = &state->path[state->depth - 1];
        *last = (branching){.variable = last->variable, .taken = !last->taken};
        state->pending--;
        bool saved = state->saved > 0;
        state->saved -= saved;
        state->current = (state->current > 0 ? state->current : state->shared->ring_size) - 1;
        if (saved ? follow_path(state, state->depth - 1) : follow_path_from_root(worker))
            return;
    }
    worker->busy = false;
}

/* Goes to one child of the current node. False if that is pruned. */
static bool branch(worker_state *state, size_t variable, bool taken) {
    const shared_data *shared = state->shared;
    assert(state->depth < shared->system.binaries->count);
    const node *parent = &state->ring[state->current];
    state->current = state->current + 1 < shared->ring_size ? state->current + 1 : 0;
    state->saved = pn_min_size(state->saved + 1, shared->ring_size - 1);
    copy_node(shared, &state->ring[state->current], parent);
    state->path[state->depth++] =
        (branching){.variable = (uint32_t)variable, .taken = taken, .pending = true};
    state->pending++;
    return follow_path(state, state->depth - 1);
}

/* For a relaxation with no fractional variable. It branches on a conflict within a group if there
 * is one. Otherwise it tests the set, once, and then branches on any variable that is left. */
static bool branch_on_integral(const pn_tree *tree, pn_worker *worker) {
    const pn_binaries *binaries = &tree->binaries;
    worker_state *state = worker->state;
    const node *current = &state->ring[state->current];
    size_t set_bytes = state->shared->words * sizeof(uint64_t);
    uint64_t *set = (uint64_t *)state->scratch;
    pn_round_tableau(&current->tableau, &current->fixings, set);
    size_t next = pn_conflict_in_set(binaries, set, current->fixings.unfixed);
    if (next != PN_NOTHING)
        return branch(state, next, true);
    if (memcmp(set, state->tested, set_bytes) != 0) {
        memcpy(state->tested, set, set_bytes);
        pn_wide value = pn_value_of_set(binaries, set);
        worker->paused = value >= tree->least_offered && value <= tree->most_offered;
        worker->work += binaries->count / VARIABLES_PER_WORK;
        if (worker->paused)
            return true;
    }
    next = pn_next_in(binaries, current->fixings.unfixed, 0);
    return next < binaries->count && branch(state, next, pn_has(set, next));
}

/* One pivot and, if that is the node's last, its proofs and a branching. False to backtrack. */
static bool take_step(const pn_tree *tree, pn_worker *worker) {
    worker_state *state = worker->state;
    const pn_scaled_system *system = &state->shared->system;
    node *current = &state->ring[state->current];
    double factors[PN_MOST_HEIGHT];
    worker->work += PIVOT_WORK + current->tableau.width * system->height / CELLS_PER_WORK;
    pn_pivot_result result = pn_pivot(&current->tableau, factors);
    if (result == PN_PIVOTED && ++state->pivots < PIVOTS_PER_CONSTRAINT * system->height)
        return true;
    worker->work += NODE_WORK + state->shared->columns * system->height / CELLS_PER_WORK;
    if (result == PN_TABLEAU_CUT_OFF &&
        !pn_apply_dual_proof(system, &current->fixings, factors, state->scratch))
        return false;
    pn_bounding_factors(&current->tableau, factors);
    if (!pn_apply_dual_proof(system, &current->fixings, factors, state->scratch))
        return false;
    pn_follow_fixings(&current->tableau, &current->fixings);
    const pn_tableau_row *fractional = pn_choose_fractional(&current->tableau);
    return fractional ? branch(state, fractional->variable, fractional->level > 0.5)
                      : branch_on_integral(tree, worker);
}

static void search(const pn_tree *tree, pn_worker *worker) {
    worker_state *state = worker->state;
    if (state->is_new)
        worker->busy = follow_path_from_root(worker);
    state->is_new = false;
    while (worker->busy && !worker->paused && worker->work < tree->rounds.allowed_work)
        if (!take_step(tree, worker))
            backtrack(worker);
}

static pn_wide value_found(const pn_tree *tree, const pn_worker *worker) {
    const worker_state *state = worker->state;
    return pn_value_of_set(&tree->binaries, state->tested);
}

static size_t list_flips(const pn_tree *tree, const pn_worker *worker, pn_assignment *flips) {
    const worker_state *state = worker->state;
    return pn_flips_of_set(&tree->binaries, state->tested, flips);
}

static size_t state_bytes(const shared_data *shared) {
    return sizeof(worker_state) + shared->ring_size * sizeof(node);
}

static bool allocate_state(const pn_tree *tree, pn_worker *worker) {
    const shared_data *shared = tree->shared;
    pn_run *run = tree->run;
    worker_state *state = worker->state = pn_alloc(run, 1, state_bytes(shared));
    if (!state)
        return false;
    *state = (worker_state){.shared = shared};
    state->ring->tableau.cells = NULL;
    if (!allocate_nodes(run, shared, state->ring, shared->ring_size) ||
        !PN_NEW(run, state->path, shared->columns) ||
        !PN_NEW(run, state->scratch, shared->columns + 1) ||
        !PN_NEW(run, state->tested, shared->words))
        return false;
    memset(state->tested, UINT8_MAX, shared->words * sizeof *state->tested); /* equals no set */
    return true;
}

/* A donor gives up the other child of its shallowest pending branching. */
static bool start(const pn_tree *tree, pn_worker *worker, pn_worker *donor) {
    worker_state *given = donor ? donor->state : NULL;
    if (given && given->pending == 0)
        return true;
    if (!worker->state && !allocate_state(tree, worker))
        return false;
    worker_state *state = worker->state;
    assert(state->pending == 0);
    state->depth = state->saved = 0;
    if (given) {
        while (!given->path[state->depth].pending)
            state->depth++;
        given->path[state->depth++].pending = false;
        given->saved = pn_min_size(given->saved, --given->pending);
        memcpy(state->path, given->path, state->depth * sizeof *state->path);
        state->path[state->depth - 1].taken ^= true;
    }
    worker->busy = state->is_new = true;
    return true;
}

static bool set_cutoff(pn_tree *tree) {
    shared_data *shared = tree->shared;
    return pn_set_system_cutoff(&shared->system, tree->cutoff, tree->gap);
}

/* Large tableaus mean shorter rings and fewer workers, but at least two of each. */
static void plan_memory(pn_tree *tree, shared_data *shared) {
    size_t bytes = shared->columns * (shared->system.height * sizeof(double) + sizeof(uint32_t)) +
                   2 * shared->words * sizeof(uint64_t);
    shared->bytes = (bytes + 63) / 64 * 64;
    shared->ring_size =
        pn_max_size(pn_min_size(pn_tuning.worker_bytes / shared->bytes, pn_tuning.kept_nodes), 2);
    tree->rounds.most_workers = pn_workers_of_size(shared->ring_size * shared->bytes);
}

static bool begin(pn_tree *tree, const pn_basis *basis) {
    (void)basis;
    shared_data *shared = NULL;
    if (!(tree->shared = PN_NEW(tree->run, shared, 1)))
        return false;
    *shared = (shared_data){.columns = pn_panels(tree->binaries.count) * PN_PANEL,
                            .words = pn_set_words(&tree->binaries)};
    if (!pn_scale_system(&tree->binaries, &shared->system))
        return false;
    plan_memory(tree, shared);
    if (!allocate_nodes(tree->run, shared, &shared->root, 1))
        return false;
    memset(shared->root.fixings.unfixed, 0, 2 * shared->words * sizeof(uint64_t));
    for (size_t k = 0; k < tree->binaries.count; k++)
        pn_toggle(shared->root.fixings.unfixed, k);
    set_cutoff(tree);
    pn_start_tableau(&shared->root.tableau, &shared->system);
    return true;
}

static void end(pn_tree *tree) {
    shared_data *shared = tree->shared;
    pn_run *run = tree->run;
    if (!shared)
        return;
    for (size_t i = 0; i < PN_MOST_WORKERS && tree->rounds.workers[i].state; i++) {
        worker_state *state = tree->rounds.workers[i].state;
        pn_free(run, state->ring->tableau.cells, shared->ring_size, shared->bytes);
        PN_DELETE(run, state->path, shared->columns);
        PN_DELETE(run, state->scratch, shared->columns + 1);
        PN_DELETE(run, state->tested, shared->words);
        pn_free(run, state, 1, state_bytes(shared));
    }
    pn_free(run, shared->root.tableau.cells, 1, shared->bytes);
    pn_scaled_system_end(&shared->system);
    PN_DELETE(run, shared, 1);
}

const pn_tree_form pn_linear_tree = {.begin = begin,
                                     .end = end,
                                     .set_cutoff = set_cutoff,
                                     .start = start,
                                     .search = search,
                                     .value = value_found,
                                     .flips = list_flips};
