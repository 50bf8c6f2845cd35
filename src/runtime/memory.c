#include "runtime/memory.h"

#include "runtime/arena.h"
#include "runtime/machine.h"

#include <stdlib.h>

enum {
    LARGE = 256 << 10,        /* blocks that count towards the process-wide total */
    UNASKED = 8 << 20,        /* a total that is allowed without asking the machine */
    CEILING_LIFE = 100000000, /* nanoseconds until the machine is asked again */
};

atomic_long pn_allocations_until_failure;

static atomic_size_t process_held, process_ceiling;
static _Atomic int64_t ceiling_expires;

void pn_memory_after_fork(void) { process_held = 0; }

/* What all runs together may hold: most of the free memory and of what they have touched. */
static size_t ceiling(size_t held) {
    int64_t now = pn_now();
    if (now >= ceiling_expires) {
        size_t touched = pn_fewer(held, pn_machine_resident_bytes(""));
        process_ceiling = (pn_machine_free_bytes("") + touched) / 5 * 4;
        ceiling_expires = now + CEILING_LIFE;
    }
    return process_ceiling;
}

static bool charge_process(size_t bytes) {
    if (bytes < LARGE)
        return true;
    size_t held = process_held;
    do {
        if (held + bytes > UNASKED && held + bytes > ceiling(held))
            return false;
    } while (!atomic_compare_exchange_weak(&process_held, &held, held + bytes));
    return true;
}

static void refund_process(size_t bytes) {
    if (bytes >= LARGE)
        process_held -= bytes;
}

static bool charge_run(pn_memory *memory, size_t bytes) {
    size_t held = memory->held;
    do {
        if (bytes > memory->limit - held)
            return false;
    } while (!atomic_compare_exchange_weak(&memory->held, &held, held + bytes));
    return true;
}

static void note_peak(pn_memory *memory) {
    size_t held = memory->held;
    size_t peak = memory->peak;
    while (held > peak && !atomic_compare_exchange_weak(&memory->peak, &peak, held)) {
    }
}

static int scratch_class(size_t bytes) { return bytes <= 64 ? 0 : 58 - __builtin_clzll(bytes - 1); }

/* Scratch has no lock, so it is left alone while a team is open. */
static void *scratch_take(pn_run *run, size_t bytes) {
    pn_memory *memory = &run->memory;
#ifdef PN_SANITIZE
    return NULL;
#endif
    if (run->shared || bytes > PN_SCRATCH_BYTES / 2)
        return NULL;
    int class = scratch_class(bytes);
    void *block = memory->spare[class];
    size_t size = (size_t)64 << class;
    if (block) {
        memory->spare[class] = *(void **)block;
    } else if (memory->scratch_used + size <= PN_SCRATCH_BYTES) {
        block = memory->scratch->bytes + memory->scratch_used;
        memory->scratch_used += size;
    }
    return block;
}

void *pn_alloc(pn_run *run, size_t count, size_t size) {
    if (count > SIZE_MAX / 4 / size || pn_hook_fires(&pn_allocations_until_failure))
        return NULL;
    size_t bytes = pn_more(count * size, 1);
    if (!charge_process(bytes))
        return NULL;
    if (charge_run(&run->memory, bytes)) {
        void *block = scratch_take(run, bytes);
        if (!block)
            block = pn_arena_take(bytes, &run->memory.arenas);
        if (block) {
            note_peak(&run->memory);
            return block;
        }
        run->memory.held -= bytes;
    }
    refund_process(bytes);
    return NULL;
}

void pn_free(pn_run *run, void *block, size_t count, size_t size) {
    if (!block)
        return;
    pn_memory *memory = &run->memory;
    size_t bytes = pn_more(count * size, 1);
    if ((uintptr_t)block - (uintptr_t)memory->scratch >= PN_SCRATCH_BYTES) {
        pn_arena_give(block, bytes);
    } else if (!run->shared) {
        *(void **)block = memory->spare[scratch_class(bytes)];
        memory->spare[scratch_class(bytes)] = block;
    }
    memory->held -= bytes;
    refund_process(bytes);
}

void *pn_alloc_result(size_t bytes) {
    if (pn_hook_fires(&pn_allocations_until_failure) || !charge_process(bytes))
        return NULL;
    refund_process(bytes);
    return malloc(bytes);
}
