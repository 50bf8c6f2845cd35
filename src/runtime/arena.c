#include "runtime/arena.h"

#include "runtime/integer.h"
#include "runtime/machine.h"
#include "runtime/tuning.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* jemalloc's documented interface, declared here so that the library builds without it. */
__attribute__((weak)) void *mallocx(size_t size, int flags);
__attribute__((weak)) void dallocx(void *block, int flags);
__attribute__((weak)) int mallctl(const char *name, void *old, size_t *old_size, void *given,
                                  size_t size);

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
    SPARES = 2,
    LINE = 64,
    MAPPED = 256 << 10, /* malloc may keep freed blocks for ever, so larger ones bypass it */
};

static atomic_uint arenas[MOST_ARENAS]; /* jemalloc's index plus one; 0 until the arena is made */
static atomic_uint threads_seen;
static _Thread_local unsigned lease;     /* place in `arenas` plus one */
static _Atomic(size_t *) spares[SPARES]; /* each starts with its size */
static atomic_size_t spare_bytes;

static bool have_jemalloc(void) { return !PLAIN_HEAP && mallocx && dallocx && mallctl; }

const char *pn_arena_name(void) { return have_jemalloc() ? "jemalloc" : "system"; }

static void *aligned(size_t bytes) {
    void *block = NULL;
    return posix_memalign(&block, LINE, bytes) == 0 ? block : NULL;
}

static size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

static void *map(size_t bytes) {
    size_t slack = bytes >= PN_HUGE_PAGE ? PN_HUGE_PAGE : 0;
    bytes = round_up(bytes, (size_t)getpagesize());
    char *block =
        mmap(NULL, bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED || slack == 0)
        return block == MAP_FAILED ? NULL : block;
    size_t skip = -(uintptr_t)block % PN_HUGE_PAGE;
    if (skip > 0)
        munmap(block, skip);
    munmap(block + skip + bytes, slack - skip);
    return block + skip;
}

/* All threads use jemalloc's first arena, so that what it keeps does not grow with their number. */
void *pn_heap_take(size_t bytes) {
    if (have_jemalloc())
        return mallocx(bytes, arena_flag(0) | NO_THREAD_CACHE | alignment_flag(LINE));
    return !PLAIN_HEAP && bytes >= MAPPED ? map(bytes) : aligned(bytes);
}

void pn_heap_give(void *block, size_t bytes) {
    if (have_jemalloc())
        dallocx(block, NO_THREAD_CACHE);
    else if (!PLAIN_HEAP && bytes >= MAPPED)
        munmap(block, bytes);
    else
        free(block);
}

/* Returns its index plus one, or 0. */
static unsigned make_arena(void) {
    unsigned index = 0;
    return mallctl("arenas.create", &index, &(size_t){sizeof index}, NULL, 0) == 0 ? index + 1 : 0;
}

/* The flag for this thread's arena; 0, jemalloc's own choice, if none can be made. Arenas are never
 * destroyed, so threads take turns with two for each core. */
static int own_arena(void) {
    if (lease == 0) {
        unsigned count = (unsigned)pn_fewer(2 * pn_machine_cores(), MOST_ARENAS);
        lease = atomic_fetch_add(&threads_seen, 1) % count + 1;
    }
    atomic_uint *own = &arenas[lease - 1];
    if (*own == 0)
        atomic_compare_exchange_strong(own, &(unsigned){0}, make_arena());
    return *own == 0 ? 0 : arena_flag(*own - 1);
}

static void advise(void *block, size_t bytes, int advice) {
    size_t page = (size_t)getpagesize();
    size_t skip = -(uintptr_t)block % page;
    if (bytes >= skip + page)
        madvise((char *)block + skip, (bytes - skip) / page * page, advice);
}

void pn_prefer_huge_pages(void *block, size_t bytes) {
    if (block && bytes >= PN_HUGE_PAGE)
        advise(block, bytes, MADV_HUGEPAGE);
}

void pn_arena_discard(void *part, size_t bytes) {
    advise(part, bytes, MADV_NOHUGEPAGE); /* or the kernel may fill the hole again */
    advise(part, bytes, MADV_DONTNEED);
}

/* jemalloc's own purge is skipped while another thread purges the same arena. It also reuses the
 * addresses, where a small block must not fault in a huge page. */
void pn_arena_give(void *block, size_t bytes) {
    if (PLAIN_HEAP) {
        free(block);
    } else if (have_jemalloc()) {
        pn_arena_discard(block, bytes);
        dallocx(block, NO_THREAD_CACHE);
    } else {
        munmap(block, bytes);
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
                ? mallocx(bytes, own_arena() | NO_THREAD_CACHE | alignment_flag(alignment))
                : map(bytes);
    pn_prefer_huge_pages(block, bytes);
    return block;
}
