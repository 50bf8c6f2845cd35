/* The front end: the one way from a request to a result.
 *
 *     read        input.h, linear_input.h
 *                                 check the caller's arrays and rules
 *     presolve    plain_root.h    with no rules: counts the 0/1 pieces, and copies nothing
 *                 index_map.h, dominated_options.h, bound_tightening.h, model_columns.h,
 *                 linear_model.h  with rules: builds a model
 *                 units.h         for both: the whole units that the search counts in
 *     search      leaf/leaf.h for a plain root, search/search.h for a model, or search/frontier.h;
 *                 with linear rules, search/program_search.h or search/diverse.h
 *     postsolve   postsolve.h     writes the pool's selections as the caller's items
 *     verify      verify.h        holds each of them to the caller's own numbers
 *     report      report.h        sets the status, the bound and the units
 *
 * Where numbers are rounded, the search is first outward (scaled.h), which gives a true bound. If
 * one of its selections fails verification, another search is made inward. */
#ifndef PN_API_PIPELINE_H
#define PN_API_PIPELINE_H

#include "api/index_map.h"

/* Never NULL. Its totals are those of the rounded numbers, and it is not yet finished (result.h).
 */
pannier_result *pn_run_pipeline(const pn_request *request);

/* Presolve with rules, for an input that has been checked. False after an error; end the map either
 * way. */
bool pn_presolve_model(pn_input *input, pn_index_map *map);

#endif
