/* Reads the keys of "rules", and checks them against the items. */
#include "cli/read/json_rules.h"

#include "cli/text/failure.h"
#include "cli/text/numeral.h"

#include <string.h>

enum {
    MIN_WEIGHT,
    CUTOFF,
    MIN_ITEMS,
    MAX_ITEMS,
    BEST,
    GROUPS,
    REQUIRED,
    EXCLUDED,
    CAPACITIES,
    SWITCHES
};

/* Where the reader is within the array of capacities. */
enum { BETWEEN, AT_KEY, AT_WEIGHTS, AT_CAPACITY, AT_NAME, IN_WEIGHTS };

static const struct {
    const char *key, *kind;
    uint64_t flag;
} RULES[] = {
    [MIN_WEIGHT] = {"min_weight", "a number", PANNIER_MIN_WEIGHT},
    [CUTOFF] = {"cutoff", "a number", PANNIER_CUTOFF},
    [MIN_ITEMS] = {"min_items", "a whole number that is not negative"},
    [MAX_ITEMS] = {"max_items", "a whole number that is not negative", PANNIER_MAX_ITEMS},
    [BEST] = {"best", "a whole number from 1 on"},
    [GROUPS] = {"groups", "an array with a label or null for each item"},
    [REQUIRED] = {"required", "an array of positions, counted from 0"},
    [EXCLUDED] = {"excluded", "an array of positions, counted from 0"},
    [CAPACITIES] = {"capacities", "an array of objects, each with an array of \"weights\", a "
                                  "\"capacity\" and perhaps a \"name\""},
    [SWITCHES] = {"minimize", "true or false", PANNIER_MINIMIZE},
    {"exact", "true or false", PANNIER_EXACT},
    {"one_per_group", "true or false", PANNIER_ONE_PER_GROUP},
    {"allow_negative", "true or false", PANNIER_ALLOW_NEGATIVE},
};

static bool is_key(slice key, const char *name) {
    return key.length == strlen(name) && g_ascii_strncasecmp(key.at, name, key.length) == 0;
}

static bool take_key(rules_reader *r, slice key, unsigned line, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (r->rule = 0; r->rule < G_N_ELEMENTS(RULES); r->rule++) {
        const char *name = RULES[r->rule].key;
        g_string_append_printf(known, "%s%s", r->rule ? ", " : "", name);
        if (!is_key(key, name))
            continue;
        if (r->seen & 1U << r->rule)
            return fail_at(error, line, "\"%s\" is given twice", name);
        r->seen |= 1U << r->rule;
        return true;
    }
    return fail_at(error, line, "\"%.*s\" is not a rule; the rules are %s",
                   EXCERPT(key.at, key.length), known->str);
}

static bool take_whole(json_event event, slice text, int64_t *number) {
    return event == JSON_NUMBER && numeral_read_count(text.at, text.length, '.', number) &&
           *number >= 0;
}

static bool take_number(const rules_reader *r, json_event event, slice text,
                        pannier_decimal *number) {
    numeral n;
    if ((event != JSON_NUMBER && event != JSON_STRING) ||
        !numeral_read(text.at, text.length, (char)(event == JSON_NUMBER ? '.' : r->mark), &n))
        return false;
    *number = n.number;
    return !*n.currency && n.doubt != ',';
}

static bool take_capacity_key(rules_reader *r, json_event event, slice text) {
    static const char *const keys[] = {[AT_WEIGHTS] = "weights", "capacity", "name"};
    if (event == JSON_END) {
        r->part = BETWEEN;
        return (r->parts_seen | 1U << AT_NAME) == 7U << AT_WEIGHTS;
    }
    for (r->part = AT_WEIGHTS; r->part <= AT_NAME && !is_key(text, keys[r->part]);)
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
        r->listing = event != JSON_END;
        r->part = AT_KEY;
        r->parts_seen = 0;
        return event == JSON_END || (event == JSON_OBJECT && instance_add_capacity(in, NULL));
    }
    if (part == AT_KEY)
        return take_capacity_key(r, event, text);
    further_capacity *own = &in->more[in->more_count - 1];
    r->part = part == AT_WEIGHTS || (part == IN_WEIGHTS && event != JSON_END) ? IN_WEIGHTS : AT_KEY;
    if (part == AT_NAME)
        in->titles[ROLE_MORE + in->more_count - 1] =
            g_string_chunk_insert_len(in->strings, text.at, (gssize)text.length);
    if (part != IN_WEIGHTS)
        return part == AT_CAPACITY ? take_number(r, event, text, &own->capacity)
                                   : event == (part == AT_NAME ? JSON_STRING : JSON_ARRAY);
    if (event == JSON_END || !take_number(r, event, text, &weight))
        return event == JSON_END;
    column_add(&own->weights, weight);
    return true;
}

