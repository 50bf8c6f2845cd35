/* Checks a result's infeasible rules by enumeration, for a tiny case of rule_cases.h. */
#ifndef TESTS_CLASHES_H
#define TESTS_CLASHES_H

#include "support/rule_cases.h"

/* NULL, or what is wrong. No selection may obey the set, and if it is called minimal, some
 * selection must obey it without any one rule. */
const char *check_infeasible_rules(const rule_case *r, const pannier_infeasible_rules *set);

#endif
