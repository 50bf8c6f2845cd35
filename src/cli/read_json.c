/* JSON, through a parser that streams and hands over numbers as they were typed. */
#include "cli/read.h"

#include "cli/failure.h"
#include "cli/header.h"
#include "cli/json_rules.h"
#include "cli/numeral.h"
#include "cli/titles.h"

#include <yajl/yajl_parse.h>

/* The keys that matter follow the column roles. */
enum { KEY_CAPACITY = ROLES, KEY_ITEMS, KEY_TITLE, KEY_RULES, KEYS, KEY_OTHER = KEYS };
enum { IN_NOTHING, IN_INSTANCE, IN_ITEMS, IN_ITEM, IN_RULES };
enum { MOST_DEPTH = 1000, MOST_SPARE_KEYS = 100 };

typedef struct reader {
    yajl_handle parser;
    slice text;     /* that the parser has just now */
    size_t counted; /* bytes of it that `line` accounts for */
    bool heard;     /* the parser has found something in it */
    bool listed;    /* within an array of instances */
    bool closing;   /* the file has ended */
    unsigned line;
    const char *keys[KEYS];
    size_t lengths[KEYS]; /* SIZE_MAX for none */
    int place, key;
    size_t skipped; /* depth within a value that does not matter */
    uint64_t seen;  /* a bit for each key of this instance and item */
    instance *in;
    instance_item item;
    pannier_decimal more[ROLES - ROLE_MORE];
    GString *name, *group;
    rules_reader rules;
    unsigned valueless_line;       /* of this instance's first item with no value, or 0 */
    uint64_t named;                /* a bit for each key that any of its items has */
    GHashTable *spare_keys;        /* of items, each with its place in the next */
    const char *unused[ROLES + 1]; /* one of this instance that suggests each role */
    const settings *settings;
    GPtrArray *found;
    GError **error;
} reader;

static unsigned line_at(reader *r, size_t end) {
    for (const char *at; r->counted < end; r->counted = at ? (size_t)(at + 1 - r->text.at) : end)
        r->line += (at = memchr(r->text.at + r->counted, '\n', end - r->counted)) != NULL;
    return r->line;
}

static unsigned line_now(reader *r) {
    return line_at(r, MIN(yajl_get_bytes_consumed(r->parser), r->text.length));
}

static reader *hear(void *context) {
    reader *r = context;
    r->heard = true;
    return r;
}

static bool skip_deeper(reader *r) {
    return ++r->skipped <= MOST_DEPTH ||
           fail_at(r->error, line_now(r), "the nesting is deeper than the limit of %d", MOST_DEPTH);
}

static bool ignoring(const reader *r) {
    return r->skipped > 0 ||
           (r->key == KEY_OTHER && (r->place == IN_INSTANCE || r->place == IN_ITEM));
}

/* A file may use that key for something else of its own. */
static void skip_other_rules(reader *r) {
    if (r->place != IN_INSTANCE || r->key != KEY_RULES)
        return;
    g_ptr_array_add(r->in->notes, g_strdup("\"rules\" is ignored, since it is not an object"));
    r->key = KEY_OTHER;
}

static int pass_to_rules(reader *r, json_event event, const void *text, size_t length) {
    bool sound = json_rules_take(&r->rules, event, (slice){text, length}, line_now(r), r->error);
    r->place = r->rules.ended ? IN_INSTANCE : IN_RULES;
    return sound;
}

static int misplaced(reader *r) {
    if (r->place == IN_NOTHING)
        return fail_at(r->error, line_now(r), "expected an object with \"capacity\" and \"items\"");
    if (r->place == IN_ITEMS)
        return fail_at(r->error, line_now(r),
                       "item %zu must be an object with a value and a weight",
                       instance_size(r->in));
    const char *kind = r->key == KEY_ITEMS                                ? "an array"
                       : r->key == ROLE_REQUIRE || r->key == ROLE_EXCLUDE ? "true or false"
                       : r->key == ROLE_NAME || r->key == ROLE_GROUP || r->key == KEY_TITLE
                           ? "text"
                           : "a number";
    return fail_at(r->error, line_now(r), "\"%s\" must be %s", r->keys[r->key], kind);
}

static void watch_spare_key(reader *r, slice key) {
    g_autofree char *copy = g_strndup(key.at, key.length);
    gpointer kept = NULL;
    gpointer role = NULL;
    if (!g_hash_table_lookup_extended(r->spare_keys, copy, &kept, &role)) {
        if (g_hash_table_size(r->spare_keys) == MOST_SPARE_KEYS)
            return;
        role = &r->unused[title_likely_role(copy)];
        g_hash_table_insert(r->spare_keys, kept = g_steal_pointer(&copy), role);
    }
    *(const char **)role = kept;
}

