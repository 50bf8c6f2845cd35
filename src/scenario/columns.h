/* The caller's columns and their limits, as a scenario reads and replaces them. */
#ifndef PN_SCENARIO_COLUMNS_H
#define PN_SCENARIO_COLUMNS_H

#include "api/number.h"

static inline pn_column pn_values_of(const pannier_problem *problem) {
    return pn_column_of(problem->values, problem->real_values, problem->decimal_values);
}

static inline pn_column pn_weights_of(const pannier_problem *problem) {
    return pn_column_of(problem->weights, problem->real_weights, problem->decimal_weights);
}

static inline pn_column pn_further_weights(const pannier_capacity *more) {
    return pn_column_of(more->weights, more->real_weights, more->decimal_weights);
}

static inline void pn_set_values(pannier_problem *problem, pn_column values) {
    problem->values = values.whole;
    problem->real_values = values.real;
    problem->decimal_values = values.decimal;
}

static inline void pn_set_weights(pannier_problem *problem, pn_column weights) {
    problem->weights = weights.whole;
    problem->real_weights = weights.real;
    problem->decimal_weights = weights.decimal;
}

static inline pannier_number pn_capacity_of(const pannier_problem *problem) {
    return (pannier_number){.whole = problem->capacity,
                            .real = problem->real_capacity,
                            .decimal = problem->decimal_capacity};
}

static inline void pn_set_capacity(pannier_problem *problem, pannier_number capacity) {
    problem->capacity = capacity.whole;
    problem->real_capacity = capacity.real;
    problem->decimal_capacity = capacity.decimal;
}

#endif
