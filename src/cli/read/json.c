/* Reads instances from JSON: objects with a capacity, an array of items, and perhaps rules. The
 * parser's events drive a state machine, so the document is never held in memory. */
#include "cli/read/json_rules.h"
#include "cli/read/reader.h"
#include "cli/sheet/row_rules.h"
#include "cli/sheet/sheet.h"
#include "cli/sheet/titles.h"
#include "cli/text/failure.h"
#include "cli/text/labels.h"
#include "cli/text/numeral.h"

#include <assert.h>

/* An item's keys are numbered as the column roles are, and an instance's keys follow them. */
enum { KEY_CAPACITY = ROLES, KEY_ITEMS, KEY_TITLE, KEY_RULES, KEYS, KEY_OTHER = KEYS };
static_assert(KEYS <= 64, "a set of keys is a uint64_t");
enum { IN_NOTHING, IN_INSTANCE, IN_ITEMS, IN_ITEM, IN_RULES };
enum { MOST_UNUSED_KEYS = 100 };

/* The item that is being read. */
typedef struct item_reader {
    instance_item item;
    pannier_decimal more[ROLES - ROLE_MORE];
    GString *name;
    GError *fault; /* an error in its numbers, which is ignored if the item is left out */
    bool empty;    /* That error is about a null or a placeholder. */
    /* These give each row rule's cell, and whether the rule looks at the current key. */
    slice *cells;
    cell_form *forms;
    bool *wanted;
    bool any_wanted;
    bool listing; /* The current value is an array of names, for --needs or --conflicts. */
    GString *list;
    GStringChunk *text;
} item_reader;

typedef struct json_parser {
    json_stream *stream;
    bool listed; /* The instances are in an array. */
    const char *keys[KEYS];
    size_t lengths[KEYS]; /* the keys' lengths; SIZE_MAX for no key */
    int place, key;
    size_t skipped; /* the depth within a value that is ignored */
    uint64_t seen;  /* a bit for each key of this instance and item */
    item_reader own;
    /* The next fields concern the current instance. */
    instance *in;
    row_rules row_rules;
    rules_reader rules;
    unsigned lacking_lines[2]; /* the first line with no value, and with no weight; or 0 */
    uint64_t named;            /* a bit for each key that any of its items has */
    GPtrArray *unused_keys;    /* the items' other keys */
    size_t empty_items;
    bool comma_shown, point_assumed; /* A string such as "2,5", or "1.234", has been read. */
    const settings *settings;
    GPtrArray *found;
    GError **error;
} json_parser;

static unsigned line_now(json_parser *r) { return json_line(r->stream); }

static bool has_bit(uint64_t bits, int key) { return bits >> key & 1; }

static bool misplaced(json_parser *r, GError **error) {
    if (r->place == IN_NOTHING)
        return fail_at(error, line_now(r), "expected an object with \"capacity\" and \"items\"");
    if (r->place == IN_ITEMS)
        return fail_at(error, line_now(r), "item %zu must be an object with a value and a weight",
                       instance_size(r->in));
    const char *kind = r->key == KEY_ITEMS                          ? "an array"
                       : r->key == ROLE_NAME || r->key == KEY_TITLE ? "text"
                                                                    : "a number";
    return fail_at(error, line_now(r), "\"%s\" must be %s", r->keys[r->key], kind);
}

/* Finds the row rules that look at this key. --exclude a=b=c may mean the key "a", "a=b" or
 * "a=b=c", and the longest that an item has wins. */
static void match_row_rules(json_parser *r, slice key) {
    r->own.any_wanted = false;
    for (size_t i = 0; i < r->row_rules.count; i++) {
        row_rule *rule = &r->row_rules.at[i];
        bool named =
            key.length <= strlen(rule->given) &&
            g_ascii_strncasecmp(rule->given, key.at, key.length) == 0 &&
            (!rule->given[key.length] || (rule->given[key.length] == '=' && row_rule_marks(rule)));
        size_t bound = rule->title ? strlen(rule->title) : 0;
        if (named && (!rule->title || key.length > bound)) {
            g_autofree char *title = g_strndup(key.at, key.length);
            row_rule_bind(&r->row_rules, rule, i, title, key.length);
        }
        r->own.wanted[i] = named && key.length >= bound;
        r->own.any_wanted |= r->own.wanted[i];
    }
}