static int on_key(void *context, const unsigned char *text, size_t length) {
    reader *r = hear(context);
    if (r->place == IN_RULES)
        return pass_to_rules(r, JSON_KEY, text, length);
    if (r->skipped > 0)
        return true;
    int end = r->place == IN_ITEM ? ROLES : KEYS;
    for (r->key = r->place == IN_ITEM ? 0 : ROLES; r->key < end; r->key++) {
        if (length == r->lengths[r->key] &&
            strncasecmp((const char *)text, r->keys[r->key], length) == 0) {
            if (r->seen & UINT64_C(1) << r->key)
                return fail_at(r->error, line_now(r), "\"%s\" is given twice", r->keys[r->key]);
            r->seen |= UINT64_C(1) << r->key;
            return true;
        }
    }
    r->key = KEY_OTHER;
    if (r->place == IN_ITEM)
        watch_spare_key(r, (slice){(const char *)text, length});
    return true;
}

static bool take_amount(reader *r, slice text, char mark) {
    numeral n;
    bool plain = numeral_read(text.at, text.length, mark, &n) && !*n.currency;
    if (!plain && !numeral_read_percent(text, mark, &n))
        return fail_at(r->error, line_now(r), "the %s '%.*s' %s", r->keys[r->key],
                       EXCERPT(text.at, text.length), numeral_fault(text));
    if (!plain && r->settings->percent == PERCENT_ASK)
        return fail_at(r->error, line_now(r),
                       "'%.*s' is a percentage; say --percent of-weight or --percent plain",
                       EXCERPT(text.at, text.length));
    if (n.doubt == ',')
        return fail_at(r->error, line_now(r),
                       "'%.*s' is ambiguous; say --decimal point or --decimal comma",
                       EXCERPT(text.at, text.length));
    *(r->key == ROLE_VALUE    ? &r->item.value
      : r->key == ROLE_WEIGHT ? &r->item.weight
      : r->key < ROLES        ? &r->more[r->key - ROLE_MORE]
                              : &r->in->capacity) = n.number;
    if (r->key == KEY_CAPACITY) {
        r->in->has_capacity = true;
        r->in->capacity_line = line_now(r);
    }
    return true;
}

static int on_scalar(reader *r, const char *text, size_t length, char mark) {
    skip_other_rules(r);
    if (ignoring(r))
        return true;
    if (r->place == IN_NOTHING || r->place == IN_ITEMS || r->key == KEY_ITEMS)
        return misplaced(r);
    if (r->key == ROLE_REQUIRE || r->key == ROLE_EXCLUDE)
        return read_mark((slice){text, length},
                         r->key == ROLE_REQUIRE ? &r->item.required : &r->item.excluded) ||
               misplaced(r);
    if (r->key == ROLE_GROUP) {
        g_string_append_len(g_string_truncate(r->group, 0), text, (gssize)length);
        r->item.group = (slice){r->group->str, length};
    } else if (r->key == KEY_TITLE) {
        r->in->name = g_strndup(text, length);
    } else if (r->key == ROLE_NAME) {
        g_string_append_len(g_string_truncate(r->name, 0), text, (gssize)length);
        r->item.name = (slice){r->name->str, length};
    } else if (r->key == ROLE_COUNT) {
        r->item.counted = true;
        if (!numeral_read_count(text, length, mark, &r->item.count))
            return fail_at(r->error, line_now(r),
                           "the count '%.*s' is not a whole number or \"unlimited\"",
                           EXCERPT(text, length));
    } else {
        return take_amount(r, (slice){text, length}, mark);
    }
    return true;
}

static int on_number(void *context, const char *text, size_t length) {
    reader *r = hear(context);
    return r->place == IN_RULES ? pass_to_rules(r, JSON_NUMBER, text, length)
                                : on_scalar(r, text, length, '.');
}

/* An escape may stand for half of a surrogate pair, or for NUL. */
static int on_string(void *context, const unsigned char *bytes, size_t length) {
    reader *r = hear(context);
    slice text = {(const char *)bytes, length};
    g_autofree char *mended = g_utf8_validate_len(text.at, length, NULL)
                                  ? NULL
                                  : g_utf8_make_valid(text.at, (gssize)length);
    text = mended ? slice_of(mended) : text;
    return r->place == IN_RULES ? pass_to_rules(r, JSON_STRING, text.at, text.length)
                                : on_scalar(r, text.at, text.length, r->settings->decimal_mark);
}

