/* Gives turns to the techniques that use structure in the numbers (src/structure). Detection runs
 * only once the cores have done some work and failed. Each technique that it suggests then gets as
 * much work as the cores, or more while it gains ground. */
#ifndef PN_LEAF_STRUCTURE_TURNS_H
#define PN_LEAF_STRUCTURE_TURNS_H

#include "leaf/schedule.h"
#include "model/leaf_call.h"

enum { PN_STRUCTURE_TECHNIQUES = 7 };

typedef struct pn_structure_turns {
    pn_leaf_solver *solve_leaf;
    unsigned depth; /* of leaf calls around this one */
    size_t items;   /* that were free at the last detection; 0 before any */
    double work;    /* of all turns */
    struct {
        double due;     /* the cores' work at which its next turn comes */
        unsigned taken; /* turns so far */
    } techniques[PN_STRUCTURE_TECHNIQUES];
} pn_structure_turns;

/* Sets the schedule's sweep limit so that no sweep keeps a technique waiting for long, or takes
 * more than `most`. */
void pn_set_sweep_limit(const pn_structure_turns *turns, const pn_reducer *r, pn_schedule *schedule,
                        double most);

/* Whether a technique may have a turn, now that the last sweep has ended or been abandoned. */
bool pn_structure_is_due(const pn_structure_turns *turns, const pn_reducer *r,
                         const pn_schedule *schedule);

/* Gives those techniques their turns, of at most this much work together. The reductions may run in
 * between, and it returns as they do. */
pn_outcome pn_try_structure(pn_structure_turns *turns, pn_reducer *r, const pn_schedule *schedule,
                            double most);

#endif
