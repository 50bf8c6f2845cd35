/* A relaxed decision diagram of a program's counts (Bergman, Cire, van Hoeve and Hooker, 2016), for
 * problems such as a lineup, with so many items of each class.
 *
 * A count is a constraint whose amounts are all 1. The variables are binary, and are decided in an
 * order that keeps the members of each count together. A node of layer k stands for the totals,
 * after k decisions, of the counts that have been begun and not ended. It has an arc for leaving
 * variable k and one for taking it, unless a count forbids that.
 *
 * Each node has completion bounds under one capacity, by Bellman's recursion on dense rows. A class
 * is a run of variables that are in the same counts, and a node's exit is where leaving out the
 * rest of its class leads. Completions that take more of the class are kept apart, so that a search
 * can tell when to go straight to the exit:
 *
 *     best[node][c]   = max(within[node][c], best[exit][c]),
 *     within[node][c] = max(within[omitted][c], v[k] + best[taken][c - w[k]]),
 *
 * where within[omitted] is left out if k is the last variable of its class.
 *
 * Weights are rounded down to cells and values up, and the other constraints are dropped, so no
 * feasible completion with c cells of room is worth more. */
#ifndef PN_BOUND_DIAGRAM_H
#define PN_BOUND_DIAGRAM_H

#include "model/program.h"

/* Node 0 is where a forbidden arc leads. It has no completion. */
enum { PN_DEAD_NODE, PN_FIRST_NODE };

typedef struct pn_diagram_node {
    uint64_t totals;         /* a field of bits for each count */
    uint32_t omitted, taken; /* where its two arcs lead */
    uint32_t most_taken;     /* on a path to it */
    uint32_t exit;           /* where leaving out the rest of its class leads */
    uint32_t exit_row;       /* which has best[exit] */
} pn_diagram_node;

typedef struct pn_diagram_layer {
    uint64_t counts; /* a bit for each one that its variable is in */
    int64_t value, weight;
    uint32_t variable;
    uint32_t class_end; /* the first layer of the next class */
    float priority;
} pn_diagram_layer;

typedef struct pn_diagram {
    const pn_program *program;
    pn_arrays arrays;
    pn_diagram_layer *layers;
    uint32_t *starts; /* the first node of each layer; layer n has only the terminal one */
    pn_diagram_node *nodes;
    size_t node_count;
    size_t most_taken; /* on any path */
    int64_t capacity;
    int weight_shift, value_shift;
    size_t row_count, cells; /* and the cells in each */
    /* within[node] for each node, and then best[node] for each that begins a class. */
    int32_t *rows;
} pn_diagram;

/* A cell below this means that there is no completion. */
enum { PN_LEAST_COMPLETION = -(1 << 29) };

static inline bool pn_row_reaches(const pn_diagram *diagram, uint32_t row, int64_t room,
                                  int64_t needed) {
    int64_t best = diagram->rows[row * diagram->cells + (size_t)(room >> diagram->weight_shift)];
    return best >= PN_LEAST_COMPLETION && best * (INT64_C(1) << diagram->value_shift) >= needed;
}

/* Whether some completion from a node might fit the room and add this much value: one that takes
 * more of its class, or any. */
static inline bool pn_may_complete_within(const pn_diagram *diagram, uint32_t node, int64_t room,
                                          int64_t needed) {
    return room >= 0 && pn_row_reaches(diagram, node, room, needed);
}

static inline bool pn_may_complete(const pn_diagram *diagram, uint32_t node, int64_t room,
                                   int64_t needed) {
    return room >= 0 && (pn_row_reaches(diagram, diagram->nodes[node].exit_row, room, needed) ||
                         pn_row_reaches(diagram, node, room, needed));
}

#endif
