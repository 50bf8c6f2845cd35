/* Techniques that use structure in the numbers. They get their first turn only once the cores have
 * done some work and failed, and then as much work as the cores, or more while they gain ground. */
#ifndef PN_LEAF_STRUCTURE_TURNS_H
#define PN_LEAF_STRUCTURE_TURNS_H

#include "leaf/schedule.h"
#include "model/leaf_call.h"

enum { PN_INSPECTIONS = 6 };

typedef struct pn_inspector {
    pn_leaf_solver *solve_leaf;
    unsigned depth; /* of searches around this one */
    size_t items;   /* that were free at the last look; 0 before any */
    double work;    /* of all turns */
    struct {
        double due; /* the cores' work at which its next turn comes */
        unsigned turns;
    } techniques[PN_INSPECTIONS];
} pn_inspector;

/* Sets the schedule's patience so that no sweep keeps a technique waiting for long, or takes more
 * than `most`. */
void pn_set_sweep_limit(const pn_inspector *inspector, const pn_reducer *r, pn_schedule *schedule,
                        double most);

/* Whether a technique may have a turn, now that the last sweep has ended or been refused. */
bool pn_inspection_is_due(const pn_inspector *inspector, const pn_reducer *r,
                          const pn_schedule *schedule);

/* Gives those techniques their turns, of at most this much work together. PN_OPEN or PN_STOPPED. */
pn_outcome pn_inspect(pn_inspector *inspector, pn_reducer *r, const pn_schedule *schedule,
                      double most);

#endif
