/* Reads the keys of "rules" as the table of rules describes them, and checks them against the
 * items. */
#include "cli/read/json_rules.h"

#include "cli/read/json_numbers.h"
#include "cli/text/failure.h"

#include <assert.h>
#include <string.h>

/* `seen` has a bit for each rule. */
static_assert(RULES <= 32, "too many rules");

/* Where the reader is within the array of capacities. */
enum { BETWEEN, AT_KEY, AT_WEIGHTS, AT_CAPACITY, AT_NAME, IN_WEIGHTS };

/* Completes the sentence "the rule must be ...". */
static const char *expectation(const rule_info *rule) {
    static const char *const of_kind[] = {
        [KIND_SWITCH] = "true or false",
        [KIND_WEIGHT] = "a number",
        [KIND_VALUE] = "a number",
        [KIND_COUNT] = "a whole number that is not negative",
        [KIND_LABELS] = "an array with a label or null for each item",
        [KIND_POSITIONS] = "an array of positions, counted from 0",
        [KIND_PAIRS] = "an array of pairs of positions, such as [[3, 0]]",
        [KIND_CONSTRAINTS] = "an array of objects, such as [{\"items\": [0, 3], \"max\": 1}]",
        [KIND_CAPACITIES] = ("an array of objects, each with an array of \"weights\", a "
                             "\"capacity\" and perhaps a \"name\"")};
    return rule->least == 1 ? "a whole number from 1 on" : of_kind[rule->kind];
}

static bool take_key(rules_reader *r, slice key, unsigned line, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (r->rule = 0; r->rule < RULES; r->rule++) {
        const char *name = RULE_TABLE[r->rule].key;
        g_string_append_printf(known, "%s%s", r->rule ? ", " : "", name);
        if (!slice_is(key, name))
            continue;
        if (r->seen & 1U << r->rule)
            return fail_at(error, line, "\"%s\" is given twice", name);
        r->seen |= 1U << r->rule;
        return true;
    }
    return fail_at(error, line, "\"%.*s\" is not a rule; the rules are %s",
                   EXCERPT(key.at, key.length), known->str);
}

static bool take_capacity_key(rules_reader *r, json_event event, slice text) {
    static const char *const keys[] = {[AT_WEIGHTS] = "weights", "capacity", "name"};
    if (event == JSON_END) {
        r->part = BETWEEN;
        return (r->parts_seen | 1U << AT_NAME) == 7U << AT_WEIGHTS;
    }
    for (r->part = AT_WEIGHTS; r->part <= AT_NAME && !slice_is(text, keys[r->part]);)
        r->part++;
    bool fresh = r->part <= AT_NAME && !(r->parts_seen & 1U << r->part);
    r->parts_seen |= 1U << r->part;
    return fresh;
}

static bool take_capacity(rules_reader *r, json_event event, slice text) {
    instance *in = r->in;
    int part = r->part;
    pannier_decimal weight;
    if (part == BETWEEN) {
        r->in_array = event != JSON_END;
        r->part = AT_KEY;
        r->parts_seen = 0;
        return event == JSON_END || (event == JSON_OBJECT && instance_add_capacity(in, NULL));
    }
    if (part == AT_KEY)
        return take_capacity_key(r, event, text);
    further_capacity *own = &in->more[in->more_count - 1];
    r->part = part == AT_WEIGHTS || (part == IN_WEIGHTS && event != JSON_END) ? IN_WEIGHTS : AT_KEY;
    own->named |= part == AT_NAME;
    if (part == AT_NAME)
        in->titles[ROLE_MORE + in->more_count - 1] =
            g_string_chunk_insert_len(in->strings, text.at, (gssize)text.length);
    if (part != IN_WEIGHTS)
        return part == AT_CAPACITY ? json_read_number(event, text, r->mark, &own->capacity)
                                   : event == (part == AT_NAME ? JSON_STRING : JSON_ARRAY);
    if (event == JSON_END || !json_read_number(event, text, r->mark, &weight))
        return event == JSON_END;
    column_add(&own->weights, weight);
    return true;
}

