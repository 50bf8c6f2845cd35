/* The results of a problem with rules. None is ever NULL. */
#ifndef PN_API_REPORT_H
#define PN_API_REPORT_H

#include "api/audit.h"

/* The first `count` selections of a sorted pool, with their reference's totals. It sets neither
 * the status nor the bound. The run must not halt. */
pannier_result *pn_report_pool(const pn_index_map *map, const pn_pool *pool, size_t count,
                               const pn_totals *reference);

/* A refusal, a proof that there is no selection, or a stop before anything was known. */
pannier_result *pn_report_setback(const pn_input *input);

/* Sets the units, and the bound from one on the values as the model has them. */
void pn_report_bound(pannier_result *result, const pn_input *input, pn_wide bound);

#endif