static void note_unused_key(json_parser *r, slice key) {
    for (unsigned i = 0; i < r->unused_keys->len; i++) {
        const char *known = r->unused_keys->pdata[i];
        if (strncmp(known, key.at, key.length) == 0 && !known[key.length])
            return;
    }
    if (r->unused_keys->len < MOST_UNUSED_KEYS)
        g_ptr_array_add(r->unused_keys, g_strndup(key.at, key.length));
}

static bool on_key(json_parser *r, slice key) {
    int end = r->place == IN_ITEM ? ROLES : KEYS;
    if (r->place == IN_ITEM)
        match_row_rules(r, key);
    for (r->key = r->place == IN_ITEM ? 0 : ROLES; r->key < end; r->key++) {
        if (key.length == r->lengths[r->key] &&
            strncasecmp(key.at, r->keys[r->key], key.length) == 0) {
            if (has_bit(r->seen, r->key))
                return fail_at(r->error, line_now(r), "\"%s\" is given twice", r->keys[r->key]);
            r->seen |= UINT64_C(1) << r->key;
            return true;
        }
    }
    r->key = KEY_OTHER;
    if (r->place == IN_ITEM && !r->own.any_wanted)
        note_unused_key(r, key);
    return true;
}

static bool read_amount(json_parser *r, slice text, char mark, pannier_decimal *amount,
                        GError **error) {
    numeral n;
    if (numeral_read_digits(text, amount))
        return true;
    bool plain = settings_read_amount(r->settings, text, mark, &n) && !*n.currency;
    if (!plain && !numeral_read_percent(text, mark, &n))
        return fail_at(error, line_now(r), "the %s '%.*s' %s", r->keys[r->key],
                       EXCERPT(text.at, text.length), numeral_fault(text));
    if (!plain && r->settings->percent == PERCENT_ASK)
        return fail_at(error, line_now(r),
                       "'%.*s' is a percentage; say --percent of-weight or --percent plain",
                       EXCERPT(text.at, text.length));
    r->in->has_sizes |= n.sized && r->key != KEY_CAPACITY;
    *amount = n.number;
    r->comma_shown |= n.mark == ',';
    r->point_assumed |= n.doubt == '.';
    if (r->comma_shown && r->point_assumed)
        return fail_at(error, line_now(r),
                       "a decimal comma and a number like 1.234 are both here; say --decimal point "
                       "or --decimal comma");
    return n.doubt != ',' || fail_at(error, line_now(r),
                                     "'%.*s' is ambiguous; say --decimal point or --decimal comma",
                                     EXCERPT(text.at, text.length));
}

static char mark_of(const json_parser *r, json_event event) {
    return (char)(event == JSON_NUMBER ? '.' : r->settings->decimal_mark);
}

static bool is_text(json_event event) { return event == JSON_NUMBER || event == JSON_STRING; }

/* Reads one of an item's numbers. An error is held back until the item ends, as it may be
 * excluded. */
static void take_item_number(json_parser *r, json_event event, slice text) {
    item_reader *own = &r->own;
    if (own->fault || (event == JSON_NULL && r->key == ROLE_COUNT))
        return;
    if (!is_text(event)) {
        own->empty = event == JSON_NULL;
        misplaced(r, &own->fault);
    } else if (r->key == ROLE_COUNT) {
        own->item.counted =
            numeral_read_count(text.at, text.length, mark_of(r, event), &own->item.count) ||
            fail_at(&own->fault, line_now(r),
                    "the count '%.*s' is not a whole number or \"unlimited\"",
                    EXCERPT(text.at, text.length));
    } else {
        pannier_decimal *amount = r->key == ROLE_VALUE    ? &own->item.value
                                  : r->key == ROLE_WEIGHT ? &own->item.weight
                                                          : &own->more[r->key - ROLE_MORE];
        own->empty = !read_amount(r, text, mark_of(r, event), amount, &own->fault) &&
                     cell_is_placeholder(text);
    }
}

/* Gives a value to the row rules that look at its key. */
static bool take_cell(json_parser *r, json_event event, slice text) {
    item_reader *own = &r->own;
    for (size_t i = 0; i < r->row_rules.count && own->any_wanted; i++) {
        const row_rule *rule = &r->row_rules.at[i];
        if (!own->wanted[i])
            continue;
        own->listing = event == JSON_ARRAY && RULE_TABLE[rule->id].kind == KIND_PAIRS;
        if ((event == JSON_OBJECT || event == JSON_ARRAY) && !own->listing)
            return fail_at(r->error, line_now(r), "\"%s\" must be text, a number, true or false",
                           rule->title);
        own->cells[i] =
            (slice){.at = g_string_chunk_insert_len(own->text, text.at, (gssize)text.length),
                    .length = text.length};
        own->forms[i].kind = event == JSON_NUMBER ? CELL_NUMBER : CELL_TEXT;
    }
    return true;
}

