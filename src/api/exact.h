/* Adds up weights with no rounding at all. */
#ifndef PN_EXACT_H
#define PN_EXACT_H

#include "api/model.h"

/* Whether the result's items fit the caller's capacity, whatever digits have been truncated. */
bool pn_fits_exactly(const pn_model *model, const pannier_result *result);

#endif
