/* The points of a frontier that is found one budget at a time (budget_solves.h), and their result.
 * Each has come from a solve with units of its own, so it keeps the caller's own totals. */
#ifndef PN_SCENARIO_FOUND_POINTS_H
#define PN_SCENARIO_FOUND_POINTS_H

#include "api/number.h"
#include "scenario/kept_selections.h"
#include "scenario/scenarios.h"

typedef struct pn_found_point {
    struct pn_found_point *next; /* a heavier one */
    pn_number weight, value;     /* their leading 63 bits */
    pn_kept_selection selection; /* empty unless they are asked for */
} pn_found_point;

/* The total of a column over a result's best selection, in that form. */
pn_number pn_total_of_result(const pannier_result *result, pn_column column);

/* Puts a result's best selection at the front of a list. False if memory runs out. */
bool pn_add_point(pn_scenarios *scenarios, const pannier_result *result, pn_found_point **list);

void pn_drop_points(pn_run *run, pn_found_point *list);

/* The least unit, from this one up, in which the number fits 63 bits with room to round it. */
pannier_unit pn_unit_that_holds(pannier_unit unit, pn_number number);

/* A frontier with the list's points, which has the bound and the counters of `last`, the solve of
 * the last budget. It first drops each point that a lighter one is as good as, unless the total is
 * exact. If the run has stopped, it has that status and no points. Never NULL. */
pannier_result *pn_report_points(pn_scenarios *scenarios, pn_found_point **list,
                                 pannier_result *last, pannier_status status);

#endif
