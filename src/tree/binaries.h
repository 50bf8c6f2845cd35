/* A core as the 0/1 variables of a tree. A run of picks becomes a few of them, as counts do in a
 * plain knapsack. */
#ifndef PN_TREE_BINARIES_H
#define PN_TREE_BINARIES_H

#include "presolve/core.h"

/* A head takes its change's first pick, and a piece goes some way along the run: from the head if
 * there is one, and else from the base. */
typedef struct pn_binary {
    const pn_flip *flip;
    int64_t times;     /* 0 for a head */
    uint32_t head;     /* or PN_NOTHING */
    uint32_t from, to; /* the branches of its group */
} pn_binary;

typedef struct pn_binaries {
    const pn_core *core;
    pn_binary *list; /* cheap groups come first */
    size_t count, room;
} pn_binaries;

/* False if memory runs out or the run halts; end it either way. */
bool pn_list_binaries(const pn_core *core, int32_t margin, pn_binaries *all);
void pn_binaries_end(pn_binaries *all);

static inline pn_wide pn_binary_amount(const pn_core *core, const int64_t *amounts,
                                       const pn_binary *b) {
    return b->times > 0 ? pn_unit_amount(amounts, b->flip) * b->times
                        : pn_first_amount(core, amounts, b->flip);
}

static inline int64_t pn_binary_cost(const pn_binary *b) {
    return b->times > 0 ? b->times * b->flip->unit_cost : b->flip->cost;
}

/* The first of a group's branches is a head, or a piece that has none. */
static inline void pn_add_to_assignment(pn_assignment *assignment, const pn_binary *b, bool first) {
    if (first)
        *assignment = pn_assignment_along(b->flip, b->times - (b->times > 0));
    else
        assignment->copies += b->flip->direction * b->times;
}

/* A set of branches has a bit for each. */
static inline size_t pn_set_words(const pn_binaries *all) { return all->count / 64 + 1; }
static inline bool pn_has(const uint64_t *set, size_t i) { return set[i / 64] >> i % 64 & 1; }
static inline void pn_toggle(uint64_t *set, size_t i) { set[i / 64] ^= UINT64_C(1) << i % 64; }

/* The first member from `i` on, or the count. */
static inline size_t pn_next_in(const pn_binaries *all, const uint64_t *set, size_t i) {
    size_t word = i / 64;
    uint64_t bits = set[word] & UINT64_MAX << i % 64;
    while (bits == 0 && ++word < pn_set_words(all))
        bits = set[word];
    return bits ? word * 64 + (size_t)__builtin_ctzll(bits) : all->count;
}

/* PN_NOTHING if a set stands for one pick in each group. Otherwise a branch that is to blame, and
 * is open unless it clashes with a closed one. */
uint32_t pn_clash_in_set(const pn_binaries *all, const uint64_t *set, const uint64_t *open);

/* These are for a set with no clash. What it adds to the value if it obeys every constraint, and
 * else -PN_INFINITY. */
pn_wide pn_value_of_set(const pn_binaries *all, const uint64_t *set);

/* Returns how many, which is no more than it has members. */
size_t pn_assignments_of_set(const pn_binaries *all, const uint64_t *set,
                             pn_assignment *assignments);

#endif
