/* Making results. Each is one block from malloc, with its arrays behind it. */
#ifndef PN_RESULT_H
#define PN_RESULT_H

#include "api/plain_root.h"
#include "model/subproblem.h"

/* A blank result with `extra` bytes at result + 1; NULL if memory runs out. */
pannier_result *pn_result_new(size_t extra);

/* A blank result with arrays for this many chosen items; NULL if memory runs out. */
pannier_result *pn_result_with_items(size_t room, bool counted, size_t **items, int64_t **counts);

/* A pn_point_store. Its context is where to put a new result. */
pannier_point *pn_store_points(void *context, size_t count);
void pn_end_at_last_point(pannier_result *result, pannier_unit weight, pannier_unit value);

/* A blank result with a message about an item, or about a group if that is not negative. NULL if
 * memory runs out. */
pannier_result *pn_result_saying(pn_error error, int64_t group);

/* The result of a failed call. Never NULL. */
pannier_result *pn_result_unsound(void);
pannier_result *pn_result_failed(pn_error error);
pannier_result *pn_result_no_memory(void);

/* The status of a search that ends so, with its value below its bound. */
static inline pannier_status pn_status_after(const pn_run *run, pn_outcome outcome) {
    return outcome == PN_STOPPED     ? (pannier_status)run->stop
           : outcome == PN_NO_MEMORY ? PANNIER_MEMORY_LIMIT
                                     : PANNIER_GAP_LIMIT;
}

/* A bound rounds up, unless the value has reached it. */
double pn_real_bound(int64_t bound, pannier_unit unit, bool reached);

/* Fills in the units, and the bound in the caller's. */
void pn_result_set_units(pannier_result *result, const pn_plain_root *root);

/* Fills in the figures of a run that has ended. */
void pn_result_describe(pannier_result *result, const pn_run *run);

#endif