static bool on_list_member(json_parser *r, json_event event, slice text) {
    GString *list = r->own.list;
    if (event != JSON_END)
        return (json_extend_list(list, event, text) && list->len <= LONGEST_LINE_MIB << 20) ||
               fail_at(r->error, line_now(r),
                       "a list of names must be a flat array of at most %d MiB", LONGEST_LINE_MIB);
    r->skipped = 0;
    bool ok = take_cell(r, JSON_STRING, (slice){.at = list->str, .length = list->len});
    g_string_truncate(list, 0);
    return ok;
}

static bool on_item_member(json_parser *r, json_event event, slice text) {
    item_reader *own = &r->own;
    bool nested = event == JSON_OBJECT || event == JSON_ARRAY;
    if (!take_cell(r, event, text))
        return false;
    r->skipped = nested;
    if (r->key == KEY_OTHER || (r->key == ROLE_NAME && event == JSON_NULL))
        return true;
    if (r->key != ROLE_NAME) {
        take_item_number(r, event, text);
        return true;
    }
    g_string_append_len(g_string_truncate(own->name, 0), text.at, (gssize)text.length);
    own->item.name = (slice){.at = own->name->str, .length = text.length};
    return is_text(event) || misplaced(r, r->error);
}

static bool on_instance_member(json_parser *r, json_event event, slice text) {
    if (r->key == KEY_RULES && event == JSON_OBJECT) {
        r->rules = (rules_reader){
            .in = r->in, .mark = r->settings->decimal_mark, .paired = r->keys[ROLE_MORE]};
        r->place = IN_RULES;
        return true;
    }
    if (r->key == KEY_RULES && event != JSON_NULL) /* A file may use that key for something else. */
        instance_note(r->in, "\"rules\" is ignored, since it is not an object");
    if (r->key == KEY_OTHER || r->key == KEY_RULES || (event == JSON_NULL && r->key != KEY_ITEMS)) {
        r->skipped = event == JSON_OBJECT || event == JSON_ARRAY;
        return true;
    }
    if (r->key == KEY_ITEMS ? event != JSON_ARRAY : !is_text(event))
        return misplaced(r, r->error);
    if (r->key == KEY_ITEMS)
        r->place = IN_ITEMS;
    if (r->key == KEY_TITLE)
        r->in->name = g_strndup(text.at, text.length);
    if (r->key != KEY_CAPACITY)
        return true;
    r->in->has_capacity = true;
    r->in->capacity_line = line_now(r);
    return read_amount(r, text, mark_of(r, event), &r->in->capacity, r->error);
}

static void begin_item(json_parser *r) {
    item_reader *own = &r->own;
    own->item = (instance_item){
        .value = {.digits = 1}, .line = line_now(r), .more = r->keys[ROLE_MORE] ? own->more : NULL};
    own->empty = false;
    for (size_t i = 0; i < r->row_rules.count; i++) {
        own->cells[i] = slice_of("");
        own->forms[i] = (cell_form){0};
    }
    if (r->row_rules.count > 0)
        g_string_chunk_clear(own->text);
    r->seen &= ~UINT64_C(0) << ROLES;
    r->place = IN_ITEM;
}

static bool refuse_missing(const json_parser *r, unsigned line, int key, GError **error) {
    return fail_at(error, line, "\"%s\" is missing from this object", r->keys[key]);
}

/* Adds the item. One that --empty skip leaves out is added as excluded, so that positions in the
 * result still match the file. */
static bool end_item(json_parser *r) {
    item_reader *own = &r->own;
    row cells = {
        .line = line_now(r), .count = r->row_rules.count, .cells = own->cells, .forms = own->forms};
    r->named |= r->seen;
    if (!row_rules_apply(&r->row_rules, &cells, row_rules_mark(&r->row_rules, &cells), &own->item,
                         r->error))
        return false;
    for (int role = ROLE_MORE; role < ROLES && r->keys[role] && !own->fault; role++) {
        if (!has_bit(r->seen, role)) {
            own->empty = true;
            refuse_missing(r, cells.line, role, &own->fault);
        }
    }
    bool skipped =
        own->empty && r->settings->skip_empty && !own->item.excluded && !own->item.required;
    r->empty_items += skipped;
    own->item.excluded |= skipped;
    if (own->fault && !own->item.excluded) {
        g_propagate_error(r->error, g_steal_pointer(&own->fault));
        return false;
    }
    for (int role = ROLE_VALUE; role <= ROLE_WEIGHT && !own->item.excluded; role++)
        if (r->keys[role] && !has_bit(r->seen, role) && !r->lacking_lines[role])
            r->lacking_lines[role] = cells.line;
    bool invalid = own->fault || own->item.weight.digits < 0 || own->item.count < 0;
    g_clear_error(&own->fault);
    if (!instance_add(r->in, &own->item, r->error))
        return false;
    if (own->item.excluded && invalid)
        instance_clear_item(r->in, instance_size(r->in) - 1);
    return true;
}

