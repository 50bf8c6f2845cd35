/* The tunable build's thresholds, and its reading of PANNIER_WITHOUT. */
#include "runtime/stats.h"

#ifdef PN_TUNABLE

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

pn_thresholds pn_tuning;

/* A name that is mistyped would measure nothing, so it ends the program. */
__attribute__((constructor)) static void tune(void) {
    const char *name = getenv("PANNIER_WITHOUT");
    pn_tuning = pn_default_tuning;
    for (int technique = 0; technique < PN_TECHNIQUES && name; technique++)
        if (strcmp(name, pn_technique_names[technique]) == 0)
            pn_tuning.without = UINT64_C(1) << technique;
    if (name && !pn_tuning.without) {
        (void)fprintf(stderr, "PANNIER_WITHOUT: there is no technique named %s\n", name);
        abort();
    }
}

#endif
