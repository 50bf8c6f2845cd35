/* Explanations of the cases of rule_cases.h, against the obvious solver on each scenario. */
#ifndef TESTS_EXPLANATION_CASES_H
#define TESTS_EXPLANATION_CASES_H

#include "support/rule_cases.h"

/* NULL, or what is wrong with the explanation of a result that has a selection. One that was
 * stopped must still be sound. The case is changed for a moment. */
const char *check_explanation(rule_case *r, const pannier_result *result);

/* One of make_rule_case, of make_linear_case, or with no rule but counts. */
void make_explained_case(uint64_t *seed, rule_case *r);

/* As check_rule_seed. */
const char *check_explained_seed(uint64_t seed, int threads);

#endif
