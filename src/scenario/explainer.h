/* An explanation while it is being worked out, and the ways in which its scenarios are filled in.
 *
 * Each item's reversal starts open, with no selection and with the bound of the problem itself.
 * Selections raise its value and proofs lower its bound, until it is settled. */
#ifndef PN_SCENARIO_EXPLAINER_H
#define PN_SCENARIO_EXPLAINER_H

#include "api/result.h"
#include "runtime/tuning.h"
#include "scenario/scenarios.h"

enum { PN_PERCENTAGES = 3 }; /* of each capacity */

typedef struct pn_explainer {
    pn_scenarios *scenarios;
    const pannier_result *result; /* that is explained; it has a selection */
    int sense;                    /* 1 to maximise, -1 to minimise */
    pn_explanation *explanation;
    pannier_scenario *reversed;
    pannier_relaxation *relaxed;
} pn_explainer;

/* False if memory runs out. Otherwise the explanation is the caller's to free. */
bool pn_explainer_begin(pn_explainer *explainer, pn_scenarios *scenarios,
                        const pannier_result *result);

/* The status of an open scenario is the one that it would keep if the call were interrupted now. */
#define PN_OPEN_SCENARIO PANNIER_INTERRUPTED

static inline bool pn_is_open(const pannier_scenario *scenario) {
    return scenario->status == PN_OPEN_SCENARIO;
}

static inline pannier_scenario pn_open_reversal(const pannier_result *result) {
    return (pannier_scenario){.status = PN_OPEN_SCENARIO,
                              .unit = result->value_unit,
                              .bound = result->bound,
                              .real_bound = result->real_bound};
}

/* The work that a solve took, from its time. So it may decide only whether threads are used. */
static inline double pn_work_of_solve(const pannier_result *result) {
    return (double)result->nanoseconds / pn_tuning.work_nanoseconds;
}

/* Solves a scenario as one of so many that share the memory limit. Tasks may call it at once. The
 * answer has all its changes, which are the caller's to free(). */
pannier_scenario pn_answer_scenario(pn_explainer *explainer, const pannier_problem *problem,
                                    size_t at_once);

/* The answer to one that could not be solved. Its bound is beyond any value. */
pannier_scenario pn_answer_of_failure(pn_explainer *explainer, pannier_error error);

/* An answer with changes that the explanation owns, or with none if they are too many. If
 * memory runs out, it keeps only its bound. */
pannier_scenario pn_store_answer(pn_explainer *explainer, pannier_scenario answer);

#endif