static bool take_member(rules_reader *r, json_event event, slice text) {
    instance *in = r->in;
    int64_t position = 0;
    if (event == JSON_END) {
        r->listing = false;
    } else if (r->rule == GROUPS) {
        if (event != JSON_NULL && event != JSON_NUMBER && event != JSON_STRING)
            return false;
        groups_add_item(in->groups, groups_find(in->groups, 0, text));
    } else {
        if (!take_whole(event, text, &position))
            return false;
        g_array_append_vals(r->rule == REQUIRED ? in->required : in->excluded,
                            &(size_t){(size_t)position}, 1);
    }
    return true;
}

static bool take_value(rules_reader *r, json_event event, slice text) {
    rule_set *rules = &r->in->rules;
    int64_t whole = 0;
    if (event == JSON_NULL || (event == JSON_FALSE && r->rule >= SWITCHES))
        return true;
    rules->flags |= RULES[r->rule].flag;
    if (r->rule >= SWITCHES)
        return event == JSON_TRUE;
    if (r->rule >= GROUPS) {
        if (r->rule == GROUPS && !r->in->groups)
            r->in->groups = groups_new(false);
        return r->listing = event == JSON_ARRAY;
    }
    if (r->rule <= CUTOFF)
        return take_number(r, event, text, r->rule == CUTOFF ? &rules->cutoff : &rules->min_weight);
    if (!take_whole(event, text, &whole))
        return false;
    if (r->rule == BEST)
        rules->best = (size_t)whole;
    else
        *(r->rule == MIN_ITEMS ? &rules->min_items : &rules->max_items) = whole;
    return r->rule != BEST || whole > 0;
}

bool json_rules_take(rules_reader *r, json_event event, slice text, unsigned line, GError **error) {
    bool capacities = r->listing && r->rule == CAPACITIES;
    if (capacities && r->paired)
        return fail_at(error, line, "its rules have \"capacities\", so give --weight at most once");
    if (capacities && r->part == BETWEEN && event == JSON_OBJECT &&
        r->in->more_count + 1 == PANNIER_MOST_CAPACITIES)
        return fail_at(error, line, "there are more capacities than the limit of %d",
                       PANNIER_MOST_CAPACITIES);
    if (event == JSON_KEY && !capacities)
        return take_key(r, text, line, error);
    r->ended = event == JSON_END && !r->listing;
    return r->ended ||
           (capacities   ? take_capacity
            : r->listing ? take_member
                         : take_value)(r, event, text) ||
           fail_at(error, line, "\"%s\" must be %s", RULES[r->rule].key, RULES[r->rule].kind);
}

bool json_rules_check(const instance *in, unsigned line, GError **error) {
    size_t n = instance_size(in);
    if (in->groups && in->groups->of_items->len != n)
        return fail_at(error, line, "\"groups\" has %u labels, but there are %zu items",
                       in->groups->of_items->len, n);
    for (size_t r = 0; r < in->more_count; r++)
        if (in->more[r].weights.length != n)
            return fail_at(error, line,
                           "one of the \"capacities\" has %zu weights, but there are %zu items",
                           in->more[r].weights.length, n);
    for (int rule = REQUIRED; rule <= EXCLUDED; rule++) {
        const GArray *positions = rule == REQUIRED ? in->required : in->excluded;
        for (unsigned i = 0; i < positions->len; i++)
            if (g_array_index(positions, size_t, i) >= n)
                return fail_at(
                    error, line,
                    "\"%s\" has the position %zu, but there are %zu items, counted from 0",
                    RULES[rule].key, g_array_index(positions, size_t, i), n);
    }
    return true;
}
