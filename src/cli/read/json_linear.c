/* Adds each constraint or pair to the instance as soon as it ends, so that the limits on their
 * number are met while reading. An error names the member, as in "constraints[3]". */
#include "cli/read/json_linear.h"

#include "cli/read/json_numbers.h"
#include "cli/text/failure.h"

enum { KEY_ITEMS, KEY_COEFFICIENTS, KEY_MIN, KEY_MAX, KEY_NAME, KEYS };

static const struct {
    const char *name, *expectation;
} CONSTRAINT_KEYS[KEYS] = {
    [KEY_ITEMS] = {.name = "items", .expectation = "an array of positions, counted from 0"},
    [KEY_COEFFICIENTS] = {.name = "coefficients", .expectation = "an array of numbers"},
    [KEY_MIN] = {.name = "min", .expectation = "a number"},
    [KEY_MAX] = {.name = "max", .expectation = "a number"},
    [KEY_NAME] = {.name = "name", .expectation = "text"}};

static GArray *members_of(const instance *in, rule_id rule) {
    return rule == RULE_CONSTRAINTS ? in->linear.constraints
           : rule == RULE_NEEDS     ? in->linear.needs
                                    : in->linear.conflicts;
}

/* Puts the current member's name before an error that is set. */
static bool name_member(const linear_reader *r, GError **error) {
    g_prefix_error(error, "%s[%u]: ", RULE_TABLE[r->rule].key, members_of(r->in, r->rule)->len);
    return false;
}

#define refuse(r, line, error, ...) (set_failure(error, line, __VA_ARGS__), name_member(r, error))

static bool take_pair(linear_reader *r, json_event event, slice text, unsigned line,
                      GError **error) {
    int64_t position = 0;
    if (r->depth == 0 && event == JSON_ARRAY) {
        r->depth = 1;
        r->paired = 0;
        return linear_check_room(&r->in->linear, 1, 2, line, error);
    }
    if (r->depth == 1 && r->paired < 2 && json_read_whole(event, text, &position)) {
        r->pair[r->paired++] = (size_t)position;
        return true;
    }
    if (event != JSON_END || r->paired < 2)
        return refuse(r, line, error, "it must be two positions, counted from 0, such as [3, 0]");
    linear_add_pair(&r->in->linear, members_of(r->in, r->rule), r->pair[0], r->pair[1]);
    r->depth = 0;
    return true;
}

static bool take_key(linear_reader *r, slice key, unsigned line, GError **error) {
    for (r->key = 0; r->key < KEYS && !slice_is(key, CONSTRAINT_KEYS[r->key].name);)
        r->key++;
    if (r->key == KEYS)
        return refuse(r, line, error,
                      "\"%.*s\" is not known; the keys are items, coefficients, min, max and name",
                      EXCERPT(key.at, key.length));
    if (r->seen & 1U << r->key)
        return refuse(r, line, error, "\"%s\" is given twice", CONSTRAINT_KEYS[r->key].name);
    r->seen |= 1U << r->key;
    return true;
}

/* Takes a key's value. A null stands for a key that is left out. */
static bool take_value(linear_reader *r, json_event event, slice text) {
    constraint_draft *draft = &r->draft;
    if (event == JSON_NULL) {
        r->seen &= ~(1U << r->key);
        return true;
    }
    switch (r->key) {
    case KEY_MIN:
        draft->flags |= PANNIER_MIN;
        return json_read_number(event, text, r->mark, &draft->min);
    case KEY_MAX:
        draft->flags |= PANNIER_MAX;
        return json_read_number(event, text, r->mark, &draft->max);
    case KEY_NAME:
        draft->name = text.length > 0
                          ? g_string_chunk_insert_len(r->in->strings, text.at, (gssize)text.length)
                          : NULL;
        return event == JSON_STRING || event == JSON_NUMBER;
    default:
        r->depth = 2;
        return event == JSON_ARRAY;
    }
}

