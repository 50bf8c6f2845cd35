/* A run's large blocks, as runs of pages within a few extents from the arenas. Freed pages serve
 * later rows, nodes and cores, so the system clears each of them only once. */
#ifndef PN_PAGES_H
#define PN_PAGES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct pn_pages {
    struct pn_extent *extents; /* the oldest first */
    size_t page_bytes;
    size_t held, vacant; /* pages that count as resident, and those of them that are free */
} pn_pages;

/* The first run of this many vacant pages, or NULL. */
void *pn_pages_take(pn_pages *pages, size_t count);

/* False if the block is not theirs. */
bool pn_pages_give(pn_pages *pages, void *block, size_t count);

/* Adds an extent of vacant pages. False if the system refuses. */
bool pn_pages_grow(pn_pages *pages, size_t count);

/* Returns every vacant page to the system. */
void pn_pages_trim(pn_pages *pages);

/* Frees the extents; no page is in use. */
void pn_pages_end(pn_pages *pages);

#endif
