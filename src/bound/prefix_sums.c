#include "bound/prefix_sums.h"

#include "runtime/workspace.h"

typedef struct building {
    pn_prefix_sums *ladder;
    const pn_item *sorted;
    bool value_as_size;
} building;

/* The links form a ring through the top rung. */
static void build_block(void *context, pn_block block) {
    const building b = *(const building *)context;
    uint32_t top = (uint32_t)b.ladder->n;
    for (uint32_t i = (uint32_t)block.from; i < block.to; i++) {
        const pn_item *item = &b.sorted[i];
        b.ladder->rungs[i] = (pn_prefix_entry){b.value_as_size ? item->value : item->weight,
                                               item->value, i > 0 ? i - 1 : top, i + 1};
        b.ladder->rung_of[item->id] = i;
    }
}

bool pn_prefix_sums_build(pn_run *run, pn_prefix_sums *ladder, const pn_item *sorted, size_t n,
                          size_t ids, bool value_as_size) {
    *ladder = (pn_prefix_sums){.n = n, .ids = ids};
    if (!PN_NEW(run, ladder->rungs, n + 1) || !PN_NEW(run, ladder->rung_of, ids) ||
        !pn_pass(run, n, build_block, &(building){ladder, sorted, value_as_size})) {
        pn_prefix_sums_free(run, ladder);
        return false;
    }
    ladder->rungs[n] = (pn_prefix_entry){INT64_MAX, 0, (uint32_t)n - 1, 0};
    return true;
}

void pn_prefix_sums_free(pn_run *run, pn_prefix_sums *ladder) {
    PN_DELETE(run, ladder->rungs, ladder->n + 1);
    PN_DELETE(run, ladder->rung_of, ladder->ids);
    *ladder = (pn_prefix_sums){0};
}

void pn_prefix_sums_remove(pn_prefix_sums *ladder, size_t id) {
    uint32_t place = ladder->rung_of[id];
    const pn_prefix_entry *rung = &ladder->rungs[place];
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
