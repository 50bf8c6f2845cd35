/* One of two lists (two_lists.h): every set of some binary variables that costs at most a limit, in
 * the order of a key that adds up. Each variable merges the list with a shifted copy of itself, as
 * in Horowitz and Sahni (1974), but no set dominates another.
 *
 * A list is planned before it is built. The plan counts its sets by their rounded costs, so it
 * knows about how long the list will be. */
#ifndef PN_TREE_SET_LIST_H
#define PN_TREE_SET_LIST_H

#include "tree/binaries.h"

enum {
    PN_COST_LEVELS = 48, /* in a plan */
    PN_COST_CLASSES = 8  /* in a finished list */
};

typedef struct pn_set {
    int64_t key;
    int32_t cost;
    uint32_t link; /* its place among the links; 0 for the empty set */
} pn_set;

/* A set is an earlier one and one more variable. */
typedef struct pn_set_link {
    uint32_t parent, variable;
} pn_set_link;

typedef struct pn_set_list {
    const pn_binaries *binaries;
    int32_t most_cost;
    /* The plan. */
    uint32_t *variables; /* in the core's order; the caller gives room for them all */
    size_t count;
    double expected;                     /* sets */
    double by_cost[PN_COST_LEVELS];      /* those at each level of cost, */
    double before_group[PN_COST_LEVELS]; /* and those with nothing of the last group */
    /* The list. */
    pn_set *sets;  /* by class, which is floor(cost / pn_class_width), and then by key */
    pn_set *spare; /* what the next pass writes to */
    size_t class_starts[PN_COST_CLASSES + 1];
    pn_set_link *links;
    size_t length, room;
    bool cut_short; /* it far outgrew its plan, and lacks some variables */
} pn_set_list;

/* A plan with no variables yet. */
void pn_begin_set_list(pn_set_list *list, const pn_binaries *binaries, int32_t most_cost,
                       uint32_t *variables);

/* Adds the next variable to the plan. False if the list would then have more than `most_sets`. */
bool pn_plan_variable(pn_set_list *list, uint32_t variable, double most_sets);

/* `keys` has one for each binary variable, and the keys of any set total within 64 bits. Adds to
 * the work. False if memory runs out or the run halts; end it either way. */
bool pn_build_set_list(pn_set_list *list, const int64_t *keys, double *work);
void pn_set_list_end(pn_set_list *list);

static inline int32_t pn_class_width(const pn_set_list *list) {
    return list->most_cost / PN_COST_CLASSES + 1;
}

/* The total of a set's amounts, of which there is one for each binary variable. */
static inline pn_wide pn_total_listed_set(const pn_set_list *list, pn_set set,
                                          const pn_wide *amounts) {
    pn_wide total = 0;
    for (uint32_t link = set.link; link != 0; link = list->links[link].parent)
        total += amounts[list->links[link].variable];
    return total;
}

/* Writes a set's assignments, and returns how many they are. */
size_t pn_read_listed_set(const pn_set_list *list, pn_set set, pn_assignment *flips);

#endif
