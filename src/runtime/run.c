/* Decides when a run must stop, and reports its progress. */
#include "runtime/run.h"

#include "runtime/tuning.h"

#include <math.h>

bool (*pn_poll_hook)(const char *file, int line);

int64_t pn_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void pn_lock_briefly(pthread_mutex_t *lock) {
    for (size_t tries = 0; tries < pn_tuning.lock_tries; tries++)
        if (pthread_mutex_trylock(lock) == 0)
            return;
    pthread_mutex_lock(lock);
}

static void stop_since(pn_run *run, pannier_status why, int64_t moment) {
    atomic_compare_exchange_strong(&run->stopped_at, &(int64_t){0}, moment);
    atomic_compare_exchange_strong(&run->stop, &(int){PANNIER_OPTIMAL}, (int)why);
}

void pn_stop(pn_run *run, pannier_status why) { stop_since(run, why, pn_now()); }

int64_t pn_defer_stop(pn_run *run, size_t items) {
    const int64_t forever = INT64_C(1) << 60;
    int64_t deferral = items <= pn_tuning.greedy_items ? forever : pn_tuning.greedy_nanoseconds;
    pn_defer_stop_by(run, deferral);
    if (run->halted)
        run->halted = false;
    return deferral;
}

void pn_reserve_finish(pn_run *run, double nanoseconds) {
    if (run->deadline != INT64_MAX && !run->reserved)
        run->deadline -= (int64_t)nanoseconds;
    run->reserved = true;
}

void pn_reserve_for_ranks(pn_run *run, double nanoseconds) {
    const double most = 1e13; /* hours, yet small enough to add up over a batch */
    int64_t owed = nanoseconds < most ? (int64_t)nanoseconds : (int64_t)most;
    int64_t before = atomic_exchange_explicit(&run->owed, owed, memory_order_relaxed);
    if (run->batch)
        atomic_fetch_add_explicit(&run->batch->owed, owed - before, memory_order_relaxed);
}

double pn_to_real(int64_t x, pannier_unit unit) {
    if (unit.exponent == 0)
        return (double)x;
    if (unit.radix == 2)
        return ldexp((double)x, unit.exponent);
    if (unit.exponent < 0 && unit.exponent >= -22 && pn_abs(x) >> 53 == 0) {
        double power = 1; /* both are exact as doubles, so the quotient is the nearest */
        for (int32_t i = unit.exponent; i < 0; i++)
            power *= 10;
        return (double)x / power;
    }
    return (double)((long double)x * powl(10, unit.exponent));
}

/* The run of the public call, which has the progress callback. */
static pn_run *outermost(pn_run *run) {
    while (run->batch)
        run = run->batch;
    return run;
}

static void write_report(pn_run *run, int64_t now) {
    int64_t value = run->value;
    int64_t sign = run->negated ? -1 : 1;
    run->report =
        (pannier_progress){(double)(now - run->start) * 1e-9,
                           value == PN_NO_VALUE ? NAN : pn_to_real(sign * value, run->unit),
                           pn_to_real(sign * run->bound, run->unit) + (double)sign * run->excess};
    run->has_report = true;
}

void pn_deliver_report(pn_run *run) {
    run = outermost(run);
    if (!run->has_report || run->stop != PANNIER_OPTIMAL)
        return;
    run->has_report = false;
    pn_host_yield(run->host);
    int interrupt = run->options.progress(&run->report, run->options.context);
    pn_host_resume(run->host);
    if (interrupt)
        pn_stop(run, PANNIER_INTERRUPTED);
    run->next_report = pn_now() + pn_tuning.report_nanoseconds;
}

/* The thread that polls writes the report, since only then are its figures in one unit. */
void pn_report(pn_run *run) {
    run = outermost(run);
    if (!run->options.progress)
        return;
    int64_t now = pn_now();
    int64_t due = run->next_report;
    if (now >= due && atomic_compare_exchange_strong(&run->next_report, &due, INT64_MAX))
        write_report(run, now);
    if (pthread_equal(run->caller, pthread_self()))
        pn_deliver_report(run);
}

static bool limit_reached(pn_run *run) {
    const pannier_cancel *cancel = run->options.cancel;
    if (run->stop != PANNIER_OPTIMAL)
        return true;
    if (run->batch && limit_reached(run->batch))
        stop_since(run, (pannier_status)run->batch->stop, run->batch->stopped_at);
    else if (cancel && __atomic_load_n(&cancel->requested, __ATOMIC_RELAXED))
        pn_stop(run, PANNIER_INTERRUPTED);
    else if (run->deadline != INT64_MAX && pn_now() + run->owed >= run->deadline)
        pn_stop(run, PANNIER_TIME_LIMIT);
    return run->stop != PANNIER_OPTIMAL;
}

bool pn_poll(pn_run *run, const char *file, int line) {
    if (run->halted)
        return true;
    if (pn_poll_hook && pn_poll_hook(file, line))
        pn_stop(run, PANNIER_INTERRUPTED);
    pn_report(run);
    if (limit_reached(run) && pn_now() - run->stopped_at >= run->deferral)
        run->halted = true;
    return run->halted;
}
