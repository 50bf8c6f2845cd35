/* A block comes from the first of these that has it: the scratch on the caller's stack, vacant
 * pages, the heap while little is held there, and a new extent. */
#include "runtime/workspace.h"

#include "runtime/arena.h"
#include "runtime/ceiling.h"
#include "runtime/machine.h"
#include "runtime/platform.h"
#include "runtime/tuning.h"

#include <assert.h>
#include <stdlib.h>

atomic_long pn_allocations_until_failure;

static atomic_size_t process_heap;

/* In a child after fork: the parent's calls, and the memory that they held, are gone. */
static void after_fork(void) {
    process_heap = 0;
    pn_ceiling_after_fork();
}

__attribute__((constructor)) static void watch_forks(void) { pn_after_each_fork(after_fork); }

/* Tasks may allocate at once, and must not count past 0. */
static bool is_refused(void) {
    atomic_long *hook = &pn_allocations_until_failure;
    long left = atomic_load_explicit(hook, memory_order_relaxed);
    while (left > 0 && !atomic_compare_exchange_weak(hook, &left, left - 1))
        continue;
    return left == 1;
}

static size_t held(const pn_workspace *w) { return w->loose + w->pages.held * w->pages.page_bytes; }

static bool fits(const pn_workspace *w, size_t bytes) { return bytes <= w->limit - held(w); }

static size_t pages_for(const pn_workspace *w, size_t bytes) {
    return (bytes - 1) / w->pages.page_bytes + 1;
}

static void trim(pn_workspace *w) {
    if (w->pages.extents) {
        pn_ceiling_refund(w->pages.vacant * w->pages.page_bytes);
        pn_pages_trim(&w->pages);
    }
}

static int scratch_class(size_t bytes) { return bytes <= 64 ? 0 : 58 - __builtin_clzll(bytes - 1); }

static void *take_scratch(pn_workspace *w, size_t bytes) {
#ifdef PN_SANITIZE
    return NULL;
#endif
    if (!w->scratch || bytes > PN_SCRATCH_BYTES / 2 || !fits(w, bytes))
        return NULL;
    int class = scratch_class(bytes);
    void *block = w->spare[class];
    size_t size = (size_t)64 << class;
    if (block) {
        w->spare[class] = *(void **)block;
    } else if (w->scratch_used + size <= PN_SCRATCH_BYTES) {
        block = w->scratch->bytes + w->scratch_used;
        w->scratch_used += size;
    }
    w->loose += block ? bytes : 0;
    return block;
}

/* The heap may keep what it is given back, so all calls together take only so much from it. */
static bool heap_has_room(size_t all) {
    return all <= pn_tuning.process_heap_bytes ||
           all <= pn_tuning.heap_bytes / 2 * pn_machine_cores();
}

/* The bytes count before they are taken, or callers who wait for the heap's lock would all find the
 * same room. */
static void *take_heap(pn_workspace *w, size_t bytes, bool rationed) {
    size_t all = atomic_fetch_add(&process_heap, bytes) + bytes;
    bool allowed = !rationed || heap_has_room(all);
    if (allowed && !fits(w, bytes))
        trim(w);
    void *block = allowed && fits(w, bytes) ? pn_heap_take(bytes) : NULL;
    if (block)
        w->loose += bytes;
    else
        process_heap -= bytes;
    return block;
}

static bool grow(pn_workspace *w, size_t count) {
    size_t bytes = count * w->pages.page_bytes;
    if (!fits(w, bytes) || !pn_ceiling_charge(bytes))
        return false;
    if (pn_pages_grow(&w->pages, count))
        return true;
    pn_ceiling_refund(bytes);
    return false;
}

/* Vacant pages that are too scattered for a long block go back first, so that they never add much
 * to the peak. Short blocks share extents that grow with the total. */
static void *take_extent(pn_workspace *w, size_t count) {
    size_t least = pages_for(w, pn_tuning.extent_bytes);
    assert(least > 0);
    if (count > least && count >= w->pages.vacant / pn_tuning.extent_growth)
        trim(w);
    size_t roomy =
        count > least ? count : pn_max_size(count, w->pages.held / pn_tuning.extent_growth);
    roomy = (roomy + least - 1) / least * least;
    if (!grow(w, roomy) && !grow(w, pn_max_size(count, least)) && !grow(w, count)) {
        trim(w);
        if (!grow(w, count))
            return NULL;
    }
    return pn_pages_take(&w->pages, count);
}