static int on_boolean(void *context, int truth) {
    reader *r = hear(context);
    if (r->place == IN_RULES)
        return pass_to_rules(r, truth ? JSON_TRUE : JSON_FALSE, "", 0);
    if (r->key == ROLE_REQUIRE || r->key == ROLE_EXCLUDE)
        return on_scalar(r, truth ? "1" : "0", 1, 0);
    skip_other_rules(r);
    return ignoring(r) || misplaced(r);
}

static int on_null(void *context) {
    reader *r = hear(context);
    if (r->place == IN_RULES)
        return pass_to_rules(r, JSON_NULL, "", 0);
    if (r->closing)
        return true;
    bool optional = r->key != ROLE_VALUE && r->key != ROLE_WEIGHT && r->key != KEY_ITEMS &&
                    (r->key < ROLE_MORE || r->key >= ROLES);
    return ignoring(r) || (optional && (r->place == IN_INSTANCE || r->place == IN_ITEM)) ||
           misplaced(r);
}

static int on_object(void *context) {
    reader *r = hear(context);
    if (r->place == IN_RULES)
        return pass_to_rules(r, JSON_OBJECT, "", 0);
    if (ignoring(r))
        return skip_deeper(r);
    if (r->place == IN_INSTANCE && r->key == KEY_RULES) {
        r->rules = (rules_reader){r->in, r->settings->decimal_mark, r->keys[ROLE_MORE]};
        r->place = IN_RULES;
    } else if (r->place == IN_NOTHING) {
        g_ptr_array_add(r->found, r->in = instance_new());
        r->in->titles[ROLE_VALUE] = r->keys[ROLE_VALUE];
        r->in->titles[ROLE_WEIGHT] = r->keys[ROLE_WEIGHT];
        memset(r->unused, 0, sizeof r->unused);
        r->seen = r->named = r->valueless_line = 0;
        for (int role = ROLE_MORE; role < ROLES && r->keys[role]; role++)
            instance_add_capacity(r->in, r->keys[role]);
        r->place = IN_INSTANCE;
    } else if (r->place == IN_ITEMS) {
        r->item = (instance_item){.value = {1},
                                  .line = line_now(r),
                                  .more = r->keys[ROLE_MORE] ? r->more : NULL,
                                  .group.at = r->keys[ROLE_GROUP] ? "" : NULL};
        r->seen &= ~UINT64_C(0) << ROLES;
        r->place = IN_ITEM;
    } else {
        return misplaced(r);
    }
    return true;
}

static int on_array(void *context) {
    reader *r = hear(context);
    if (r->place == IN_RULES)
        return pass_to_rules(r, JSON_ARRAY, "", 0);
    skip_other_rules(r);
    if (ignoring(r))
        return skip_deeper(r);
    if (r->place == IN_INSTANCE && r->key == KEY_ITEMS)
        r->place = IN_ITEMS;
    else if (r->place == IN_NOTHING && !r->listed)
        r->listed = true;
    else
        return misplaced(r);
    return true;
}

static bool has(reader *r, int key) {
    return r->seen & UINT64_C(1) << key ||
           fail_at(r->error, line_now(r), "\"%s\" is missing from this object", r->keys[key]);
}

static bool end_item(reader *r) {
    r->named |= r->seen;
    if (!(r->seen & UINT64_C(1) << ROLE_VALUE) && r->valueless_line == 0)
        r->valueless_line = line_now(r);
    for (int role = ROLE_MORE; role < ROLES && r->keys[role]; role++)
        if (!has(r, role))
            return false;
    return has(r, ROLE_WEIGHT) && instance_add(r->in, &r->item, r->error);
}

static void describe(const reader *r) {
    GString *text = g_string_new("JSON");
    const char *between = ": ";
    for (int role = 0; role < ROLES; role++) {
        if (r->named & UINT64_C(1) << role) {
            g_string_append_printf(text, "%s%s from '%.60s'", between, role_name(role),
                                   r->keys[role]);
            between = ", ";
        } else if (r->unused[role]) {
            title_note_unused(r->in, r->unused[role], role);
        }
    }
    r->in->reading = g_string_free(text, false);
}

