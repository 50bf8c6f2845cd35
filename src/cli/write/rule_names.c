/* A rule from a sheet or an option is named by its text, its items or its column. One from JSON is
 * named by its key and its index there, unless it has a name of its own. */
#include "cli/write/rule_names.h"

/* The row of RULE_TABLE for each of the library's kinds. */
static const rule_id RULE_OF_KIND[] = {[PANNIER_RULE_CAPACITY] = RULE_CAPACITIES,
                                       [PANNIER_RULE_EXACT] = RULE_EXACT,
                                       [PANNIER_RULE_MIN_WEIGHT] = RULE_MIN_WEIGHT,
                                       [PANNIER_RULE_MIN_ITEMS] = RULE_MIN_ITEMS,
                                       [PANNIER_RULE_MAX_ITEMS] = RULE_MAX_ITEMS,
                                       [PANNIER_RULE_CUTOFF] = RULE_CUTOFF,
                                       [PANNIER_RULE_GROUP] = RULE_GROUPS,
                                       [PANNIER_RULE_REQUIRED] = RULE_REQUIRED,
                                       [PANNIER_RULE_EXCLUDED] = RULE_EXCLUDED,
                                       [PANNIER_RULE_CONSTRAINT] = RULE_CONSTRAINTS,
                                       [PANNIER_RULE_NEED] = RULE_NEEDS,
                                       [PANNIER_RULE_CONFLICT] = RULE_CONFLICTS};

/* Whether it is one number, such as a capacity or min_items, and not one of a list. */
static bool is_limit(pannier_rule rule) { return rule.kind < PANNIER_RULE_GROUP; }

static char *limit_in_words(const char *title, const char *relation, pannier_decimal limit) {
    char text[NUMERAL_BYTES];
    return g_strdup_printf("%s %s %s", title, relation,
                           numeral_write(text, limit.digits, limit.exponent));
}

static char *group_in_words(const instance *in, int64_t group) {
    const char *label = groups_label(in->groups, group);
    size_t column = groups_column(in->groups, group);
    return column < in->columns->len
               ? g_strdup_printf(GROUP_NAME_FORMAT, instance_column(in, column)->title, label)
               : g_strdup_printf("group '%s'", label);
}

static char *item_in_words(const answer *a, const GArray *items, size_t k, const char *what) {
    item_label room;
    return g_strdup_printf("%s is %s", answer_item_noun(a, g_array_index(items, size_t, k), &room),
                           what);
}

static char *pair_in_words(const answer *a, const GArray *pairs, size_t k, const char *verb) {
    item_label rooms[2];
    pannier_pair pair = g_array_index(pairs, pannier_pair, k);
    return g_strdup_printf("%s %s %s", answer_item_noun(a, pair.first, &rooms[0]), verb,
                           answer_item_noun(a, pair.second, &rooms[1]));
}

/* Returns NULL for a constraint with no name. */
static char *words_of(const answer *a, pannier_rule rule) {
    const instance *in = a->in;
    const rule_set *rules = &in->rules;
    size_t k = (size_t)rule.index;
    if (linear_whole_rule(&in->linear, rule))
        return g_strdup(linear_whole_rule(&in->linear, rule));
    switch (rule.kind) {
    case PANNIER_RULE_CAPACITY:
        return limit_in_words(instance_weight_title(in, k), "<=", instance_capacity(in, k));
    case PANNIER_RULE_EXACT: /* the other half is the capacity */
        return limit_in_words(in->titles[ROLE_WEIGHT], ">=", in->capacity);
    case PANNIER_RULE_MIN_WEIGHT:
        return limit_in_words(in->titles[ROLE_WEIGHT], ">=", rules->min_weight);
    case PANNIER_RULE_MIN_ITEMS:
        return limit_in_words("count", ">=", (pannier_decimal){.digits = rules->min_items});
    case PANNIER_RULE_MAX_ITEMS:
        return limit_in_words("count", "<=", (pannier_decimal){.digits = rules->max_items});
    case PANNIER_RULE_CUTOFF:
        return limit_in_words(in->titles[ROLE_VALUE], rules->flags & PANNIER_MINIMIZE ? "<" : ">",
                              rules->cutoff);
    case PANNIER_RULE_GROUP:
        return group_in_words(in, rule.index);
    case PANNIER_RULE_REQUIRED:
        return item_in_words(a, in->required, k, "required");
    case PANNIER_RULE_EXCLUDED:
        return item_in_words(a, in->excluded, k, "excluded");
    case PANNIER_RULE_NEED:
        return pair_in_words(a, in->linear.needs, k, "needs");
    case PANNIER_RULE_CONFLICT:
        return pair_in_words(a, in->linear.conflicts, k, "conflicts with");
    default:
        return NULL;
    }
}

/* Returns the rule's place in JSON, or NULL if it has none or has a name of its own. */
static char *key_of(const answer *a, pannier_rule rule) {
    const instance *in = a->in;
    rule_id id = RULE_OF_KIND[rule.kind];
    size_t k = (size_t)rule.index;
    if (in->sheet.present || id == RULE_GROUPS || linear_whole_rule(&in->linear, rule))
        return NULL;
    if (id == RULE_CAPACITIES)
        return k == 0                  ? g_strdup("capacity")
               : in->more[k - 1].named ? g_strdup(instance_weight_title(in, k))
                                       : g_strdup_printf("capacities[%zu]", k - 1);
    if (is_limit(rule))
        return g_strdup(RULE_TABLE[id].key);
    index_range listed = in->listed[id];
    return k >= listed.first && k - listed.first < listed.count
               ? g_strdup_printf("%s[%zu]", RULE_TABLE[id].key, k - listed.first)
               : NULL;
}

char *rule_in_words(const answer *a, pannier_rule rule) {
    char *words = words_of(a, rule);
    return words ? words : key_of(a, rule);
}

char *rule_table_name(const answer *a, pannier_rule rule) {
    g_autofree char *key = key_of(a, rule);
    g_autofree char *words = words_of(a, rule);
    const char *option = RULE_TABLE[RULE_OF_KIND[rule.kind]].option;
    if (!key && is_limit(rule))
        key = option ? g_strconcat("--", option, NULL) : g_strdup("capacity");
    return key && words ? g_strconcat(key, ": ", words, NULL) : g_strdup(key ? key : words);
}

char *rule_json_name(const answer *a, pannier_rule rule) {
    char *key = key_of(a, rule);
    if (key)
        return key;
    if (rule.kind == PANNIER_RULE_CAPACITY) /* only their columns tell several apart */
        return a->in->more_count == 0 ? g_strdup("capacity") : rule_table_name(a, rule);
    return is_limit(rule) ? g_strdup(RULE_TABLE[RULE_OF_KIND[rule.kind]].key)
                          : rule_table_name(a, rule);
}
