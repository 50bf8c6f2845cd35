/* resident ALLOCATOR: the memory limit bounds what the kernel counts, and threads that have gone
 * leave little behind. Each check has a process of its own, for its own high-water mark. */
#include "runtime/machine.h"
#include "runtime/platform.h"
#include "support/cases.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MB = 1 << 20, ALLOWANCE = 8 * MB, CALLERS = 80, MANY = 400000 };

static const char *allocator;
static int64_t values[MANY], weights[MANY];

static pannier_problem correlated(size_t n) {
    uint64_t seed = 1;
    pannier_problem problem = {sizeof problem, n, values, weights};
    for (size_t i = 0; i < n; i++) {
        weights[i] = draw(&seed, 1, 100000000);
        values[i] = weights[i] + 10000000 + draw(&seed, -200000, 200000);
        problem.capacity += weights[i] / 2;
    }
    return problem;
}

static bool within(const char *what, size_t growth, size_t limit) {
    printf("%s: grew by %.1f MB, with a limit of %zu\n", what, (double)growth / MB, limit / MB);
    return growth <= limit + ALLOWANCE;
}

static bool limit_holds(int variant) {
    static const char *const kinds[] = {"sparse rows", "dense rows", "many items", "a frontier"};
    int kind = variant % 4;
    test_case c = kind == 1 ? make_hard_case(1, 120, 18) : make_hard_case(1, 100, 55);
    pn_tuning.four_row_items = SIZE_MAX; /* four rows would never reach the limit */
    pannier_problem problem = kind == 2 ? correlated(MANY) : to_problem(&c);
    pannier_options options = {sizeof options, kind == 1, 1 + variant / 4 % 2 * 3,
                               kind == 0 ? 1.5 : 20, (size_t)(variant < 8 ? 20 : 64) * MB};
    size_t before = pn_machine_resident_bytes("");
    pannier_result *r = (kind == 3 ? pannier_frontier : pannier_solve)(&problem, &options);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return r->error == PANNIER_OK && strcmp(r->allocator, allocator) == 0 &&
           within(kinds[kind], (size_t)usage.ru_maxrss * 1024 - before, options.memory_limit);
}

static void *solve(void *problem) {
    pannier_result_free(pannier_solve(problem, NULL));
    return NULL;
}

static size_t arena_count(void) {
    unsigned count = 0;
    if (pn_linked_jemalloc.control)
        pn_linked_jemalloc.control("arenas.narenas", &count, &(size_t){sizeof count}, NULL, 0);
    return count;
}

static bool callers_leave_little(int variant) {
    size_t most_arenas = arena_count() + 2 * pn_machine_cores(); /* each is kept for ever */
    static const size_t sizes[] = {4000, 30000, 70000, 150000};
    pannier_problem problem = correlated(sizes[variant % 4]);
    problem.capacity /= 20000; /* results come from the host's malloc, which may keep them */
    size_t at_once = variant < 4 ? 1 : CALLERS;
    pthread_t callers[CALLERS];
    for (size_t i = 0; i < problem.n; i++)
        values[i] = weights[problem.n - 1 - i];
    /* The system keeps some stacks and heaps for later threads, whatever they did. */
    size_t before = 0;
    for (int round = 0; round < 2; round++) {
        before = pn_machine_resident_bytes("");
        for (size_t done = 0; done < CALLERS; done += at_once) {
            for (size_t i = 0; i < at_once; i++)
                if (pthread_create(&callers[i], NULL, solve, round ? &problem : NULL) != 0)
                    return false;
            for (size_t i = 0; i < at_once; i++)
                pthread_join(callers[i], NULL);
        }
    }
    size_t after = pn_machine_resident_bytes("");
    size_t bookkeeping = at_once * (64 << 10); /* the allocator's, for blocks held at once */
    printf("%zu arenas, with a limit of %zu\n", arena_count(), most_arenas);
    return within("callers that have gone", after - pn_min_size(before, after), bookkeeping) &&
           arena_count() <= most_arenas;
}

static int failures_of(bool (*check)(int variant), int variants) {
    int failures = 0;
    for (int variant = 0; variant < variants; variant++) {
        int status = -1;
        pid_t child = fork();
        if (child == 0)
            exit(!check(variant));
        failures += waitpid(child, &status, 0) != child || status != 0;
    }
    return failures;
}

int main(int argc, char **argv) {
    allocator = argc > 1 ? argv[1] : "system";
    return failures_of(limit_holds, 16) + failures_of(callers_leave_little, 8) > 0;
}
