/* Builds the linked list of prefix sums, and removes items from it. */
#include "bound/prefix_sums.h"

#include "runtime/workspace.h"

typedef struct building {
    pn_prefix_sums *sums;
    const pn_item *sorted;
    bool value_as_size;
} building;

/* The links form a ring through the sentinel. */
static void build_block(void *context, pn_block block) {
    const building b = *(const building *)context;
    uint32_t sentinel = (uint32_t)b.sums->n;
    for (uint32_t i = (uint32_t)block.from; i < block.to; i++) {
        const pn_item *item = &b.sorted[i];
        b.sums->entries[i] = (pn_prefix_entry){.size = b.value_as_size ? item->value : item->weight,
                                               .gain = item->value,
                                               .previous = i > 0 ? i - 1 : sentinel,
                                               .next = i + 1};
        b.sums->entry_of[item->id] = i;
    }
}

bool pn_prefix_sums_build(pn_run *run, pn_prefix_sums *sums, const pn_item *sorted, size_t n,
                          size_t ids, bool value_as_size) {
    *sums = (pn_prefix_sums){.n = n, .ids = ids};
    if (!PN_NEW(run, sums->entries, n + 1) || !PN_NEW(run, sums->entry_of, ids) ||
        !pn_pass(run, n, build_block,
                 &(building){.sums = sums, .sorted = sorted, .value_as_size = value_as_size})) {
        pn_prefix_sums_free(run, sums);
        return false;
    }
    sums->entries[n] =
        (pn_prefix_entry){.size = INT64_MAX, .gain = 0, .previous = (uint32_t)n - 1, .next = 0};
    return true;
}

void pn_prefix_sums_free(pn_run *run, pn_prefix_sums *sums) {
    PN_DELETE(run, sums->entries, sums->n + 1);
    PN_DELETE(run, sums->entry_of, sums->ids);
    *sums = (pn_prefix_sums){0};
}

void pn_prefix_sums_remove(pn_prefix_sums *sums, size_t id) {
    uint32_t place = sums->entry_of[id];
    const pn_prefix_entry *entry = &sums->entries[place];
    pn_cursor *cursor = &sums->cursor;
    if (place < cursor->at) {
        cursor->count--;
        cursor->size -= entry->size;
        cursor->gain -= entry->gain;
    } else if (place == cursor->at) {
        cursor->at = entry->next;
    }
    sums->entries[entry->previous].next = entry->next;
    sums->entries[entry->next].previous = entry->previous;
}
