/* Saves and restores the host's arithmetic and cancelling, and restarts a call after a fork. */
#include "runtime/host.h"

#include "runtime/platform.h"

static unsigned forks;

static void count_fork(void) { forks++; }

__attribute__((constructor)) static void watch_forks(void) { pn_after_each_fork(count_fork); }

/* Saving the whole environment would take a tenth as long as a small solve. */
static bool arithmetic_is_default(void) {
#ifdef __x86_64__
    uint16_t scalar = 0;
    uint32_t vector = 0;
    __asm__ volatile("fnstcw %0; stmxcsr %1" : "=m"(scalar), "=m"(vector));
    return (scalar & 0xf3f) == 0x33f && vector >> 6 == 0x1f80 >> 6;
#elif defined(__aarch64__)
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control == 0;
#else
    return false;
#endif
}

static void take_arithmetic(pn_host *host) {
    host->own_arithmetic = !arithmetic_is_default();
    if (host->own_arithmetic) {
        fegetenv(&host->arithmetic);
        pn_set_default_arithmetic();
    }
}

void pn_host_yield(pn_host *host) {
    if (host->own_arithmetic)
        fesetenv(&host->arithmetic);
}

void pn_host_resume(pn_host *host) {
    take_arithmetic(host);
    if (host->forks != forks)
        longjmp(host->restart, 1); // NOLINT(cert-err52-cpp)
}

void pn_host_call(pn_host *host, void (*call)(void *context), void *context) {
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &host->cancel_state);
    take_arithmetic(host);
    (void)setjmp(host->restart);
    host->forks = forks;
    call(context);
    pn_host_yield(host);
    pthread_setcancelstate(host->cancel_state, NULL);
}
