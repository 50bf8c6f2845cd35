/* Seeded mixes of all the rules, and the obvious ways to solve them. */
#ifndef TESTS_RULE_CASES_H
#define TESTS_RULE_CASES_H

#include "support/cases.h"

enum { RULE_ITEMS = 64, MOST_BEST = 40, MORE_CAPACITIES = 31 };

enum { MOST_CONSTRAINTS = 12, MOST_PAIRS = 24, CONSTRAINT_ITEMS = 12 };

/* A constraint in some unit that makes its numbers whole, and the arrays that state it. */
typedef struct exact_constraint {
    pn_wide coefficients[CONSTRAINT_ITEMS], min, max;
    size_t items[CONSTRAINT_ITEMS];
    int64_t wholes[CONSTRAINT_ITEMS];
    double reals[CONSTRAINT_ITEMS];
    pannier_decimal decimals[CONSTRAINT_ITEMS];
} exact_constraint;

/* It points into itself, so it is never copied. */
typedef struct rule_case {
    test_case c;
    bool tiny; /* it is solved by enumeration, and otherwise by a table */
    int64_t counts[RULE_ITEMS], groups[RULE_ITEMS];
    size_t required[RULE_ITEMS], excluded[RULE_ITEMS];
    int64_t more_weights[MORE_CAPACITIES][RULE_ITEMS];
    pannier_capacity capacities[MORE_CAPACITIES];
    exact_constraint exact[MOST_CONSTRAINTS]; /* linear_cases.h draws these four */
    pannier_constraint constraints[MOST_CONSTRAINTS];
    pannier_pair needs[MOST_PAIRS], conflicts[MOST_PAIRS];
    bool rounded; /* a constraint may be, so a search may end with no proof */
    pannier_rules rules;
    pannier_problem problem;
} rule_case;

/* The values of the best selections, best first, whatever differ_by is. */
typedef struct podium {
    size_t count;
    int64_t values[MOST_BEST];
} podium;

/* Random rules for the case's own items, whose values and weights total within 64 bits. */
void add_rules(uint64_t *seed, rule_case *r);
void make_rule_case(uint64_t *seed, rule_case *r);

/* Whether these copies of each item obey the rules. Sets their totals. */
bool obeys(const rule_case *r, const int64_t *copies, pn_wide *weight, pn_wide *value);

/* Calls `visit` with the copies of each item, for every selection that obeys the rules. */
void each_selection(const rule_case *r,
                    void (*visit)(void *context, const int64_t *copies, pn_wide weight,
                                  pn_wide value),
                    void *context);

podium best_selections(const rule_case *r);

/* Writes the copies of each item in the selection of this rank. */
void copies_in(const pannier_result *result, size_t rank, size_t n, int64_t *copies);

/* NULL, or what is wrong with a result. One that was stopped must still be sound. */
const char *check_ruled_result(const rule_case *r, const podium *expected,
                               const pannier_result *result, double gap);

/* Solves one seeded mix with lowered thresholds, as check_seed does. */
const char *check_rule_seed(uint64_t seed, int threads);
const char *check_made_case(void (*make)(uint64_t *seed, rule_case *r), uint64_t seed, int threads);

#endif
