#include "support/clashes.h"

#include <string.h>

static void keep_limit(const rule_case *r, pannier_rule rule, rule_case *part) {
    pannier_rules *rules = &part->rules;
    int64_t floor =
        rule.kind == PANNIER_RULE_EXACT ? r->problem.capacity : r->rules.min_weight.whole;
    switch (rule.kind) {
    case PANNIER_RULE_CAPACITY:
        if (rule.index == 0) {
            rules->flags &= ~(uint64_t)PANNIER_NO_CAPACITY;
            break;
        }
        part->capacities[rules->capacity_count] = r->capacities[rule.index - 1];
        memcpy(part->more_weights[rules->capacity_count++], r->more_weights[rule.index - 1],
               sizeof *r->more_weights);
        break;
    case PANNIER_RULE_EXACT:
    case PANNIER_RULE_MIN_WEIGHT:
        rules->min_weight.whole =
            rules->flags & PANNIER_MIN_WEIGHT ? pn_max(floor, rules->min_weight.whole) : floor;
        rules->flags |= PANNIER_MIN_WEIGHT;
        break;
    case PANNIER_RULE_MIN_ITEMS:
        rules->min_items = r->rules.min_items;
        break;
    case PANNIER_RULE_MAX_ITEMS:
        rules->flags |= PANNIER_MAX_ITEMS;
        break;
    default:
        rules->flags |= PANNIER_CUTOFF;
    }
}

static void keep_rule(const rule_case *r, pannier_rule rule, rule_case *part) {
    pannier_rules *rules = &part->rules;
    switch (rule.kind) {
    case PANNIER_RULE_GROUP:
        for (size_t i = 0; i < r->c.n; i++)
            part->groups[i] = r->groups[i] == rule.index ? rule.index : part->groups[i];
        break;
    case PANNIER_RULE_REQUIRED:
        part->required[rules->required_count++] = r->required[rule.index];
        break;
    case PANNIER_RULE_EXCLUDED:
        part->excluded[rules->excluded_count++] = r->excluded[rule.index];
        break;
    case PANNIER_RULE_CONSTRAINT:
        part->exact[rules->constraint_count] = r->exact[rule.index];
        part->constraints[rules->constraint_count++] = r->constraints[rule.index];
        break;
    case PANNIER_RULE_NEED:
        part->needs[rules->need_count++] = r->needs[rule.index];
        break;
    case PANNIER_RULE_CONFLICT:
        part->conflicts[rules->conflict_count++] = r->conflicts[rule.index];
        break;
    default:
        keep_limit(r, rule, part);
    }
}

static bool is_feasible_without(const rule_case *r, const pannier_infeasible_rules *set,
                                size_t dropped) {
    static _Thread_local rule_case part;
    part = *r;
    part.rules =
        (pannier_rules){.flags = PANNIER_NO_CAPACITY |
                                 (r->rules.flags & (PANNIER_MINIMIZE | PANNIER_ONE_PER_GROUP)),
                        .cutoff = r->rules.cutoff,
                        .max_items = r->rules.max_items,
                        .groups = part.groups};
    memset(part.groups, -1, sizeof part.groups);
    for (size_t i = 0; i < set->count; i++)
        if (i != dropped)
            keep_rule(r, set->rules[i], &part);
    return best_selections(&part).count > 0;
}

const char *check_infeasible_rules(const rule_case *r, const pannier_infeasible_rules *set) {
    for (size_t i = 1; i < set->count; i++) {
        const pannier_rule *rule = &set->rules[i];
        if (rule[-1].kind != rule->kind ? rule[-1].kind > rule->kind
                                        : rule[-1].index >= rule->index)
            return "the infeasible rules are out of order";
    }
    if (is_feasible_without(r, set, SIZE_MAX))
        return "some selection obeys the infeasible rules";
    for (size_t i = 0; i < set->count && set->minimal; i++)
        if (!is_feasible_without(r, set, i))
            return "one of the infeasible rules is needless";
    return NULL;
}
