/* The totals of a result's selections, added up from the caller's own numbers. The run must not
 * halt during any of these. */
#ifndef PN_TOTALS_H
#define PN_TOTALS_H

#include "api/exact.h"
#include "api/request.h"

/* Begins the sum with the best selection's total. */
void pn_total_best(pn_run *run, const pannier_result *result, const pn_column *column,
                   pn_exact_sum *sum);

/* The total of any rank, given that sum, which it leaves as it was. */
pn_number pn_total_at(const pannier_result *result, size_t rank, const pn_column *column,
                      pn_exact_sum *best);

/* The value, the weight and their doubles, of the best selection or of a runner-up. */
pannier_other pn_totals_at(const pannier_result *result, size_t rank);

/* Replaces the values of the selections, and sets the bound, which is a profit. The unit grows if
 * it cannot hold them. If the bound is `attained`, it becomes the best value. */
void pn_restate_values(const pn_request *request, pannier_result *result, pn_number bound,
                       bool attained);

/* Replaces the weights of the selections under each capacity whose numbers were changed. */
void pn_restate_weights(const pn_request *request, pannier_result *result);

#endif
