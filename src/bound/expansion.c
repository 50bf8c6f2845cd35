#include "bound/expansion.h"

#include "runtime/tuning.h"

enum { SORTED_AT_ONCE = 8, SAMPLE = 32 };

pn_expansion pn_expansion_begin(pn_run *run, pn_item *items, size_t n, pn_break *found,
                                ptrdiff_t direction) {
    ptrdiff_t first = (ptrdiff_t)found->count - (direction < 0);
    return (pn_expansion){run,
                          items,
                          direction,
                          first,
                          first,
                          first,
                          direction < 0 ? -1 : (ptrdiff_t)n,
                          found,
                          direction < 0 ? &found->richer : &found->poorer};
}

/* Moves the affordable items in [near, far) to the far end; returns the first of them. */
static ptrdiff_t sift(pn_expansion *walk, ptrdiff_t near, ptrdiff_t far, int64_t target) {
    ptrdiff_t direction = walk->direction;
    ptrdiff_t kept = far;
    for (ptrdiff_t i = far; i != near;) {
        i -= direction;
        if (pn_affordable(walk->found, &walk->items[i], direction, target)) {
            kept -= direction;
            pn_swap_by_ratio(&walk->items[i], &walk->items[kept]);
        }
    }
    return kept;
}

bool pn_expansion_refill(pn_expansion *walk, int64_t target) {
    ptrdiff_t direction = walk->direction;
    pn_fences *fences = walk->fences;
    while (walk->resume != walk->end) {
        /* A stretch runs up to the next fence and includes it. */
        ptrdiff_t far = fences->count ? fences->places[--fences->count] + direction : walk->end;
        ptrdiff_t near = sift(walk, walk->resume, far, target);
        size_t length = (size_t)((far - near) * direction);
        while (length > SORTED_AT_ONCE) {
            ptrdiff_t low = direction > 0 ? near : far + 1;
            ptrdiff_t place =
                low + (ptrdiff_t)pn_partition_by_ratio(walk->run, walk->items + low, length);
            if (place + direction != far)
                pn_fences_push(fences, (size_t)(far - direction));
            far = place + direction;
            length = (size_t)((far - near) * direction);
        }
        pn_sort_by_ratio(walk->run, walk->items + (direction > 0 ? near : far + 1), length);
        walk->next = near;
        walk->sorted = walk->resume = far;
        if (length > 0)
            return true;
    }
    return false;
}

bool pn_expansion_narrow(pn_item **items, size_t *n, pn_break *found, int64_t target) {
    size_t affordable = 0;
    if (*n < pn_tuning.probe_states || pn_linear_margin(found, target) < 0)
        return false;
    for (size_t i = 0; i < SAMPLE; i++) {
        size_t place = (2 * i + 1) * *n / SAMPLE / 2;
        affordable += pn_affordable(found, *items + place, place < found->count ? -1 : 1, target);
    }
    if (affordable > SAMPLE / 2)
        return false;
    /* Items with a note stay: the caller's states may have changed them. */
    pn_item *first = *items + found->count;
    pn_item *end = first;
    const pn_break at = *found;
    for (pn_item *item = first; item-- > *items;)
        if (pn_affordable(&at, item, -1, target) || item->note)
            pn_swap_by_ratio(item, --first);
    for (pn_item *item = end; item < *items + *n; item++)
        if (pn_affordable(&at, item, 1, target) || item->note || item->id == at.item.id)
            pn_swap_by_ratio(item, end++);
    found->count -= (size_t)(first - *items);
    found->richer.count = found->poorer.count = 0;
    *items = first;
    *n = (size_t)(end - first);
    return true;
}
