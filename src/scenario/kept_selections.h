/* The selections of a frontier's points. They wait in the workspace, where the memory limit applies
 * to them, until all are found and their block of the result can be written. */
#ifndef PN_SCENARIO_KEPT_SELECTIONS_H
#define PN_SCENARIO_KEPT_SELECTIONS_H

#include "runtime/run.h"

typedef struct pn_kept_selection {
    size_t count;
    uint32_t *items;
    int64_t *counts; /* NULL if the problem has none */
} pn_kept_selection;

/* Copies a result's best selection. False if memory runs out; drop it either way. */
bool pn_keep_selection(pn_run *run, const pannier_result *result, pn_kept_selection *kept);
void pn_drop_selection(pn_run *run, pn_kept_selection *kept);

/* Gives a frontier the selection of each of its points. If the run has stopped, or memory runs out,
 * the frontier gets that status instead, and no points. */
void pn_give_selections(pn_run *run, const pn_kept_selection *kept, bool counted,
                        pannier_result *frontier);

#endif