static void begin_instance(json_parser *r) {
    g_ptr_array_add(r->found, r->in = instance_new());
    for (int role = ROLE_VALUE; role <= ROLE_WEIGHT; role++)
        r->in->titles[role] = r->keys[role] ? r->keys[role] : r->in->titles[role];
    for (int role = ROLE_MORE; role < ROLES && r->keys[role]; role++)
        instance_add_capacity(r->in, r->keys[role]);
    row_rules_end(&r->row_rules);
    r->row_rules = row_rules_begin(r->settings, r->in, false);
    r->own.cells = g_renew(slice, r->own.cells, r->row_rules.count);
    r->own.forms = g_renew(cell_form, r->own.forms, r->row_rules.count);
    r->own.wanted = g_renew(bool, r->own.wanted, r->row_rules.count);
    g_ptr_array_set_size(r->unused_keys, 0);
    r->seen = r->named = r->empty_items = r->lacking_lines[0] = r->lacking_lines[1] = 0;
    r->comma_shown = r->point_assumed = false;
    r->place = IN_INSTANCE;
}

static void describe(const json_parser *r) {
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
    for (int role = 0; role < ROLES; role++)
        if (has_bit(r->named, role))
            g_ptr_array_add(phrases,
                            g_strdup_printf("%s from '%.60s'", role_name(role), r->keys[role]));
    row_rules_describe(&r->row_rules, phrases);
    g_autofree char *list = list_in_words(phrases, G_MAXUINT);
    r->in->reading = g_strconcat("JSON", *list ? ": " : "", list, NULL);
    titles_note_unused(r->in, r->unused_keys, has_bit(r->named, ROLE_COUNT), r->settings);
    if (r->empty_items > 0)
        instance_note(r->in, "%zu item%s with an empty number %s left out", r->empty_items,
                      r->empty_items == 1 ? "" : "s", r->empty_items == 1 ? "is" : "are");
}

/* Checks that all items have a value, or none does where that is allowed, and likewise a weight.
 * This waits for the end of the instance, since the rules may follow the items. */
static bool check_keys(json_parser *r) {
    instance *in = r->in;
    const settings *s = r->settings;
    bool optional[2] = {(s->rules.flags | in->rules.flags) & PANNIER_EXACT,
                        !s->capacity && !in->has_capacity &&
                            (in->groups || settings_linear_option(s) ||
                             linear_count(&in->linear) > 0 || limits_the_count(&in->rules) ||
                             limits_the_count(&s->rules))};
    for (int role = ROLE_VALUE; role <= ROLE_WEIGHT; role++)
        if (r->lacking_lines[role] &&
            (has_bit(r->named, role) || s->columns[role] || !optional[role]))
            return refuse_missing(r, r->lacking_lines[role], role, r->error);
    in->valueless = r->lacking_lines[ROLE_VALUE] || !r->keys[ROLE_VALUE];
    in->weightless = r->lacking_lines[ROLE_WEIGHT];
    for (int role = ROLE_NAME; role <= ROLE_COUNT && instance_size(in) > 0; role++)
        if (s->columns[role] && !has_bit(r->named, role))
            return fail_at(r->error, line_now(r), "no item has the key \"%s\"", r->keys[role]);
    for (size_t i = 0; i < r->row_rules.count && instance_size(in) > 0; i++)
        if (!r->row_rules.at[i].title && r->row_rules.at[i].id != RULE_CONSTRAINTS)
            return fail_at(r->error, line_now(r), "no item has the key \"%.*s\"",
                           (int)strcspn(r->row_rules.at[i].given, "="), r->row_rules.at[i].given);
    return true;
}

