/* A scenario is the caller's problem with a few rules added, dropped or changed. Each is solved
 * from the caller's own numbers, as a problem of a batch is, so it is rounded, verified and
 * reported like any other. The scenarios of one problem share its limits and its threads. */
#ifndef PN_SCENARIO_SCENARIOS_H
#define PN_SCENARIO_SCENARIOS_H

#include "runtime/lifetime.h"

typedef struct pn_scenarios {
    pn_run run; /* it keeps the call's time, reports progress and has the threads */
    /* The caller's, in this release's layout. The problem points to the rules even if it had none.
     */
    pannier_problem problem;
    pannier_rules rules;
    pannier_options each; /* for a scenario that is solved alone */
    atomic_bool unsound;  /* a selection has failed its check, so the call fails */
    /* The rest is what they have taken. */
    atomic_size_t running;
    size_t peak_bytes; /* the most that one has held, times as many as ran beside it */
    uint64_t cells;
    int threads;
} pn_scenarios;

/* The size fields of the problem and its rules must be sound. `stop` is PANNIER_OPTIMAL, or the
 * limit that the call has reached already. */
void pn_scenarios_begin(pn_scenarios *scenarios, const pannier_problem *given, const pn_call *call,
                        pannier_status stop);

/* Never NULL. Tasks may call it at once. The options are `each`, or a copy with tighter limits. */
pannier_result *pn_solve_scenario(pn_scenarios *scenarios, const pannier_problem *problem,
                                  const pannier_options *options);

/* The options for one of so many scenarios that are solved at once. */
pannier_options pn_share_of_limits(pn_scenarios *scenarios, size_t at_once);

/* For any other run within theirs: its call, whose memory limit is less what they keep between
 * scenarios; and the counting of what it has taken. */
pn_call pn_scenario_call(pn_scenarios *scenarios, const pannier_options *options);
void pn_count_run(pn_scenarios *scenarios, size_t peak_bytes, uint64_t cells, int threads);

/* Adds their time, memory, cells and threads to those of the result. */
void pn_scenarios_end(pn_scenarios *scenarios, pannier_result *result);

#endif
