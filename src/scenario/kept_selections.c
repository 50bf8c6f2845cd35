/* Copies selections from results, and then to one block. */
#include "scenario/kept_selections.h"

#include "runtime/workspace.h"

#include <stdlib.h>
#include <string.h>

bool pn_keep_selection(pn_run *run, const pannier_result *result, pn_kept_selection *kept) {
    *kept = (pn_kept_selection){.count = result->item_count};
    if (kept->count == 0)
        return true;
    if (!PN_NEW(run, kept->items, kept->count) ||
        (result->counts && !PN_NEW(run, kept->counts, kept->count)))
        return false;
    for (size_t place = 0; place < kept->count; place++)
        kept->items[place] = (uint32_t)result->items[place];
    if (result->counts)
        memcpy(kept->counts, result->counts, kept->count * sizeof *kept->counts);
    return true;
}

void pn_drop_selection(pn_run *run, pn_kept_selection *kept) {
    PN_DELETE(run, kept->items, kept->count);
    PN_DELETE(run, kept->counts, kept->count);
    *kept = (pn_kept_selection){0};
}

/* NULL if memory runs out or the run halts. */
static pannier_selection *write_selections(pn_run *run, const pn_kept_selection *kept, size_t count,
                                           bool counted) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += kept[i].count;
    pannier_selection *selections = pn_alloc_result(
        count * sizeof *selections + total * (sizeof(size_t) + counted * sizeof(int64_t)));
    if (!selections)
        return NULL;
    size_t *items = (size_t *)(selections + count);
    int64_t *counts = counted ? (int64_t *)(items + total) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (pn_stopped(run)) {
            free(selections);
            return NULL;
        }
        selections[i] =
            (pannier_selection){.item_count = kept[i].count, .items = items, .counts = counts};
        for (size_t place = 0; place < kept[i].count; place++)
            *items++ = kept[i].items[place];
        for (size_t place = 0; place < kept[i].count && counted; place++)
            *counts++ = kept[i].counts[place];
    }
    return selections;
}

void pn_give_selections(pn_run *run, const pn_kept_selection *kept, bool counted,
                        pannier_result *frontier) {
    if (kept && run->stop == PANNIER_OPTIMAL)
        frontier->point_selections = write_selections(run, kept, frontier->point_count, counted);
    if (frontier->point_selections)
        return;
    pn_stop(run, PANNIER_MEMORY_LIMIT);
    frontier->status = (pannier_status)run->stop;
    frontier->point_count = 0;
    frontier->points = NULL;
    frontier->fine_points = NULL;
}
