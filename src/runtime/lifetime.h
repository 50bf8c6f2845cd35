/* The start and the end of a run. A run takes threads and memory only when it first needs them, so
 * starting one cannot fail. */
#ifndef PN_RUNTIME_LIFETIME_H
#define PN_RUNTIME_LIFETIME_H

#include "runtime/run.h"

/* What a public call knows before it runs. */
typedef struct pn_call {
    pannier_options options;
    int64_t start;
    pn_host *host;
    pn_run *batch; /* the run that this one is a part of, if any */
} pn_call;

/* `scratch` must outlive the run, and may be NULL. */
void pn_run_begin(pn_run *run, const pn_call *call, pn_scratch *scratch);

/* Every block of the workspace must have been freed, and no task may be open. */
void pn_run_end(pn_run *run);

#endif