static bool take_member(rules_reader *r, json_event event, slice text) {
    instance *in = r->in;
    int64_t position = 0;
    if (event == JSON_END) {
        r->in_array = false;
    } else if (r->rule == RULE_GROUPS) {
        if (event != JSON_NULL && event != JSON_NUMBER && event != JSON_STRING)
            return false;
        groups_add_item(in->groups, groups_find(in->groups, 0, text));
    } else {
        if (!json_read_whole(event, text, &position))
            return false;
        GArray *positions = r->rule == RULE_REQUIRED ? in->required : in->excluded;
        index_range *listed = &in->listed[r->rule];
        listed->first = positions->len - listed->count++;
        g_array_append_vals(positions, &(size_t){(size_t)position}, 1);
    }
    return true;
}

static bool take_value(rules_reader *r, json_event event, slice text) {
    const rule_info *rule = &RULE_TABLE[r->rule];
    rule_set *rules = &r->in->rules;
    pannier_decimal amount;
    int64_t count = 0;
    if (event == JSON_NULL)
        return true;
    switch (rule->kind) {
    case KIND_SWITCH:
        rules->flags |= event == JSON_TRUE ? rule->flag : 0;
        return event == JSON_TRUE || event == JSON_FALSE;
    case KIND_WEIGHT:
    case KIND_VALUE:
        if (!json_read_number(event, text, r->mark, &amount))
            return false;
        rule_set_amount(rules, r->rule, amount);
        return true;
    case KIND_COUNT:
        if (!json_read_whole(event, text, &count) || count < rule->least)
            return false;
        rule_set_count(rules, r->rule, count);
        return true;
    case KIND_PAIRS:
    case KIND_CONSTRAINTS:
        r->linear = (linear_reader){.in = r->in, .mark = r->mark, .rule = r->rule};
        return r->in_linear = event == JSON_ARRAY;
    default:
        if (rule->kind == KIND_LABELS && !r->in->groups)
            r->in->groups = groups_new(false);
        return r->in_array = event == JSON_ARRAY;
    }
}

bool json_rules_take(rules_reader *r, json_event event, slice text, unsigned line, GError **error) {
    assert(!r->ended);
    if (r->in_linear) {
        bool ok = json_linear_take(&r->linear, event, text, line, error);
        r->in_linear = !r->linear.ended;
        return ok;
    }
    bool capacities = r->in_array && r->rule == RULE_CAPACITIES;
    if (capacities && r->paired)
        return fail_at(error, line, "its rules have \"capacities\", so give --weight at most once");
    if (capacities && r->part == BETWEEN && event == JSON_OBJECT &&
        r->in->more_count + 1 == PANNIER_MOST_CAPACITIES)
        return fail_at(error, line, "there are more capacities than the limit of %d",
                       PANNIER_MOST_CAPACITIES);
    if (event == JSON_KEY && !capacities)
        return take_key(r, text, line, error);
    r->ended = event == JSON_END && !r->in_array;
    return r->ended ||
           (capacities    ? take_capacity
            : r->in_array ? take_member
                          : take_value)(r, event, text) ||
           fail_at(error, line, "\"%s\" must be %s", RULE_TABLE[r->rule].key,
                   expectation(&RULE_TABLE[r->rule]));
}

bool json_rules_check(const instance *in, unsigned line, GError **error) {
    size_t n = instance_size(in);
    if (in->groups && in->groups->of_items->len != n)
        return fail_at(error, line, "\"groups\" has %u labels, but there are %zu items",
                       in->groups->of_items->len, n);
    for (size_t r = 0; r < in->more_count; r++)
        if (column_length(&in->more[r].weights) != n)
            return fail_at(error, line,
                           "one of the \"capacities\" has %zu weights, but there are %zu items",
                           column_length(&in->more[r].weights), n);
    for (int rule = RULE_REQUIRED; rule <= RULE_EXCLUDED; rule++) {
        const GArray *positions = rule == RULE_REQUIRED ? in->required : in->excluded;
        for (unsigned i = 0; i < positions->len; i++)
            if (g_array_index(positions, size_t, i) >= n)
                return fail_at(
                    error, line,
                    "\"%s\" has the position %zu, but there are %zu items, counted from 0",
                    RULE_TABLE[rule].key, g_array_index(positions, size_t, i), n);
    }
    return json_linear_check(in, line, error);
}
