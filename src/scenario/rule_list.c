/* Lists a problem's rules and their items, and names them. */
#include "scenario/rule_list.h"

#include "runtime/workspace.h"

#define SORT_NAME(verb) verb##_members
#define SORT_TYPE pn_group_member
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->label != (b)->label ? (a)->label < (b)->label : (a)->item < (b)->item)
#include "runtime/sort_template.h"

enum { MOST_DIGITS = 19 };

static bool list_members(pn_rule_list *list) {
    const int64_t *labels = list->scenarios->rules.groups;
    size_t n = labels ? list->scenarios->problem.n : 0;
    pn_run *run = &list->scenarios->run;
    for (size_t j = 0; j < n; j++)
        list->member_count += labels[j] >= 0;
    if (list->member_count == 0)
        return true;
    if (!PN_NEW(run, list->members, list->member_count))
        return false;
    bool ascending = true;
    for (uint32_t j = 0, k = 0; j < n; j++) {
        if (labels[j] < 0)
            continue;
        ascending &= k == 0 || list->members[k - 1].label <= labels[j];
        list->members[k++] = (pn_group_member){.label = labels[j], .item = j};
    }
    return ascending || sort_members(run, list->members, list->member_count);
}

/* Adds the rules of one kind with indexes in [from, to). While there is no array, it counts them.
 */
static void add_rules(pn_rule_list *list, pannier_rule_kind kind, size_t from, size_t to) {
    for (size_t i = from; i < to && list->rules; i++)
        list->rules[list->count + i - from] = (pn_listed_rule){.kind = kind, .index = (uint32_t)i};
    list->count += to - from;
}

static void add_all_rules(pn_rule_list *list) {
    const pannier_rules *rules = &list->scenarios->rules;
    list->count = 0;
    add_rules(list, PANNIER_RULE_CAPACITY, !!(rules->flags & PANNIER_NO_CAPACITY),
              rules->capacity_count + 1);
    add_rules(list, PANNIER_RULE_EXACT, 0, !!(rules->flags & PANNIER_EXACT));
    add_rules(list, PANNIER_RULE_MIN_WEIGHT, 0, !!(rules->flags & PANNIER_MIN_WEIGHT));
    add_rules(list, PANNIER_RULE_MIN_ITEMS, 0, rules->min_items > 0);
    add_rules(list, PANNIER_RULE_MAX_ITEMS, 0, !!(rules->flags & PANNIER_MAX_ITEMS));
    add_rules(list, PANNIER_RULE_CUTOFF, 0, !!(rules->flags & PANNIER_CUTOFF));
    for (size_t k = 0; k < list->member_count; k++)
        if (k == 0 || list->members[k].label != list->members[k - 1].label)
            add_rules(list, PANNIER_RULE_GROUP, k, k + 1);
    add_rules(list, PANNIER_RULE_REQUIRED, 0, rules->required_count);
    add_rules(list, PANNIER_RULE_EXCLUDED, 0, rules->excluded_count);
    add_rules(list, PANNIER_RULE_CONSTRAINT, 0, rules->constraint_count);
    add_rules(list, PANNIER_RULE_NEED, 0, rules->need_count);
    add_rules(list, PANNIER_RULE_CONFLICT, 0, rules->conflict_count);
}

bool pn_list_rules(pn_scenarios *scenarios, pn_rule_list *list) {
    *list = (pn_rule_list){.scenarios = scenarios};
    if (!list_members(list))
        return false;
    add_all_rules(list);
    if (list->count > UINT32_MAX || !PN_NEW(&scenarios->run, list->rules, list->count))
        return false;
    add_all_rules(list);
    return true;
}

void pn_rule_list_end(pn_rule_list *list) {
    PN_DELETE(&list->scenarios->run, list->rules, list->count);
    PN_DELETE(&list->scenarios->run, list->members, list->member_count);
}

size_t pn_length_of(const pn_rule_list *list, pn_listed_rule rule) {
    size_t end = rule.index;
    switch (rule.kind) {
    case PANNIER_RULE_GROUP:
        while (end < list->member_count &&
               list->members[end].label == list->members[rule.index].label)
            end++;
        return end - rule.index;
    case PANNIER_RULE_CONSTRAINT:
        return list->scenarios->rules.constraints[rule.index].count;
    case PANNIER_RULE_NEED:
    case PANNIER_RULE_CONFLICT:
        return 2;
    default:
        return !pn_is_dense(rule);
    }
}

