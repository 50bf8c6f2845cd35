/* Some points of the frontier under rules that no sweep takes, or that it takes too slowly: the
 * epsilon-constraint method, with a scenario for each of options.points evenly spread budgets.
 *
 * A budget's scenario gives its best value z. Further ones, with a cutoff just below z, bisect for
 * the least weight w that has it. That point answers every budget from w up to its own, and an
 * infeasible budget answers all smaller ones. So the budgets are cut into a fixed number of ranges,
 * which are tasks, and each goes down its range and skips what it has answered.
 *
 * The budgets start at 0, or at the least weight of any selection if that is negative. They end at
 * the capacity, or with none at the weight of the best selection. Under an exact total each budget
 * is one, and answers no other. */
#ifndef PN_SCENARIO_BUDGET_SOLVES_H
#define PN_SCENARIO_BUDGET_SOLVES_H

#include "scenario/scenarios.h"

/* Never NULL. It frees `swept`, which is NULL or the result of a sweep that gave way. */
pannier_result *pn_solve_budgets(pn_scenarios *scenarios, pannier_result *swept);

#endif
