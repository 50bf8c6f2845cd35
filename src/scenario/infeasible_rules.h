/* An irreducible infeasible subset of the rules, by the additive method and then a deletion filter
 * (Chinneck, Feasibility and Infeasibility in Optimization, 2008).
 *
 * The additive method starts with the rules that the proof names. While the set has a witness, it
 * adds every rule that the witness breaks. Its trials are small, and usually so is the set at which
 * it ends. If it takes too much work, the set is all the rules.
 *
 * The filter drops each block of the set without which it is still infeasible, and then halves the
 * blocks, as delta debugging does (Zeller and Hildebrandt, 2002). That finds k rules among m in
 * about 2 k log2(m / k) trials, most of which are small. If a witness breaks just one rule of the
 * set, that rule is needed. Only a proof drops a rule, so the set is infeasible wherever it stops.
 */
#ifndef PN_SCENARIO_INFEASIBLE_RULES_H
#define PN_SCENARIO_INFEASIBLE_RULES_H

#include "scenario/scenarios.h"

/* Gives an infeasible result its infeasible_rules, unless memory does not suffice to list them, and
 * returns it. The time that the call has taken so far is that of the proof. */
pannier_result *pn_find_infeasible_rules(pn_scenarios *scenarios, pannier_result *result);

#endif
