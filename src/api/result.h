/* Making results. Each is one block from malloc, with its arrays behind it. */
#ifndef PN_RESULT_H
#define PN_RESULT_H

#include "api/model.h"
#include "problem/subproblem.h"

/* A blank result with `extra` bytes at result + 1; NULL if memory runs out. */
pannier_result *pn_result_new(size_t extra);

/* A blank result with arrays for this many chosen items; NULL if memory runs out. */
pannier_result *pn_result_with_items(size_t room, bool counted, size_t **items, int64_t **counts);

/* The result of a failed call. Never NULL. */
pannier_result *pn_result_failed(pn_fault fault);
pannier_result *pn_result_no_memory(void);

/* The status of a search that ends so, with its value below its bound. */
static inline pannier_status pn_status_after(const pn_run *run, pn_outcome outcome) {
    return outcome == PN_STOPPED     ? (pannier_status)run->stop
           : outcome == PN_NO_MEMORY ? PANNIER_MEMORY_LIMIT
                                     : PANNIER_GAP_LIMIT;
}

/* Fills in the units, the bound in the caller's, and the run's figures. */
void pn_result_describe(pannier_result *result, const pn_model *model);

#endif
