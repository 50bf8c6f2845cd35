/* A first-fit allocator of pages, with a flag for each page of each extent. */
#include "runtime/pages.h"

#include "runtime/arena.h"
#include "runtime/integer.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct pn_extent {
    struct pn_extent *next;
    char *start;
    size_t count, vacant, used; /* other pages have been discarded, for good */
    size_t lowest;              /* no page below it is vacant */
    bool is_vacant[];
} pn_extent;

/* The first page in [from, to) that is vacant, or is not; else `to`. */
static size_t find(const pn_extent *e, size_t from, size_t to, bool vacant) {
    const bool *found = memchr(e->is_vacant + from, vacant, to - from);
    return found ? (size_t)(found - e->is_vacant) : to;
}

static size_t first_fit(pn_extent *e, size_t count) {
    e->lowest = find(e, e->lowest, e->count, true);
    for (size_t first = e->lowest; first + count <= e->count;) {
        size_t end = find(e, first, first + count, false);
        if (end == first + count)
            return first;
        first = find(e, end, e->count, true);
    }
    return e->count;
}

void *pn_pages_take(pn_pages *pages, size_t count) {
    for (pn_extent *e = pages->extents; e; e = e->next) {
        size_t first = e->vacant >= count ? first_fit(e, count) : e->count;
        if (first < e->count) {
            memset(e->is_vacant + first, false, count);
            e->used += count;
            e->vacant -= count;
            pages->vacant -= count;
            return e->start + first * pages->page_bytes;
        }
    }
    return NULL;
}

bool pn_pages_give(pn_pages *pages, void *block, size_t count) {
    for (pn_extent *e = pages->extents; e; e = e->next) {
        size_t offset = (uintptr_t)block - (uintptr_t)e->start;
        if (offset < e->count * pages->page_bytes) {
            size_t first = offset / pages->page_bytes;
            assert(find(e, first, first + count, true) == first + count);
            memset(e->is_vacant + first, true, count);
            e->lowest = pn_min_size(e->lowest, first);
            e->used -= count;
            e->vacant += count;
            pages->vacant += count;
            return true;
        }
    }
    return false;
}

bool pn_pages_grow(pn_pages *pages, size_t count) {
    pn_extent *e = malloc(sizeof *e + count);
    char *start = e ? pn_arena_take(count * pages->page_bytes) : NULL;
    if (!start) {
        free(e);
        return false;
    }
    *e = (pn_extent){.start = start, .count = count, .vacant = count};
    memset(e->is_vacant, true, count);
    pn_extent **link = &pages->extents;
    while (*link)
        link = &(*link)->next;
    *link = e;
    pages->held += count;
    pages->vacant += count;
    return true;
}

static void discard_vacant(pn_extent *e, size_t page_bytes) {
    for (size_t first = 0; (first = find(e, first, e->count, true)) < e->count;) {
        size_t count = find(e, first, e->count, false) - first;
        pn_arena_discard(e->start + first * page_bytes, count * page_bytes);
        memset(e->is_vacant + first, false, count);
    }
    e->vacant = 0;
}

void pn_pages_trim(pn_pages *pages) {
    for (pn_extent **link = &pages->extents, *e = NULL; (e = *link);) {
        if (e->used > 0) {
            discard_vacant(e, pages->page_bytes);
            link = &e->next;
        } else {
            *link = e->next;
            pn_arena_give(e->start, e->count * pages->page_bytes);
            free(e);
        }
    }
    pages->held -= pages->vacant;
    pages->vacant = 0;
}

void pn_pages_end(pn_pages *pages) {
    for (pn_extent *e = NULL; (e = pages->extents); free(e)) {
        assert(e->used == 0);
        pages->extents = e->next;
        (e->vacant == e->count ? pn_arena_keep : pn_arena_give)(e->start,
                                                                e->count * pages->page_bytes);
    }
    pages->held = pages->vacant = 0;
}
