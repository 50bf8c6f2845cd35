/* Blocks from a jemalloc arena for each thread, or from the system. */
#include "runtime/arena.h"

#include "runtime/integer.h"
#include "runtime/machine.h"
#include "runtime/platform.h"
#include "runtime/tuning.h"

#include <stdatomic.h>

enum { NO_THREAD_CACHE = 1 << 8 };
static int arena_flag(unsigned index) { return (int)(index + 1) << 20; }
static int alignment_flag(size_t bytes) { return __builtin_ctzll(bytes); }

/* Sanitizers see nothing inside jemalloc's or mmap's blocks, so their builds use neither. */
#ifdef PN_SANITIZE
enum { PLAIN_HEAP = true };
#else
enum { PLAIN_HEAP = false };
#endif

enum {
    MOST_ARENAS = 64,
    BEING_MADE = 1 << 30, /* in place of an arena's index */
    SPARES = 2,
    LINE = 64,
    MAPPED = 256 << 10, /* malloc may keep freed blocks for ever, so larger ones bypass it */
};

static atomic_uint arenas[MOST_ARENAS]; /* jemalloc's index plus one; 0 until the arena is made */
static atomic_uint threads_seen;
static _Thread_local unsigned lease;     /* place in `arenas` plus one */
static _Atomic(size_t *) spares[SPARES]; /* each starts with its size */
static atomic_size_t spare_bytes;

static const pn_jemalloc *const jemalloc = &pn_linked_jemalloc;

static bool have_jemalloc(void) {
    return !PLAIN_HEAP && jemalloc->take && jemalloc->give && jemalloc->control;
}

const char *pn_arena_name(void) { return have_jemalloc() ? "jemalloc" : "system"; }

static void *aligned(size_t bytes) { return pn_aligned_take(bytes, LINE); }

static void *map(size_t bytes) { return pn_map(bytes, bytes >= PN_HUGE_PAGE ? PN_HUGE_PAGE : 0); }

/* All threads use jemalloc's first arena, so that what it keeps does not grow with their number. */
void *pn_heap_take(size_t bytes) {
    if (have_jemalloc())
        return jemalloc->take(bytes, arena_flag(0) | NO_THREAD_CACHE | alignment_flag(LINE));
    return !PLAIN_HEAP && bytes >= MAPPED ? map(bytes) : aligned(bytes);
}

void pn_heap_give(void *block, size_t bytes) {
    if (have_jemalloc())
        jemalloc->give(block, NO_THREAD_CACHE);
    else if (!PLAIN_HEAP && bytes >= MAPPED)
        pn_unmap(block, bytes);
    else
        pn_aligned_give(block);
}

/* Returns its index plus one, or 0. */
static unsigned make_arena(void) {
    unsigned index = 0;
    return jemalloc->control("arenas.create", &index, &(size_t){sizeof index}, NULL, 0) == 0
               ? index + 1
               : 0;
}

/* The flag for this thread's arena; 0, jemalloc's own choice, while there is none. Arenas are never
 * destroyed, so threads take turns with two for each core, and only one thread makes each. */
static int own_arena(void) {
    if (lease == 0) {
        unsigned count = (unsigned)pn_min_size(2 * pn_machine_cores(), MOST_ARENAS);
        lease = atomic_fetch_add(&threads_seen, 1) % count + 1;
    }
    atomic_uint *own = &arenas[lease - 1];
    if (*own == 0 && atomic_compare_exchange_strong(own, &(unsigned){0}, BEING_MADE))
        *own = make_arena();
    unsigned made = *own;
    return made == 0 || made == BEING_MADE ? 0 : arena_flag(made - 1);
}

static void on_whole_pages(void *block, size_t bytes, void (*act)(void *start, size_t bytes)) {
    size_t page = pn_system_page();
    size_t skip = -(uintptr_t)block % page;
    if (bytes >= skip + page)
        act((char *)block + skip, (bytes - skip) / page * page);
}

void pn_prefer_huge_pages(void *block, size_t bytes) {
    if (block && bytes >= PN_HUGE_PAGE)
        on_whole_pages(block, bytes, pn_advise_huge);
}

void pn_arena_discard(void *part, size_t bytes) { on_whole_pages(part, bytes, pn_discard); }

/* jemalloc's own purge is skipped while another thread purges the same arena. It also reuses the
 * addresses, where a small block must not fault in a huge page. */
void pn_arena_give(void *block, size_t bytes) {
    if (PLAIN_HEAP) {
        pn_aligned_give(block);
    } else if (have_jemalloc()) {
        pn_arena_discard(block, bytes);
        jemalloc->give(block, NO_THREAD_CACHE);
    } else {
        pn_unmap(block, bytes);
    }
}

void pn_arena_keep(void *block, size_t bytes) {
    if (!PLAIN_HEAP && bytes % PN_HUGE_PAGE == 0 && bytes <= pn_tuning.spare_bytes) {
        *(size_t *)block = bytes;
        bool room = atomic_fetch_add(&spare_bytes, bytes) + bytes <= pn_tuning.spare_bytes;
        for (size_t i = 0; i < SPARES && room; i++)
            if (atomic_compare_exchange_strong(&spares[i], &(size_t *){NULL}, block))
                return;
        spare_bytes -= bytes;
    }
    pn_arena_give(block, bytes);
}

/* Spares of another size make way for this one. */
static void *take_spare(size_t bytes) {
    for (size_t i = 0; i < SPARES; i++) {
        size_t *spare = spares[i] ? atomic_exchange(&spares[i], NULL) : NULL;
        if (!spare)
            continue;
        spare_bytes -= *spare;
        if (*spare == bytes)
            return spare;
        pn_arena_give(spare, *spare);
    }
    return NULL;
}

void *pn_arena_take(size_t bytes) {
    void *block = PLAIN_HEAP ? aligned(bytes) : take_spare(bytes);
    if (PLAIN_HEAP || block)
        return block;
    size_t alignment = bytes >= PN_HUGE_PAGE ? PN_HUGE_PAGE : LINE;
    block = have_jemalloc()
                ? jemalloc->take(bytes, own_arena() | NO_THREAD_CACHE | alignment_flag(alignment))
                : map(bytes);
    pn_prefer_huge_pages(block, bytes);
    return block;
}
