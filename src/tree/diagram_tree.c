/* Each worker keeps the path to its current node as a stack of frames. */
#include "tree/diagram_tree.h"

#include "runtime/rounds.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "tree/side_vectors.h"

#include <string.h>

/* Work, in sparse states. */
enum { NODE_WORK = 2, VECTORS_PER_WORK = 8, CELLS_PER_WORK = 16 };

/* A node of the path, whose children from layer `next` on are still to be searched. */
typedef struct frame {
    int64_t value, room; /* of its set, and left by it */
    uint32_t added;      /* the layer of the variable that its parent lacks */
    uint32_t next, node; /* that layer, and the diagram's node there; PN_DEAD_NODE for no more */
} frame;

typedef struct tree_search {
    pn_rounds rounds;
    pn_program_solve *solve;
    pn_diagram diagram;
    pn_side_vectors sides;
    size_t most_frames;
    int64_t cutoff; /* without the offset; it changes only between rounds */
} tree_search;

typedef struct stack {
    const tree_search *search;
    pn_arrays arrays;
    frame *frames;
    pn_sides *totals; /* [frame][vector] */
    size_t depth;     /* frames in use */
    int64_t *point;   /* the last that it has tested */
} stack;

static void list_arrays(void *owner, pn_arrays *arrays) {
    stack *path = owner;
    PN_PLACE(arrays, path->frames, path->search->most_frames);
    PN_PLACE(arrays, path->totals, path->search->most_frames * path->search->sides.width);
    PN_PLACE(arrays, path->point, path->search->sides.n);
}

/* The exact test, of the top frame's set. */
static bool is_feasible(const tree_search *search, stack *path) {
    const pn_program *program = search->solve->program;
    memset(path->point, 0, program->n * sizeof *path->point);
    for (size_t depth = 1; depth < path->depth; depth++)
        path->point[search->diagram.layers[path->frames[depth].added].variable] = 1;
    return pn_is_feasible_point(program, path->point);
}

/* Moves the top frame on by one layer, and enters the child that takes that layer's variable if it
 * may lead anywhere. Returns the work. */
static inline size_t try_next_child(const tree_search *search, stack *path) {
    const pn_diagram *diagram = &search->diagram;
    frame *top = &path->frames[path->depth - 1];
    uint32_t k = top->next++;
    const pn_diagram_layer *layer = &diagram->layers[k];
    frame child = {.value = top->value + layer->value,
                   .room = top->room - layer->weight,
                   .added = k,
                   .next = k + 1,
                   .node = diagram->nodes[top->node].taken};
    top->node = diagram->nodes[top->node].omitted;
    if (!pn_may_complete(diagram, child.node, child.room, search->cutoff - child.value))
        return 1;
    pn_sides *totals = path->totals + (path->depth - 1) * search->sides.width;
    assert(path->depth < search->most_frames);
    if (pn_take_within_sides(&search->sides, k, totals, totals + search->sides.width))
        path->frames[path->depth++] = child;
    return NODE_WORK + search->sides.width / VECTORS_PER_WORK;
}

/* A frame goes through a class only while that may give it a child. Its set is tested once it has
 * left out every later variable. */
static void search_subtree(void *context, pn_worker *worker) {
    const tree_search *search = context;
    const pn_diagram *diagram = &search->diagram;
    const pn_program *program = search->solve->program;
    stack *path = worker->state;
    while (path->depth > 0 && !worker->paused && worker->work < search->rounds.allowed_work) {
        frame *top = &path->frames[path->depth - 1];
        int64_t needed = search->cutoff - top->value;
        if (pn_may_complete_within(diagram, top->node, top->room, needed)) {
            worker->work += try_next_child(search, path);
        } else if (!pn_may_complete(diagram, top->node, top->room, needed)) {
            path->depth--;
        } else if (top->next < program->n) {
            top->next = diagram->layers[top->next].class_end;
            top->node = diagram->nodes[top->node].exit;
        } else {
            worker->paused = is_feasible(search, path);
            worker->work += (program->entries + 4 * program->n) / pn_tuning.numbers_per_work;
            path->depth--;
        }
    }
    worker->busy = path->depth > 0;
}

