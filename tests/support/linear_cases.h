/* Seeded constraints, needs, conflicts and differ_by, for a tiny case of rule_cases.h. */
#ifndef TESTS_LINEAR_CASES_H
#define TESTS_LINEAR_CASES_H

#include "support/rule_cases.h"

/* Most of them hold for some selection that obeys the case's other rules. */
void add_linear_rules(uint64_t *seed, rule_case *r);
void make_linear_case(uint64_t *seed, rule_case *r);

/* As check_rule_seed. */
const char *check_linear_seed(uint64_t seed, int threads);

#endif
