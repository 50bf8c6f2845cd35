/* Chooses the kernel for this processor. */
#include "dp/kernel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static _Atomic(const pn_kernel *) chosen;

const pn_kernel *pn_kernel_named(const char *name) {
    /* The best first. The compiler's test also asks whether the system saves the registers. */
    const pn_kernel *usable[] = {
#ifdef __x86_64__
        __builtin_cpu_supports("avx512bw") ? &pn_kernel_avx512 : NULL,
        __builtin_cpu_supports("avx2") ? &pn_kernel_avx2 : NULL,
        &pn_kernel_sse2,
#else
        &pn_kernel_neon,
#endif
    };
    for (size_t i = 0; i < sizeof usable / sizeof(void *); i++)
        if (usable[i] && (!name || !*name || strcmp(name, usable[i]->name) == 0))
            return usable[i];
    return NULL;
}

const pn_kernel *pn_kernel_chosen(void) {
    if (!chosen)
        chosen = pn_kernel_named(getenv("PANNIER_KERNEL"));
    return chosen;
}

void pn_kernel_choose(const pn_kernel *kernel) { chosen = kernel; }