static bool follow_pool(void *context) {
    const int64_t far = INT64_C(1) << 61; /* beyond every total of a diagram's values */
    tree_search *search = context;
    search->cutoff =
        pn_clamp(pn_solve_cutoff(search->solve) - search->solve->program->offset, -far, far);
    return !pn_solve_is_over(search->solve);
}

static void offer_point(void *context, pn_worker *paused) {
    const tree_search *search = context;
    const stack *path = paused->state;
    pn_offer_point(search->solve->program, path->point, search->solve->pool);
}

static bool allocate_stack(const tree_search *search, pn_worker *worker) {
    stack *path = NULL;
    if (!PN_NEW(search->rounds.run, path, 1))
        return false;
    *path = (stack){.search = search};
    if (pn_allocate_arrays(search->rounds.run, &path->arrays, list_arrays, path))
        worker->state = path;
    else
        PN_DELETE(search->rounds.run, path, 1);
    return worker->state;
}

/* A donor gives up the rest of its shallowest frame that has any, unless that is its top one. The
 * frames before that have nothing left, and never will, since the cutoff only rises. */
static bool donate(void *context, pn_worker *donor, pn_worker *idle) {
    const tree_search *search = context;
    stack *given = donor->state;
    size_t depth = 0;
    for (const frame *at = given->frames; depth + 1 < given->depth; at++, depth++)
        if (pn_may_complete(&search->diagram, at->node, at->room, search->cutoff - at->value))
            break;
    if (depth + 1 >= given->depth)
        return true;
    if (!idle->state && !allocate_stack(search, idle))
        return false;
    stack *path = idle->state;
    path->depth = depth + 1;
    memcpy(path->frames, given->frames, path->depth * sizeof *path->frames);
    memcpy(path->totals, given->totals, path->depth * search->sides.width * sizeof *path->totals);
    given->frames[depth].node = PN_DEAD_NODE;
    idle->busy = true;
    return true;
}

static const pn_worker_calls CALLS = {
    .prepare = follow_pool, .search = search_subtree, .collect = offer_point, .donate = donate};

static pn_outcome search_from_root(tree_search *search) {
    pn_rounds *rounds = &search->rounds;
    const pn_diagram *diagram = &search->diagram;
    search->most_frames = diagram->most_taken + 2; /* the root, and a child that is tested */
    if (!pn_find_side_vectors(diagram, &search->sides) || !allocate_stack(search, rounds->workers))
        return PN_NO_MEMORY;
    stack *path = rounds->workers->state;
    path->frames[path->depth++] = (frame){.room = diagram->capacity, .node = PN_FIRST_NODE};
    memset(path->totals, 0, search->sides.width * sizeof *path->totals);
    rounds->workers->busy = true;
    rounds->most_workers = pn_workers_of_size(path->arrays.bytes);
    rounds->work = (double)(diagram->row_count * diagram->cells) / CELLS_PER_WORK;
    bool complete = pn_run_rounds(rounds);
    search->solve->work = rounds->work;
    pn_count_cells(rounds->run, (uint64_t)rounds->work);
    return pn_solve_outcome(search->solve, complete);
}

pn_outcome pn_search_diagram_tree(pn_program_solve *solve) {
    pn_run *run = solve->program->model->run;
    tree_search search = {.rounds = {.run = run,
                                     .calls = &CALLS,
                                     .context = &search,
                                     .round_work = pn_tuning.round_work,
                                     .work_limit = solve->work_limit},
                          .solve = solve};
    pn_technique outer = pn_enter(run, PN_DIAGRAM_TREE);
    pn_outcome outcome = pn_build_diagram(solve->program, &search.diagram);
    solve->unsuited = outcome == PN_OPEN || outcome == PN_NO_MEMORY;
    if (outcome == PN_FOUND)
        outcome = search_from_root(&search);
    for (size_t i = 0; i < PN_MOST_WORKERS && search.rounds.workers[i].state; i++) {
        stack *path = search.rounds.workers[i].state;
        pn_free_arrays(&path->arrays);
        PN_DELETE(run, path, 1);
    }
    pn_side_vectors_end(&search.sides);
    pn_diagram_end(&search.diagram);
    pn_leave(run, outer);
    return solve->unsuited ? PN_OPEN : outcome;
}
