/* Where memory comes from: jemalloc if the process has it, else the system. The library refers to
 * jemalloc weakly and never links it, since that would break dlopen and replace the host's malloc.
 */
#ifndef PN_ARENA_H
#define PN_ARENA_H

#include <stddef.h>

enum { PN_HUGE_PAGE = 2 << 20 };

/* "jemalloc" or "system". */
const char *pn_arena_name(void);

/* A small block, aligned to a cache line; or NULL. The heap may keep its pages after it is freed.
 */
void *pn_heap_take(size_t bytes);
void pn_heap_give(void *block, size_t bytes);

/* A large block from this thread's arena, aligned to a huge page if it fills one; or NULL. Its
 * pages go back to the system when it is freed. */
void *pn_arena_take(size_t bytes);
void pn_arena_give(void *block, size_t bytes);

/* Frees it too, but the process may keep a few megabytes of such blocks for its next call. */
void pn_arena_keep(void *block, size_t bytes);

/* Returns the pages inside part of a large block to the system. */
void pn_arena_discard(void *part, size_t bytes);

/* Asks for huge pages in any block, since one faults in many times faster than the small ones. */
void pn_prefer_huge_pages(void *block, size_t bytes);

#endif
