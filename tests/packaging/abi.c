/* Everything that released programs were compiled against. It only has to compile and link. Add to
 * it with each release, and never change a line. */
#include <pannier.h>

#define HAS_TYPE(expression, ...) __builtin_types_compatible_p(__typeof__(expression), __VA_ARGS__)
#define FIELD(name, field, offset, ...)                                                            \
    _Static_assert(offsetof(pannier_##name, field) == (offset) &&                                  \
                       HAS_TYPE(((pannier_##name *)0)->field, __VA_ARGS__),                        \
                   #field)
#define SIZE(name, size) _Static_assert(sizeof(pannier_##name) == (size), #name)
#define CONSTANT(name, value) _Static_assert(PANNIER_##name == (value), #name)
#define FUNCTION(name, ...)                                                                        \
    _Static_assert(HAS_TYPE(pannier_##name, __VA_ARGS__), #name);                                  \
    __typeof__(pannier_##name) *linked_##name = pannier_##name

FIELD(decimal, digits, 0, int64_t);
FIELD(decimal, exponent, 8, int32_t);
FIELD(decimal, truncated, 12, int32_t);
SIZE(decimal, 16);

FIELD(unit, radix, 0, int32_t);
FIELD(unit, exponent, 4, int32_t);
FIELD(unit, rounded, 8, int32_t);
SIZE(unit, 12);

FIELD(point, weight, 0, int64_t);
FIELD(point, value, 8, int64_t);
SIZE(point, 16);

FIELD(cancel, requested, 0, int);
SIZE(cancel, 4);

FIELD(progress, seconds, 0, double);
FIELD(progress, value, 8, double);
FIELD(progress, bound, 16, double);

FIELD(problem, size, 0, size_t);
FIELD(problem, n, 8, size_t);
FIELD(problem, values, 16, const int64_t *);
FIELD(problem, weights, 24, const int64_t *);
FIELD(problem, capacity, 32, int64_t);
FIELD(problem, counts, 40, const int64_t *);
FIELD(problem, real_values, 48, const double *);
FIELD(problem, real_weights, 56, const double *);
FIELD(problem, real_capacity, 64, double);
FIELD(problem, decimal_values, 72, const pannier_decimal *);
FIELD(problem, decimal_weights, 80, const pannier_decimal *);
FIELD(problem, decimal_capacity, 88, pannier_decimal);

FIELD(options, size, 0, size_t);
FIELD(options, method, 8, int32_t);
FIELD(options, threads, 12, int32_t);
FIELD(options, time_limit, 16, double);
FIELD(options, memory_limit, 24, size_t);
FIELD(options, gap, 32, double);
FIELD(options, cancel, 40, const pannier_cancel *);
FIELD(options, progress, 48, int (*)(const pannier_progress *, void *));
FIELD(options, context, 56, void *);
FIELD(options, points, 64, size_t);
FIELD(options, stats, 72, uint64_t);
FIELD(options, rank_seconds, 80, double);
FIELD(options, rank_item_seconds, 88, double);

FIELD(counter, technique, 0, const char *);
FIELD(counter, measure, 8, const char *);
FIELD(counter, amount, 16, uint64_t);
SIZE(counter, 24);

FIELD(result, status, 0, pannier_status);
FIELD(result, error, 4, pannier_error);
FIELD(result, message, 8, const char *);
FIELD(result, error_item, 16, size_t);
FIELD(result, item_count, 24, size_t);
FIELD(result, items, 32, const size_t *);
FIELD(result, counts, 40, const int64_t *);
FIELD(result, value, 48, int64_t);
FIELD(result, weight, 56, int64_t);
FIELD(result, bound, 64, int64_t);
FIELD(result, capacity, 72, int64_t);
FIELD(result, value_unit, 80, pannier_unit);
FIELD(result, weight_unit, 92, pannier_unit);
FIELD(result, real_value, 104, double);
FIELD(result, real_weight, 112, double);
FIELD(result, real_bound, 120, double);
FIELD(result, point_count, 128, size_t);
FIELD(result, points, 136, const pannier_point *);
FIELD(result, nanoseconds, 144, int64_t);
FIELD(result, peak_bytes, 152, size_t);
FIELD(result, cells, 160, uint64_t);
FIELD(result, threads, 168, int32_t);
FIELD(result, kernel, 176, const char *);
FIELD(result, allocator, 184, const char *);
FIELD(result, counter_count, 192, size_t);
FIELD(result, counters, 200, const pannier_counter *);

FIELD(problem, rules, 104, const pannier_rules *);
FIELD(result, selection_count, 208, size_t);
FIELD(result, others, 216, const pannier_other *const *);
FIELD(result, error_group, 224, int64_t);

FIELD(number, whole, 0, int64_t);
FIELD(number, real, 8, double);
FIELD(number, decimal, 16, pannier_decimal);
SIZE(number, 32);

FIELD(rules, size, 0, size_t);
FIELD(rules, flags, 8, uint64_t);
FIELD(rules, min_weight, 16, pannier_number);
FIELD(rules, cutoff, 48, pannier_number);
FIELD(rules, min_items, 80, int64_t);
FIELD(rules, max_items, 88, int64_t);
FIELD(rules, groups, 96, const int64_t *);
FIELD(rules, required, 104, const size_t *);
FIELD(rules, required_count, 112, size_t);
FIELD(rules, excluded, 120, const size_t *);
FIELD(rules, excluded_count, 128, size_t);
FIELD(rules, best, 136, size_t);
FIELD(rules, capacities, 144, const pannier_capacity *);
FIELD(rules, capacity_count, 152, size_t);

FIELD(capacity, weights, 0, const int64_t *);
FIELD(capacity, real_weights, 8, const double *);
FIELD(capacity, decimal_weights, 16, const pannier_decimal *);
FIELD(capacity, capacity, 24, pannier_number);
SIZE(capacity, 56);

FIELD(result, use_count, 232, size_t);
FIELD(result, uses, 240, const pannier_use *);
FIELD(use, weight, 0, int64_t);
FIELD(use, capacity, 8, int64_t);
FIELD(use, real_weight, 16, double);
FIELD(use, unit, 24, pannier_unit);
FIELD(use, binding, 36, int32_t);
SIZE(use, 40);

FIELD(result, fine_points, 248, const pannier_fine_point *);
FIELD(fine_point, weight, 0, int64_t);
FIELD(fine_point, value, 8, int64_t);
FIELD(fine_point, weight_exponent, 16, int32_t);
FIELD(fine_point, value_exponent, 20, int32_t);
SIZE(fine_point, 24);

FIELD(result, cause, 256, const char *const *);
FIELD(result, remedy, 264, const char *);

FIELD(change, item, 0, size_t);
FIELD(change, count, 8, int64_t);
SIZE(change, 16);

FIELD(other, value, 0, int64_t);
FIELD(other, weight, 8, int64_t);
FIELD(other, real_value, 16, double);
FIELD(other, real_weight, 24, double);
FIELD(other, change_count, 32, size_t);
FIELD(other, changes, 40, const pannier_change *);

FIELD(rules, constraints, 160, const pannier_constraint *);
FIELD(rules, constraint_count, 168, size_t);
FIELD(rules, needs, 176, const pannier_pair *);
FIELD(rules, need_count, 184, size_t);
FIELD(rules, conflicts, 192, const pannier_pair *);
FIELD(rules, conflict_count, 200, size_t);
FIELD(rules, differ_by, 208, size_t);

FIELD(constraint, count, 0, size_t);
FIELD(constraint, items, 8, const size_t *);
FIELD(constraint, coefficients, 16, const int64_t *);
FIELD(constraint, real_coefficients, 24, const double *);
FIELD(constraint, decimal_coefficients, 32, const pannier_decimal *);
FIELD(constraint, flags, 40, uint64_t);
FIELD(constraint, min, 48, pannier_number);
FIELD(constraint, max, 80, pannier_number);
FIELD(constraint, name, 112, const char *);
SIZE(constraint, 120);

FIELD(pair, first, 0, size_t);
FIELD(pair, second, 8, size_t);
SIZE(pair, 16);

FIELD(result, activity_count, 272, size_t);
FIELD(result, activities, 280, const pannier_activity *);
FIELD(result, error_constraint, 288, size_t);
FIELD(activity, total, 0, int64_t);
FIELD(activity, real_total, 8, double);
FIELD(activity, unit, 16, pannier_unit);
FIELD(activity, binding, 28, int32_t);
SIZE(activity, 32);

FIELD(options, flags, 96, uint64_t);
FIELD(result, explanation, 296, const pannier_explanation *);
FIELD(result, infeasible_rules, 304, const pannier_infeasible_rules *);
FIELD(result, point_selections, 312, const pannier_selection *);

FIELD(scenario, status, 0, pannier_status);
FIELD(scenario, found, 4, int32_t);
FIELD(scenario, unit, 8, pannier_unit);
FIELD(scenario, value, 24, int64_t);
FIELD(scenario, bound, 32, int64_t);
FIELD(scenario, real_value, 40, double);
FIELD(scenario, real_bound, 48, double);
FIELD(scenario, change_count, 56, size_t);
FIELD(scenario, changes, 64, const pannier_change *);
SIZE(scenario, 72);

FIELD(relaxation, which, 0, size_t);
FIELD(relaxation, percent, 8, int32_t);
FIELD(relaxation, capacity, 16, pannier_number);
FIELD(relaxation, best, 48, pannier_scenario);
SIZE(relaxation, 120);

FIELD(explanation, status, 0, pannier_status);
FIELD(explanation, reversed, 8, const pannier_scenario *);
FIELD(explanation, relaxed_count, 16, size_t);
FIELD(explanation, relaxed, 24, const pannier_relaxation *);

FIELD(rule, kind, 0, pannier_rule_kind);
FIELD(rule, index, 8, int64_t);
FIELD(rule, name, 16, const char *);
SIZE(rule, 24);

FIELD(infeasible_rules, count, 0, size_t);
FIELD(infeasible_rules, rules, 8, const pannier_rule *);
FIELD(infeasible_rules, minimal, 16, int32_t);

FIELD(selection, item_count, 0, size_t);
FIELD(selection, items, 8, const size_t *);
FIELD(selection, counts, 16, const int64_t *);
SIZE(selection, 24);

CONSTANT(EXPLAIN, 1);
CONSTANT(SELECTIONS, 2);
CONSTANT(NO_INFEASIBLE_RULES, 4);
CONSTANT(RULE_CAPACITY, 0);
CONSTANT(RULE_EXACT, 1);
CONSTANT(RULE_MIN_WEIGHT, 2);
CONSTANT(RULE_MIN_ITEMS, 3);
CONSTANT(RULE_MAX_ITEMS, 4);
CONSTANT(RULE_CUTOFF, 5);
CONSTANT(RULE_GROUP, 6);
CONSTANT(RULE_REQUIRED, 7);
CONSTANT(RULE_EXCLUDED, 8);
CONSTANT(RULE_CONSTRAINT, 9);
CONSTANT(RULE_NEED, 10);
CONSTANT(RULE_CONFLICT, 11);

CONSTANT(MIN, 1);
CONSTANT(MAX, 2);

CONSTANT(INFEASIBLE, 6);
CONSTANT(MINIMIZE, 1);
CONSTANT(EXACT, 2);
CONSTANT(ONE_PER_GROUP, 4);
CONSTANT(ALLOW_NEGATIVE, 8);
CONSTANT(NO_CAPACITY, 16);
CONSTANT(MIN_WEIGHT, 32);
CONSTANT(MAX_ITEMS, 64);
CONSTANT(CUTOFF, 128);

CONSTANT(OK, 0);
CONSTANT(ERROR_ARGUMENT, 1);
CONSTANT(ERROR_NEGATIVE, 2);
CONSTANT(ERROR_NOT_FINITE, 3);
CONSTANT(ERROR_OVERFLOW, 4);
CONSTANT(ERROR_UNBOUNDED, 5);
CONSTANT(ERROR_MEMORY, 6);
CONSTANT(ERROR_INTERNAL, 7);
CONSTANT(OPTIMAL, 0);
CONSTANT(GAP_LIMIT, 1);
CONSTANT(TIME_LIMIT, 2);
CONSTANT(MEMORY_LIMIT, 3);
CONSTANT(INTERRUPTED, 4);
CONSTANT(FAILED, 5);
CONSTANT(METHOD_AUTO, 0);
CONSTANT(METHOD_DENSE, 1);
CONSTANT(UNLIMITED, 0x7fffffffffffffff);

FUNCTION(solve, pannier_result *(const pannier_problem *, const pannier_options *));
FUNCTION(frontier, pannier_result *(const pannier_problem *, const pannier_options *));
FUNCTION(solve_batch, pannier_error(const pannier_problem *, size_t, const pannier_options *,
                                    pannier_result **));
FUNCTION(result_free, void(pannier_result *));
FUNCTION(cancel_request, void(pannier_cancel *));
FUNCTION(decimal_parse, pannier_error(const char *, size_t, pannier_decimal *));
CONSTANT(TOTAL_BYTES, 8192);
FUNCTION(decimal_total, pannier_error(const pannier_decimal *, const int64_t *, size_t, char *));
FUNCTION(status_name, const char *(pannier_status));
FUNCTION(available_memory, size_t(void));
FUNCTION(version, const char *(void));

int main(void) { return 0; }