static bool end_instance(json_parser *r) {
    instance *in = r->in;
    const settings *s = r->settings;
    if (!has_bit(r->seen, KEY_ITEMS))
        return fail_at(r->error, line_now(r),
                       "\"items\" is missing from this object; an instance is {\"capacity\": 9, "
                       "\"items\": [{\"value\": 2, \"weight\": 3}, ...]}");
    if (s->rule_arguments[RULE_GROUPS] && in->groups->of_items->len > instance_size(in))
        return fail_at(r->error, line_now(r), "its rules have \"groups\", so leave out --group");
    if (!check_keys(r) || !row_rules_check(&r->row_rules, r->error))
        return false;
    describe(r);
    bool titled = r->found->len == 1 && (s->columns[ROLE_VALUE] || s->columns[ROLE_WEIGHT]);
    return (!titled || titles_check_units(in, s, 0, r->error)) &&
           json_rules_check(in, line_now(r), r->error);
}

static bool on_end(json_parser *r) {
    if (r->place == IN_NOTHING) {
        r->listed = false;
        return true;
    }
    int ended = r->place--;
    return ended == IN_ITEM ? end_item(r) : ended == IN_ITEMS || end_instance(r);
}

static bool on_event(void *context, json_stream *stream, json_event event, slice text) {
    json_parser *r = context;
    r->stream = stream;
    if (r->skipped > 0) {
        if (r->own.listing)
            return on_list_member(r, event, text);
        r->skipped += (event == JSON_OBJECT || event == JSON_ARRAY) - (event == JSON_END);
        return true;
    }
    if (r->place == IN_RULES) {
        bool ok = json_rules_take(&r->rules, event, text, line_now(r), r->error);
        r->place = r->rules.ended ? IN_INSTANCE : IN_RULES;
        return ok;
    }
    if (event == JSON_KEY || event == JSON_END)
        return event == JSON_KEY ? on_key(r, text) : on_end(r);
    if (r->place == IN_ITEM || r->place == IN_INSTANCE)
        return (r->place == IN_ITEM ? on_item_member : on_instance_member)(r, event, text);
    if (event == JSON_OBJECT)
        (r->place == IN_ITEMS ? begin_item : begin_instance)(r);
    else if (event == JSON_ARRAY && r->place == IN_NOTHING && !r->listed)
        r->listed = true;
    else
        return misplaced(r, r->error);
    return true;
}

static bool read_instances(input *text, const settings *s, GPtrArray *found, GError **error) {
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) list = g_string_new(NULL);
    g_autoptr(GStringChunk) cells = g_string_chunk_new(256);
    g_autoptr(GPtrArray) unused_keys = g_ptr_array_new_with_free_func(g_free);
    json_parser r = {.keys = {s->fill ? NULL : "value", "weight", "name",
                              "count", [KEY_CAPACITY] = "capacity", "items", "name", "rules"},
                     .own = {.name = name, .list = list, .text = cells},
                     .unused_keys = unused_keys,
                     .settings = s,
                     .found = found,
                     .error = error};
    for (int key = 0; key < KEYS; key++) {
        r.keys[key] = key < ROLES && s->columns[key] ? s->columns[key] : r.keys[key];
        r.lengths[key] = r.keys[key] ? strlen(r.keys[key]) : SIZE_MAX;
    }
    bool ok = json_listen(text, on_event, &r, error);
    row_rules_end(&r.row_rules);
    draft_clear(&r.rules.linear.draft);
    g_clear_error(&r.own.fault);
    g_free(r.own.cells);
    g_free(r.own.forms);
    g_free(r.own.wanted);
    return ok && (found->len > 0 || fail(error, "the file has no JSON object"));
}

static bool read_records(source *from, const settings *s, GPtrArray *found, GError **error) {
    source_set_rows(from, json_records_rows(&from->records), s);
    return json_records_open(&from->records, &from->text, error) &&
           read_sheet(&from->rows, "JSON records", s, found, error);
}

static bool read_json(source *from, const settings *s, GPtrArray *found, GError **error) {
    return json_has_records(input_peek(&from->text)) ? read_records(from, s, found, error)
                                                     : read_instances(&from->text, s, found, error);
}

/* Matches any spaces and comments. */
#define GAP "(?:\\s++|//.*+|/\\*[\\s\\S]*?\\*/)*+"

static bool is_json(input head) {
    slice start = slice_skip_blanks(head.rest);
    return strchr("{[/", *start.at) && slice_matches(start, "\\A" GAP "(\\{|/\\*|\\[" GAP "[][{])");
}

const reader json_reader = {
    .name = "json", .traits = TAKES_COLUMN_NAMES, .has_signature = is_json, .read = read_json};
