/* Chooses the units of a problem with rules, and writes its columns in them. */
#ifndef PN_CONVERT_H
#define PN_CONVERT_H

#include "api/rules/layout.h"

/* Each is false after a setback. The units are chosen as for a plain problem, from the items that
 * are left, so the values' comes once their copies are known. */
bool pn_choose_weight_units(pn_layout *layout);
bool pn_convert_weights(pn_layout *layout);
bool pn_convert_values(pn_layout *layout);

/* Sets the model's values and constraints, and returns the least value that counts. Outward,
 * every selection that obeys the caller's rules obeys these. Inward it is the other way round. */
pn_wide pn_set_constraints(pn_layout *layout, bool inward);

bool pn_is_rounded(const pn_terms *terms);

#endif