size_t pn_item_of(const pn_rule_list *list, pn_listed_rule rule, size_t place) {
    const pannier_rules *rules = &list->scenarios->rules;
    switch (rule.kind) {
    case PANNIER_RULE_GROUP:
        return list->members[rule.index + place].item;
    case PANNIER_RULE_REQUIRED:
        return rules->required[rule.index];
    case PANNIER_RULE_EXCLUDED:
        return rules->excluded[rule.index];
    case PANNIER_RULE_CONSTRAINT:
        return rules->constraints[rule.index].items[place];
    default: {
        pannier_pair pair =
            (rule.kind == PANNIER_RULE_NEED ? rules->needs : rules->conflicts)[rule.index];
        return place == 0 ? pair.first : pair.second;
    }
    }
}

/* A name in parts: "needs[", 3 and "]". There is no number if `end` is NULL. */
typedef struct rule_name {
    const char *start;
    int64_t number;
    const char *end;
} rule_name;

static int64_t public_index(const pn_rule_list *list, pn_listed_rule rule) {
    return rule.kind == PANNIER_RULE_GROUP ? list->members[rule.index].label : rule.index;
}

static rule_name name_of(const pn_rule_list *list, pn_listed_rule rule) {
    static const char *const starts[] = {
        [PANNIER_RULE_CAPACITY] = "capacity",     [PANNIER_RULE_EXACT] = "exact",
        [PANNIER_RULE_MIN_WEIGHT] = "min_weight", [PANNIER_RULE_MIN_ITEMS] = "min_items",
        [PANNIER_RULE_MAX_ITEMS] = "max_items",   [PANNIER_RULE_CUTOFF] = "cutoff",
        [PANNIER_RULE_GROUP] = "group ",          [PANNIER_RULE_REQUIRED] = "required[",
        [PANNIER_RULE_EXCLUDED] = "excluded[",    [PANNIER_RULE_CONSTRAINT] = "constraints[",
        [PANNIER_RULE_NEED] = "needs[",           [PANNIER_RULE_CONFLICT] = "conflicts["};
    const char *own = rule.kind == PANNIER_RULE_CONSTRAINT
                          ? list->scenarios->rules.constraints[rule.index].name
                          : NULL;
    if (own && *own)
        return (rule_name){.start = own};
    if (rule.kind == PANNIER_RULE_CAPACITY && rule.index > 0)
        return (rule_name){.start = "capacities[", .number = rule.index - 1, .end = "]"};
    return (rule_name){.start = starts[rule.kind],
                       .number = public_index(list, rule),
                       .end = pn_is_dense(rule)                 ? NULL
                              : rule.kind == PANNIER_RULE_GROUP ? ""
                                                                : "]"};
}

/* Returns its bytes, and writes them if there is somewhere to. A set that is cut short may have
 * millions of names, for which snprintf would take too long. */
static size_t write_name(rule_name name, char *text) {
    size_t start = strlen(name.start);
    size_t digits = name.end != NULL;
    while (name.end && digits < MOST_DIGITS && name.number >= pn_power(10, (int64_t)digits))
        digits++;
    const char *end = name.end ? name.end : "";
    size_t end_bytes = strlen(end) + 1;
    if (text) {
        memcpy(text, name.start, start);
        for (size_t i = digits; i > 0; i--, name.number /= 10)
            text[start + i - 1] = (char)('0' + name.number % 10);
        memcpy(text + start + digits, end, end_bytes);
    }
    return start + digits + end_bytes;
}

pannier_infeasible_rules *pn_name_rules(const pn_rule_list *list, const bool *marked) {
    size_t count = 0;
    size_t bytes = 0;
    for (size_t i = 0; i < list->count; i++) {
        count += marked[i];
        bytes += marked[i] ? write_name(name_of(list, list->rules[i]), NULL) : 0;
    }
    pannier_infeasible_rules *named =
        pn_alloc_result(sizeof *named + count * sizeof *named->rules + bytes);
    if (!named)
        return NULL;
    pannier_rule *rules = (pannier_rule *)(named + 1);
    char *text = (char *)(rules + count);
    *named = (pannier_infeasible_rules){.count = count, .rules = rules};
    for (size_t i = 0; i < list->count; i++) {
        pn_listed_rule rule = list->rules[i];
        if (!marked[i])
            continue;
        *rules++ =
            (pannier_rule){.kind = rule.kind, .index = public_index(list, rule), .name = text};
        text += write_name(name_of(list, rule), text);
    }
    return named;
}
