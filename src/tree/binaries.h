/* A menu as the 0/1 variables of a tree. A run of picks becomes a few of them, as counts do in a
 * plain knapsack. */
#ifndef PN_TREE_BINARIES_H
#define PN_TREE_BINARIES_H

#include "presolve/core.h"

/* A head takes its change's first pick, and a piece goes some way along the run: from the head if
 * there is one, and else from the base. */
typedef struct pn_branching {
    const pn_change *change;
    int64_t times;     /* 0 for a head */
    uint32_t head;     /* or PN_NOTHING */
    uint32_t from, to; /* the branches of its choice */
} pn_branching;

typedef struct pn_branches {
    const pn_menu *menu;
    pn_branching *list; /* cheap choices come first */
    size_t count, room;
} pn_branches;

/* False if memory runs out or the run halts; end it either way. */
bool pn_list_branches(const pn_menu *menu, int32_t margin, pn_branches *all);
void pn_branches_end(pn_branches *all);

static inline pn_wide pn_branch_amount(const pn_menu *menu, const int64_t *amounts,
                                       const pn_branching *b) {
    return b->times > 0 ? pn_unit_amount(amounts, b->change) * b->times
                        : pn_first_amount(menu, amounts, b->change);
}

static inline int64_t pn_branch_cost(const pn_branching *b) {
    return b->times > 0 ? b->times * b->change->unit_cost : b->change->cost;
}

/* The first of a choice's branches is a head, or a piece that has none. */
static inline void pn_add_to_pick(pn_pick *pick, const pn_branching *b, bool first) {
    if (first)
        *pick = pn_pick_along(b->change, b->times - (b->times > 0));
    else
        pick->copies += b->change->direction * b->times;
}

/* A set of branches has a bit for each. */
static inline size_t pn_set_words(const pn_branches *all) { return all->count / 64 + 1; }
static inline bool pn_has(const uint64_t *set, size_t i) { return set[i / 64] >> i % 64 & 1; }
static inline void pn_toggle(uint64_t *set, size_t i) { set[i / 64] ^= UINT64_C(1) << i % 64; }

/* The first member from `i` on, or the count. */
static inline size_t pn_next_in(const pn_branches *all, const uint64_t *set, size_t i) {
    size_t word = i / 64;
    uint64_t bits = set[word] & UINT64_MAX << i % 64;
    while (bits == 0 && ++word < pn_set_words(all))
        bits = set[word];
    return bits ? word * 64 + (size_t)__builtin_ctzll(bits) : all->count;
}

/* PN_NOTHING if a set stands for one pick in each choice. Otherwise a branch that is to blame, and
 * is open unless it clashes with a closed one. */
uint32_t pn_clash_in_set(const pn_branches *all, const uint64_t *set, const uint64_t *open);

/* These are for a set with no clash. What it adds to the value if it obeys every constraint, and
 * else -PN_INFINITY. */
pn_wide pn_value_of_set(const pn_branches *all, const uint64_t *set);

/* Returns how many, which is no more than it has members. */
size_t pn_picks_of_set(const pn_branches *all, const uint64_t *set, pn_pick *picks);

#endif
