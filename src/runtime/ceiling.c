/* An atomic count of the bytes that all calls hold, against a reading of the machine's free memory
 * that is renewed now and then. */
#include "runtime/ceiling.h"

#include "runtime/machine.h"
#include "runtime/run.h"
#include "runtime/tuning.h"

static atomic_size_t process_held, process_ceiling;
static _Atomic int64_t expires;

void pn_ceiling_after_fork(void) { process_held = 0; }

/* A share of the free memory, and of what the calls have touched. */
static size_t ceiling(size_t held) {
    int64_t now = pn_now();
    if (now >= expires) {
        size_t touched = pn_min_size(held, pn_machine_resident_bytes(""));
        process_ceiling =
            (size_t)((double)(pn_machine_free_bytes("") + touched) * pn_tuning.ceiling_share);
        expires = now + pn_tuning.ceiling_nanoseconds;
    }
    return process_ceiling;
}

static bool allows(size_t held, size_t bytes) {
    return held + bytes <= pn_tuning.unasked_bytes || held + bytes <= ceiling(held);
}

bool pn_ceiling_allows(size_t bytes) { return allows(process_held, bytes); }

bool pn_ceiling_charge(size_t bytes) {
    size_t held = process_held;
    do {
        if (!allows(held, bytes))
            return false;
    } while (!atomic_compare_exchange_weak(&process_held, &held, held + bytes));
    return true;
}

void pn_ceiling_refund(size_t bytes) { process_held -= bytes; }
