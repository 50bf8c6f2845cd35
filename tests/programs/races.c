/* Callers, teams, batches and cancelling all at once, for ThreadSanitizer. */
#include "runtime/tuning.h"
#include "support/cases.h"

#include <pthread.h>
#include <stdio.h>

enum { CALLERS = 4, CASES = 24 };

static atomic_int faults;
static pannier_cancel cancel;

static void check(const test_case *c, pannier_result *r, bool may_stop) {
    pannier_problem problem = to_problem(c);
    faults += !is_consistent(&problem, r) ||
              (r->value != table_optimum(c) && !(may_stop && r->status == PANNIER_INTERRUPTED));
    pannier_result_free(r);
}

static void *call(void *own_seed) {
    static _Thread_local test_case cases[CASES];
    pannier_problem problems[CASES];
    pannier_result *results[CASES];
    for (int i = 0; i < CASES; i++) {
        cases[i] = make_case(own_seed, 40, 400);
        problems[i] = to_problem(&cases[i]);
        pannier_options options = {sizeof options, i % 2, 2 + i % 7,
                                   .cancel = i % 3 ? NULL : &cancel};
        check(&cases[i], pannier_solve(&problems[i], &options), options.cancel);
    }
    pannier_cancel_request(&cancel);
    pannier_solve_batch(problems, CASES, &(pannier_options){sizeof(pannier_options), .threads = 3},
                        results);
    for (int i = 0; i < CASES; i++)
        check(&cases[i], results[i], false);
    return NULL;
}

int main(void) {
    uint64_t seeds[CALLERS];
    pthread_t callers[CALLERS];
    lower_thresholds(&(uint64_t){1});
    pn_tuning.team_work = pn_tuning.handover_work = 0;
    pn_tuning.state_bytes = 1;
    for (int i = 0; i < CALLERS; i++) {
        seeds[i] = (uint64_t)i << 32;
        if (pthread_create(&callers[i], NULL, call, &seeds[i]) != 0)
            return 1;
    }
    for (int i = 0; i < CALLERS; i++)
        pthread_join(callers[i], NULL);
    printf("%d faults\n", faults);
    return faults > 0;
}
