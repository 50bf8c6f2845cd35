/* The last stage of the pipeline: the status, the bound and the units of a result, and the use of
 * each capacity. The stages count profits, which are values in the search's unit and always to be
 * maximised; a result has the caller's sign. None of these functions returns NULL. */
#ifndef PN_API_REPORT_H
#define PN_API_REPORT_H

#include "api/index_map.h"
#include "api/result.h"

/* What a search has found that obeys the caller's own numbers. */
typedef struct pn_findings {
    pannier_result *result; /* with those ranks, or failed */
    pn_outcome outcome;
    bool rejected;    /* it also found some that do not */
    pn_wide least;    /* profit that counts */
    pn_wide ceiling;  /* on the profit of every selection that is not listed */
    uint64_t binding; /* as in pn_pool */
} pn_findings;

static inline int64_t pn_profit_at(const pn_input *input, const pannier_result *result,
                                   size_t rank) {
    return input->value.sign * pn_ranks(result)[rank]->value;
}

static inline pn_wide pn_best_profit(const pn_input *input, const pannier_result *result) {
    return result->selection_count > 0 ? pn_profit_at(input, result, 0) : -PN_INFINITY;
}

/* The status of a search that ends so, with its value below its bound. */
static inline pannier_status pn_status_after(const pn_run *run, pn_outcome outcome) {
    return outcome == PN_STOPPED     ? (pannier_status)run->stop
           : outcome == PN_NO_MEMORY ? PANNIER_MEMORY_LIMIT
                                     : PANNIER_GAP_LIMIT;
}

/* A refusal, a proof that there is no selection, or a stop before anything was known. */
pannier_result *pn_report_error(const pn_input *input);

/* Takes over the findings' result. The map is NULL for a plain problem. */
pannier_result *pn_report_selections(pn_input *input, const pn_index_map *map,
                                     const pn_findings *found);

/* Takes over a result from pn_store_points, or NULL. No profit is above both the ceiling and the
 * last point's. */
pannier_result *pn_report_frontier(const pn_input *input, pannier_result *result,
                                   pn_outcome outcome, pn_wide ceiling);

#endif