/* Whether values may be left out is known only now, since the rules may follow the items. */
static bool end_instance(reader *r) {
    instance *in = r->in;
    const settings *s = r->settings;
    bool exact = s->terms.flags & PANNIER_EXACT && !s->columns[ROLE_VALUE];
    if (!has(r, KEY_ITEMS)) {
        add_advice(
            r->error,
            "an instance is {\"capacity\": 9, \"items\": [{\"value\": 2, \"weight\": 3}, ...]}");
        return false;
    }
    in->valueless = r->valueless_line > 0;
    if (in->valueless &&
        (r->named & UINT64_C(1) << ROLE_VALUE || !(exact || in->terms.flags & PANNIER_EXACT)))
        return fail_at(r->error, r->valueless_line, "\"%s\" is missing from this object",
                       r->keys[ROLE_VALUE]);
    for (int role = ROLE_GROUP; role < ROLES; role++)
        if (r->keys[role] && instance_size(in) > 0 && !(r->named & UINT64_C(1) << role))
            return fail_at(r->error, line_now(r), "no item has the key \"%s\"", r->keys[role]);
    if (r->keys[ROLE_GROUP] && in->lists.groups && in->lists.groups->len > instance_size(in))
        return fail_at(r->error, line_now(r), "its rules have \"groups\", so leave out --group");
    describe(r);
    bool titled = r->found->len == 1 && (s->columns[ROLE_VALUE] || s->columns[ROLE_WEIGHT]);
    return (!titled || titles_check_units(in, s, 0, r->error)) &&
           json_rules_check(in, line_now(r), r->error);
}

static int on_end(void *context) {
    reader *r = hear(context);
    if (r->place == IN_RULES)
        return pass_to_rules(r, JSON_END, "", 0);
    if (r->skipped > 0) {
        r->skipped--;
        return true;
    }
    if (r->place == IN_NOTHING) {
        r->listed = false;
        return true;
    }
    int ended = r->place--;
    return ended == IN_ITEM ? end_item(r) : ended == IN_ITEMS || end_instance(r);
}

static bool parse(reader *r, slice text) {
    r->text = text;
    r->counted = 0;
    r->heard = false;
    if (yajl_parse(r->parser, (const unsigned char *)text.at, text.length) == yajl_status_ok) {
        line_at(r, text.length);
        return true;
    }
    unsigned char *cause = yajl_get_error(r->parser, 0, NULL, 0);
    set_failure(r->error, line_now(r), "JSON %s", g_strstrip((char *)cause));
    yajl_free_error(r->parser, cause);
    return false;
}

/* The parser starts an unfinished token anew with each chunk, so chunks grow with it. It takes the
 * end of the file for the end of a comment or a string, but not if a last token must be heard. */
static bool parse_all(reader *r, input *text) {
    size_t unheard = 0;
    for (slice chunk; input_next_chunk(text, unheard, &chunk);) {
        if (!parse(r, chunk))
            return false;
        unheard = r->heard ? 0 : unheard + chunk.length;
        if (unheard > (size_t)LONGEST_LINE_MIB << 20)
            return fail(r->error, "a string, a comment or a gap is longer than the limit of %d MiB",
                        LONGEST_LINE_MIB);
    }
    unsigned last_line = r->line;
    r->closing = r->place == IN_NOTHING && !r->listed;
    if (r->closing && parse(r, slice_of("\nnull ")) && r->heard)
        return true;
    g_clear_error(r->error);
    return fail_at(r->error, last_line,
                   "JSON parse error: %s is never closed, or the file is cut short",
                   r->closing ? "a comment or a string" : "a bracket, a comment or a string");
}

bool read_json(input *text, const settings *s, GPtrArray *found, GError **error) {
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,      NULL,
                                             on_number, on_string,  on_object, on_key,
                                             on_end,    on_array,   on_end};
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) group = g_string_new(NULL);
    g_autoptr(GHashTable) spare_keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    reader r = {.line = 1,
                .keys = {"value", "weight", "name", "count", [KEY_CAPACITY] = "capacity", "items",
                         "name", "rules"},
                .name = name,
                .group = group,
                .spare_keys = spare_keys,
                .settings = s,
                .found = found,
                .error = error};
    for (int key = 0; key < KEYS; key++) {
        r.keys[key] = key < ROLES && s->columns[key] ? s->columns[key] : r.keys[key];
        r.lengths[key] = r.keys[key] ? strlen(r.keys[key]) : SIZE_MAX;
    }
    r.parser = yajl_alloc(&callbacks, NULL, &r);
    yajl_config(r.parser, yajl_allow_comments, 1);
    yajl_config(r.parser, yajl_allow_multiple_values, 1);
    bool sound = parse_all(&r, text);
    yajl_free(r.parser);
    return sound && (found->len > 0 || fail(error, "the file has no JSON object"));
}
