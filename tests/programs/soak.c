/* soak [COUNT [FIRST_SEED [THREADS]]]: the kernel and solver checks, on as many seeds as you like.
 * It needs no test framework, so it also runs under qemu and ThreadSanitizer. */
#include "support/checks.h"
#include "support/explanation_cases.h"
#include "support/linear_cases.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ENOUGH_SEEDS = 20000, /* for every technique to have its turn */
    EXPLAINED_SHARE = 16  /* one seed in so many has an explanation, which is dozens of solves */
};

int main(int argc, char **argv) {
    uint64_t count = argc > 1 ? strtoull(argv[1], NULL, 10) : 1000000;
    uint64_t first = argc > 2 ? strtoull(argv[2], NULL, 10) : 0;
    int threads = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 1;
    uint64_t failures = 0;
    for (uint64_t seed = first; seed < first + count && failures < 10; seed++) {
        const char *fault = check_seed(seed, threads);
        fault = fault ? fault : check_rule_seed(seed, threads);
        fault = fault ? fault : check_linear_seed(seed, threads);
        fault = fault || seed % EXPLAINED_SHARE ? fault : check_explained_seed(seed, threads);
        for (const pn_kernel *const *kernel = all_kernels(); *kernel && !fault; kernel++)
            fault = check_kernel(*kernel, seed);
        if (fault) {
            printf("seed %" PRIu64 ": %s\n", seed, fault);
            failures++;
        }
    }
    if (count >= ENOUGH_SEEDS && idle_technique()) {
        printf("%s had no effect\n", idle_technique());
        failures++;
    }
    printf("%" PRIu64 " seeds, %" PRIu64 " failures; best kernel: %s\n", count, failures,
           pn_kernel_named(NULL)->name);
    return failures > 0;
}
