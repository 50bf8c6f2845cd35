/* The table of rules, and access to a rule's number through it. */
#include "cli/instance/rules.h"

#include <assert.h>

const rule_info RULE_TABLE[RULES] = {
    [RULE_MINIMIZE] = {.key = "minimize",
                       .option = "minimize",
                       .help = "the least total value is best",
                       .kind = KIND_SWITCH,
                       .flag = PANNIER_MINIMIZE},
    [RULE_MIN_WEIGHT] = {.key = "min_weight",
                         .option = "min-weight",
                         .argument = "W",
                         .help = "the least total weight; needs no capacity",
                         .kind = KIND_WEIGHT,
                         .flag = PANNIER_MIN_WEIGHT,
                         .offset = offsetof(rule_set, min_weight),
                         .frontier = FRONTIER_POINTS},
    [RULE_EXACT] = {.key = "exact",
                    .option = "exact",
                    .help = "the weight equals the capacity; with no values, in fewest items",
                    .kind = KIND_SWITCH,
                    .flag = PANNIER_EXACT,
                    .frontier = FRONTIER_POINTS},
    [RULE_MIN_ITEMS] = {.key = "min_items",
                        .option = "min-items",
                        .argument = "K",
                        .help = "take at least K; copies count",
                        .kind = KIND_COUNT,
                        .offset = offsetof(rule_set, min_items),
                        .frontier = FRONTIER_POINTS},
    [RULE_MAX_ITEMS] = {.key = "max_items",
                        .option = "max-items",
                        .argument = "K",
                        .help = "take at most K",
                        .kind = KIND_COUNT,
                        .flag = PANNIER_MAX_ITEMS,
                        .offset = offsetof(rule_set, max_items),
                        .frontier = FRONTIER_POINTS},
    [RULE_GROUPS] = {.key = "groups",
                     .option = "group",
                     .argument = "COLUMN",
                     .help = "take at most one item of each group",
                     .kind = KIND_LABELS},
    [RULE_ONE_PER_GROUP] = {.key = "one_per_group",
                            .option = "one-per-group",
                            .help = "take exactly one",
                            .kind = KIND_SWITCH,
                            .flag = PANNIER_ONE_PER_GROUP},
    [RULE_REQUIRED] = {.key = "required",
                       .option = "require",
                       .argument = "COLUMN[=VALUE]",
                       .help = "take the rows with that cell, or marked yes, y, true, 1 or x",
                       .kind = KIND_POSITIONS},
    [RULE_EXCLUDED] = {.key = "excluded",
                       .option = "exclude",
                       .argument = "COLUMN[=VALUE]",
                       .help = "leave out such rows",
                       .kind = KIND_POSITIONS},
    [RULE_NEEDS] = {.key = "needs",
                    .option = "needs",
                    .argument = "COLUMN",
                    .help = "take an item only with those that its cell names",
                    .kind = KIND_PAIRS},
    [RULE_CONFLICTS] = {.key = "conflicts",
                        .option = "conflicts",
                        .argument = "COLUMN",
                        .help = "never take it with those that its cell names",
                        .kind = KIND_PAIRS},
    [RULE_CONSTRAINTS] = {.key = "constraints",
                          .option = "rule",
                          .argument = "TEXT",
                          .help = "limit a count, a sum or an average; see below",
                          .kind = KIND_CONSTRAINTS},
    [RULE_ALLOW_NEGATIVE] = {.key = "allow_negative",
                             .option = "allow-negative",
                             .help = "weights and their limits may be negative",
                             .kind = KIND_SWITCH,
                             .flag = PANNIER_ALLOW_NEGATIVE,
                             .frontier = FRONTIER_POINTS},
    [RULE_BEST] = {.key = "best",
                   .option = "best",
                   .argument = "K",
                   .help = "find the K best selections",
                   .kind = KIND_COUNT,
                   .offset = offsetof(rule_set, best),
                   .least = 1,
                   .frontier = FRONTIER_NEVER},
    [RULE_DIFFER_BY] = {.key = "differ_by",
                        .option = "differ-by",
                        .argument = "D",
                        .help = "each differs from the earlier ones in D items; a swap is two",
                        .kind = KIND_COUNT,
                        .offset = offsetof(rule_set, differ_by),
                        .frontier = FRONTIER_NEVER},
    [RULE_CUTOFF] = {.key = "cutoff",
                     .option = "cutoff",
                     .argument = "V",
                     .help = "only selections that are better than V count",
                     .kind = KIND_VALUE,
                     .flag = PANNIER_CUTOFF,
                     .offset = offsetof(rule_set, cutoff),
                     .frontier = FRONTIER_POINTS},
    /* On the command line, --weight and --capacity are repeated instead. */
    [RULE_CAPACITIES] = {.key = "capacities", .kind = KIND_CAPACITIES},
};

void rule_set_amount(rule_set *rules, rule_id id, pannier_decimal amount) {
    assert(rule_takes_amount(id));
    *(pannier_decimal *)((char *)rules + RULE_TABLE[id].offset) = amount;
    rules->flags |= RULE_TABLE[id].flag;
}

void rule_set_count(rule_set *rules, rule_id id, int64_t count) {
    assert(RULE_TABLE[id].kind == KIND_COUNT && count >= RULE_TABLE[id].least);
    *(int64_t *)((char *)rules + RULE_TABLE[id].offset) = count;
    rules->flags |= RULE_TABLE[id].flag;
}

int64_t rule_count(const rule_set *rules, rule_id id) {
    assert(RULE_TABLE[id].kind == KIND_COUNT);
    return *(const int64_t *)((const char *)rules + RULE_TABLE[id].offset);
}

const char *rule_beyond(const rule_set *rules, frontier_use use) {
    for (rule_id id = 0; id < RULES; id++) {
        const rule_info *rule = &RULE_TABLE[id];
        bool in_force =
            rules->flags & rule->flag || (rule->kind == KIND_COUNT && rule_count(rules, id) > 0);
        if (rule->frontier > use && in_force)
            return rule->option;
    }
    return NULL;
}