/* A short solve would spend more on a huge page than on its work, so it stays on the heap. */
static void *take(pn_workspace *w, size_t bytes) {
    void *block = take_scratch(w, bytes);
    if (block)
        return block;
    if (bytes < w->pages.page_bytes / 16)
        return take_heap(w, bytes, false);
    if (bytes < w->pages.page_bytes && (block = take_heap(w, bytes, true)))
        return block;
    if ((block = pn_pages_take(&w->pages, pages_for(w, bytes))))
        return block;
    if (!w->pages.extents && w->loose + bytes <= pn_tuning.heap_bytes &&
        (block = take_heap(w, bytes, true)))
        return block;
    block = take_extent(w, pages_for(w, bytes));
    return block || bytes >= w->pages.page_bytes ? block : take_heap(w, bytes, false);
}

void *pn_alloc(pn_run *run, size_t count, size_t size) {
    pn_workspace *w = &run->workspace;
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4 || is_refused())
        return NULL;
    pn_lock(run);
    void *block = take(w, pn_max_size(bytes, 1));
    w->peak = pn_max_size(w->peak, held(w));
    assert(w->peak <= w->limit);
    pn_unlock(run);
    return block;
}

static void give(pn_workspace *w, void *block, size_t bytes) {
    if (w->scratch && (uintptr_t)block - (uintptr_t)w->scratch < PN_SCRATCH_BYTES) {
        *(void **)block = w->spare[scratch_class(bytes)];
        w->spare[scratch_class(bytes)] = block;
        w->loose -= bytes;
    } else if (!w->pages.extents || !pn_pages_give(&w->pages, block, pages_for(w, bytes))) {
        pn_heap_give(block, bytes);
        w->loose -= bytes;
        process_heap -= bytes;
    }
}

void pn_free(pn_run *run, void *block, size_t count, size_t size) {
    if (!block)
        return;
    pn_lock(run);
    give(&run->workspace, block, pn_max_size(count * size, 1));
    pn_unlock(run);
}

size_t pn_row_allowance(const pn_run *run) {
    return run->options.memory_limit ? run->options.memory_limit : pn_tuning.row_bytes;
}

bool pn_rows_may_take(pn_run *run, double bytes) {
    double allowance = (double)pn_tuning.row_bytes;
    if (run->options.memory_limit || bytes * (double)pn_tuning.ample_factor <= allowance)
        return true;
    run->workspace.has_long_rows = true;
    return bytes <= allowance;
}

bool pn_memory_is_ample(pn_run *run) {
    pn_lock(run);
    size_t wanted = run->workspace.peak * pn_tuning.ample_factor;
    pn_unlock(run);
    return !run->workspace.has_long_rows && wanted <= run->workspace.limit &&
           pn_ceiling_allows(wanted);
}

bool pn_memory_is_free(pn_run *run, size_t bytes) {
    const pn_workspace *w = &run->workspace;
    pn_lock(run);
    size_t more = bytes - pn_min_size(bytes, w->pages.vacant * w->pages.page_bytes);
    bool free = fits(w, more);
    pn_unlock(run);
    return free && pn_ceiling_allows(more);
}

void pn_trim_before_result(pn_run *run, size_t bytes) {
    if (bytes > pn_tuning.spare_bytes) {
        pn_lock(run);
        trim(&run->workspace);
        pn_unlock(run);
    }
}

void pn_workspace_end(pn_workspace *w) {
    assert(w->loose == 0);
    if (w->pages.extents) {
        pn_ceiling_refund(w->pages.held * w->pages.page_bytes);
        pn_pages_end(&w->pages);
    }
}

void *pn_alloc_result(size_t bytes) {
    if (is_refused())
        return NULL;
    if (bytes < PN_HUGE_PAGE)
        return malloc(bytes);
    void *block = pn_ceiling_allows(bytes) ? malloc(bytes) : NULL;
    pn_prefer_huge_pages(block, bytes);
    return block;
}
