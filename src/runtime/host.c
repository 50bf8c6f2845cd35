#include "runtime/host.h"

#include "runtime/pool.h"
#include "runtime/workspace.h"

#include <pthread.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

static unsigned forks;

static void after_fork(void) {
    forks++;
    pn_pool_after_fork();
    pn_workspace_after_fork();
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, after_fork);
}

/* Saving the whole environment would take a tenth as long as a small solve. */
static bool arithmetic_is_default(void) {
#ifdef __x86_64__
    bool vectors = (_mm_getcsr() & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK;
#else
    bool vectors = true;
#endif
    return vectors && fegetexcept() == 0 && fegetround() == FE_TONEAREST;
}

static void take_arithmetic(pn_host *host) {
    host->own_arithmetic = !arithmetic_is_default();
    if (host->own_arithmetic) {
        fegetenv(&host->arithmetic);
        fesetenv(FE_DFL_ENV);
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