static bool take_entry(linear_reader *r, json_event event, slice text) {
    int64_t position = 0;
    pannier_decimal coefficient;
    if (event == JSON_END)
        r->depth = 1;
    else if (r->key == KEY_ITEMS && json_read_whole(event, text, &position))
        draft_add_item(&r->draft, (size_t)position);
    else if (r->key == KEY_COEFFICIENTS && json_read_number(event, text, r->mark, &coefficient))
        column_add(&r->draft.coefficients, coefficient);
    else
        return false;
    return true;
}

static bool end_constraint(linear_reader *r, unsigned line, GError **error) {
    constraint_draft *draft = &r->draft;
    size_t coefficients = column_length(&draft->coefficients);
    if (!(r->seen & 1U << KEY_ITEMS))
        return refuse(r, line, error, "\"items\" is missing");
    if (!draft->flags)
        return refuse(r, line, error, "it needs a \"min\" or a \"max\"");
    if (r->seen & 1U << KEY_COEFFICIENTS && coefficients != draft->count)
        return refuse(r, line, error, "it has %zu item%s, but %zu coefficient%s", draft->count,
                      draft->count == 1 ? "" : "s", coefficients, coefficients == 1 ? "" : "s");
    linear_add_constraint(&r->in->linear, draft, false);
    r->depth = 0;
    return true;
}

static bool take_constraint(linear_reader *r, json_event event, slice text, unsigned line,
                            GError **error) {
    if (r->depth == 0 && event != JSON_OBJECT)
        return refuse(r, line, error,
                      "it must be an object, such as {\"items\": [0, 3], \"max\": 1}");
    if (r->depth == 0) {
        r->depth = 1;
        r->seen = 0;
    } else if (event == JSON_KEY) {
        return take_key(r, text, line, error);
    } else if (event == JSON_END && r->depth == 1) {
        return end_constraint(r, line, error);
    } else if (!(r->depth == 1 ? take_value : take_entry)(r, event, text)) {
        return refuse(r, line, error, "\"%s\" must be %s", CONSTRAINT_KEYS[r->key].name,
                      CONSTRAINT_KEYS[r->key].expectation);
    }
    size_t entries = MAX(r->draft.count, column_length(&r->draft.coefficients));
    return linear_check_room(&r->in->linear, 1, entries, line, error);
}

bool json_linear_take(linear_reader *r, json_event event, slice text, unsigned line,
                      GError **error) {
    r->ended = r->depth == 0 && event == JSON_END;
    if (r->ended)
        r->in->listed[r->rule].count = members_of(r->in, r->rule)->len;
    return r->ended ||
           (r->rule == RULE_CONSTRAINTS ? take_constraint : take_pair)(r, event, text, line, error);
}

static bool check_position(const instance *in, rule_id rule, unsigned member, size_t position,
                           unsigned line, GError **error) {
    return position < instance_size(in) ||
           fail_at(error, line,
                   "%s[%u] has the position %zu, but there are %zu items, counted from 0",
                   RULE_TABLE[rule].key, member, position, instance_size(in));
}

bool json_linear_check(const instance *in, unsigned line, GError **error) {
    for (unsigned k = 0; k < in->linear.constraints->len; k++) {
        const pannier_constraint *c = linear_constraint(&in->linear, k);
        for (size_t i = 0; i < c->count; i++)
            if (!check_position(in, RULE_CONSTRAINTS, k, c->items[i], line, error))
                return false;
    }
    for (rule_id rule = RULE_NEEDS; rule <= RULE_CONFLICTS; rule++) {
        const GArray *pairs = members_of(in, rule);
        for (unsigned k = 0; k < pairs->len; k++) {
            pannier_pair pair = g_array_index(pairs, pannier_pair, k);
            if (!check_position(in, rule, k, MAX(pair.first, pair.second), line, error))
                return false;
        }
    }
    return true;
}
