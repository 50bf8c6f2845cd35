/* The host is the program that calls the library. Its thread may trap floating-point exceptions,
 * round unusually, be cancelled, or fork in a callback. A call sets that state aside, and puts it
 * back for each callback and at the end. */
#ifndef PN_HOST_H
#define PN_HOST_H

#include <fenv.h>
#include <setjmp.h>
#include <stdbool.h>

typedef struct pn_host {
    int cancel_state;
    bool own_arithmetic; /* it traps floating-point exceptions, or rounds unusually */
    fenv_t arithmetic;
    unsigned forks; /* how many the process had descended through when the call began */
    jmp_buf restart;
} pn_host;

/* Runs `call` with default arithmetic, and with pthread_cancel put off until it returns, because
 * helpers work on data in its stack. If the progress callback forks, the child has lost those
 * helpers, so there `call` is abandoned and made again. */
void pn_host_call(pn_host *host, void (*call)(void *context), void *context);

/* Brackets a callback into the host's code. The second does not return in a new child. */
void pn_host_yield(pn_host *host);
void pn_host_resume(pn_host *host);

#endif
