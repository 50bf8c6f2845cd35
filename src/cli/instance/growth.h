/* Growing the arrays that have an entry for each item. GArray costs a call and a memcpy for each
 * entry, and cannot ask for huge pages. */
#ifndef CLI_INSTANCE_GROWTH_H
#define CLI_INSTANCE_GROWTH_H

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

/* Returns a power of two above `needed`. jemalloc keeps the pages of freed blocks below 8 MiB for a
 * while, so up to that size the room grows fourfold, and fewer such blocks are left behind. */
static inline size_t room_beyond(size_t needed) {
    enum { KEPT_BITS = 23 };
    unsigned bits = g_bit_storage(needed);
    return (size_t)1 << (bits < KEPT_BITS ? bits | 1 : bits);
}

/* As g_realloc, but asks for huge pages before the `used` bytes are copied. Faults on small pages
 * would take a tenth of the time of reading. */
static inline void *move_to_larger(void *block, size_t used, size_t bytes) {
    enum { HUGE_PAGE = 2 << 20 };
    char *larger = g_malloc(bytes);
    size_t unaligned = -(uintptr_t)larger % HUGE_PAGE;
    if (bytes >= unaligned + HUGE_PAGE)
        (void)madvise(larger + unaligned, bytes - unaligned, MADV_HUGEPAGE);
    if (block)
        memcpy(larger, block, used);
    g_free(block);
    return larger;
}

#endif
