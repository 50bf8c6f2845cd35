#include "bound/ladder.h"

#include "runtime/workspace.h"

bool pn_ladder_build(pn_run *run, pn_ladder *ladder, const pn_item *sorted, size_t n, size_t notes,
                     bool value_as_size) {
    *ladder = (pn_ladder){.n = n, .notes = notes};
    if (!PN_NEW(run, ladder->rungs, n + 1) || !PN_NEW(run, ladder->rung_of, notes)) {
        pn_ladder_free(run, ladder);
        return false;
    }
    /* The links form a ring through the top rung. */
    for (uint32_t i = 0; i < n; i++) {
        int64_t size = value_as_size ? sorted[i].value : sorted[i].weight;
        ladder->rungs[i] = (pn_rung){size, sorted[i].value, i > 0 ? i - 1 : (uint32_t)n, i + 1};
        ladder->rung_of[sorted[i].note] = i;
    }
    ladder->rungs[n] = (pn_rung){INT64_MAX, 0, (uint32_t)n - 1, 0};
    return true;
}

void pn_ladder_free(pn_run *run, pn_ladder *ladder) {
    PN_DELETE(run, ladder->rungs, ladder->n + 1);
    PN_DELETE(run, ladder->rung_of, ladder->notes);
    *ladder = (pn_ladder){0};
}

void pn_ladder_remove(pn_ladder *ladder, size_t note) {
    uint32_t place = ladder->rung_of[note];
    const pn_rung *rung = &ladder->rungs[place];
    pn_cursor *cursor = &ladder->cursor;
    if (place < cursor->at) {
        cursor->count--;
        cursor->size -= rung->size;
        cursor->gain -= rung->gain;
    } else if (place == cursor->at) {
        cursor->at = rung->above;
    }
    ladder->rungs[rung->below].above = rung->above;
    ladder->rungs[rung->above].below = rung->below;
}
