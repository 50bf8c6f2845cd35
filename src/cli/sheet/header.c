/* Tries each delimiter, scores each of the first rows as a header, and gives the best one's columns
 * their roles. */
#include "cli/sheet/header.h"

#include "cli/sheet/headless.h"
#include "cli/sheet/titles.h"
#include "cli/text/failure.h"
#include "cli/text/numeral.h"

static const char *const *const WORDS[ROLE_MORE] = {
    (const char *const[]){"value", "values", "profit", "profits", "benefit", "benefits", NULL},
    (const char *const[]){"weight", "weights", "cost", "costs", "size", "sizes", NULL},
    (const char *const[]){"name", "names", NULL},
    (const char *const[]){"count", "counts", NULL},
};

/* The row that looks most like a header so far. */
typedef struct search {
    const settings *settings;
    char delimiter;
    bool keyed; /* The first row is the header, whatever it holds. */
    int score;  /* 2 for each of value and weight found, plus 1 for several cells */
    sheet_layout layout;
    GPtrArray *cells;
    unsigned numbers_line; /* the first row that was rejected for holding numbers */
    char *hint;            /* a message about a line above the header that gives a capacity */
} search;

static bool is_named(const char *cell, const char *name, bool bare) {
    g_autofree char *word = title_word(cell, bare);
    g_autofree char *wanted = title_word(name, false);
    return strcmp(word, wanted) == 0;
}

static bool is_named_by(char **names, const char *cell) {
    for (; names && *names; names++)
        if (is_named(cell, *names, false))
            return true;
    return false;
}

/* Whether a title can stand for this role. A column that an option names can have no other role. */
static bool plays(const settings *s, const char *cell, int role) {
    if (s->columns[role])
        return title_is_named(cell, s->columns[role]);
    if (role >= ROLE_MORE || (role == ROLE_VALUE && s->fill) || !title_is_one_of(cell, WORDS[role]))
        return false;
    for (int other = 0; other < ROLES; other++)
        if (s->columns[other] && is_named(cell, s->columns[other], false))
            return false;
    for (rule_id id = 0; id < RULES; id++)
        if (rule_names_column(id) && is_named_by(s->rule_arguments[id], cell))
            return false;
    return true;
}

static bool may_lack(const settings *s, int role) {
    return !s->columns[role] && (role > ROLE_WEIGHT || settings_may_lack(s, role));
}

static bool is_number(const char *cell) {
    numeral n;
    return numeral_read(cell, strlen(cell), 0, &n) || numeral_read_percent(slice_of(cell), 0, &n);
}

/* Whether a row holds data and not titles. Some titles, but never all, may be years, or other
 * numbers beside a known title. */
static bool is_data(const settings *s, const row *r) {
    size_t numbers = 0;
    bool words = false;
    bool years = true;
    for (size_t i = 0; i < r->count; i++) {
        const char *cell = r->cells[i].at;
        bool number = is_number(cell);
        bool role = plays(s, cell, ROLE_VALUE) || plays(s, cell, ROLE_WEIGHT);
        if (!number && *cell &&
            (role || title_is_like_a_name(cell) || plays(s, cell, ROLE_NAME) ||
             title_is_one_of(cell, (const char *const[]){"id", NULL})))
            return false;
        numbers += number;
        words = words || (*cell && !number);
        years = years && (!number || (role && slice_matches(r->cells[i], "^20\\d\\d$")) ||
                          (!role && (s->columns[ROLE_VALUE] || s->columns[ROLE_WEIGHT])));
    }
    return numbers > 1 && !(words && years);
}

static void look_for_capacity(search *best, const row *r) {
    for (size_t i = 0; i + 1 < r->count && !best->hint; i++)
        if (is_number(r->cells[i + 1].at) && title_is_capacity(r->cells[i].at))
            best->hint =
                g_strdup_printf("line %u has '%.40s', but only the rows below the header are "
                                "read; say --capacity '%.40s'",
                                r->line, r->cells[i].at, r->cells[i + 1].at);
}

static bool consider(void *context, const row *r, GError **error) {
    search *best = context;
    (void)error;
    bool known[2] = {false, false};
    size_t filled = 0;
    for (size_t i = 0; i < r->count; i++) {
        filled += r->cells[i].length > 0;
        for (int role = ROLE_VALUE; role <= ROLE_WEIGHT && r->cells[i].length > 0; role++)
            known[role] = known[role] || plays(best->settings, r->cells[i].at, role);
    }
    int score = 2 * (known[ROLE_VALUE] + known[ROLE_WEIGHT]) + (filled > 1);
    bool better =
        score > best->score &&
        (filled > 1 || score == 4 || (known[ROLE_WEIGHT] && may_lack(best->settings, ROLE_VALUE)) ||
         (known[ROLE_VALUE] && may_lack(best->settings, ROLE_WEIGHT)));
    if (best->keyed)
        better = true;
    if (better && !best->keyed &&
        (is_data(best->settings, r) || (filled == 1 && is_number(r->cells[0].at)))) {
        best->numbers_line = best->numbers_line ? best->numbers_line : r->line;
    } else if (better) {
        best->score = score;
        best->layout = (sheet_layout){.present = true,
                                      .delimiter = best->delimiter,
                                      .header_line = r->line,
                                      .first_line = r->line + 1,
                                      .width = r->count};
        g_ptr_array_set_size(best->cells, 0);
        for (size_t i = 0; i < r->count; i++)
            g_ptr_array_add(best->cells, g_strdup(r->cells[i].at));
    }
    if (score < 4)
        look_for_capacity(best, r);
    return !best->keyed && best->score < 5 && r->line < MOST_TITLE_LINES;
}

static char *list_titles(const instance *in) {
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < in->columns->len; i++)
        g_ptr_array_add(titles, g_strdup_printf("'%.40s'", instance_column(in, i)->title));
    return list_in_words(titles, 30);
}

static bool refuse_name(const instance *in, const char *option, const char *asked, GError **error) {
    g_autofree char *titles = list_titles(in);
    return fail_at(error, in->sheet.header_line, "--%s %s: no such column among %s", option, asked,
                   titles);
}

/* Reports a missing column. A sheet with one column of numbers may be meant for --fill. */
static bool refuse_role(const instance *in, const settings *s, int role, GError **error) {
    g_autofree char *titles = list_titles(in);
    bool both = role == ROLE_VALUE || (s->columns[ROLE_VALUE] && s->capacity);
    return fail_at(error, in->sheet.header_line,
                   "no column is called %s, %s or %s; pick one of %s with --%s, or with no header "
                   "say --columns%s",
                   WORDS[role][0], WORDS[role][2], WORDS[role][4], titles, role_name(role),
                   !both ? ""
                   : role == ROLE_VALUE
                       ? "; if the value is the weight, say --fill"
                       : "; if the value is the weight, name it with --weight and say --fill");
}

static bool take_place(const instance *in, const char *option, size_t i, size_t *place,
                       GError **error) {
    size_t earlier = *place;
    *place = i;
    if (earlier == NO_COLUMN)
        return true;
    const char *titles[] = {instance_column(in, earlier)->title, instance_column(in, i)->title};
    return fail_at(error, in->sheet.header_line,
                   "both '%s' and '%s' could be the %s; pick one with --%s%s", titles[0], titles[1],
                   option, option,
                   is_named(titles[0], titles[1], false) ? " after renaming the other" : "");
}

/* Finds the column that an option names, or sets NO_COLUMN. An exact title comes first, so --weight
 * cost means 'cost (2025)' only if no column is just 'cost'. */
static bool find_named(const instance *in, const char *option, const char *asked, size_t *place,
                       GError **error) {
    *place = NO_COLUMN;
    for (int bare = 0; bare < 2 && *place == NO_COLUMN; bare++)
        for (size_t i = 0; i < in->columns->len; i++)
            if (is_named(instance_column(in, i)->title, asked, bare) &&
                !take_place(in, option, i, place, error))
                return false;
    return true;
}

static bool assign(instance *in, const settings *s, int role, GError **error) {
    size_t *place = &in->sheet.columns[role];
    const char *asked = s->columns[role];
    *place = NO_COLUMN;
    if (asked && !find_named(in, role_name(role), asked, place, error))
        return false;
    for (size_t i = 0; i < in->columns->len && !asked && role < ROLE_MORE; i++)
        if (plays(s, instance_column(in, i)->title, role) &&
            !take_place(in, role_name(role), i, place, error))
            return false;
    if (*place == NO_COLUMN)
        return may_lack(s, role) || (asked ? refuse_name(in, role_name(role), asked, error)
                                           : refuse_role(in, s, role, error));
    sheet_column *own = instance_column(in, *place);
    own->use = role == ROLE_NAME ? own->use : COLUMN_NUMBERS;
    in->titles[role] = own->title;
    if (role >= ROLE_MORE)
        instance_add_capacity(in, own->title);
    return true;
}

/* Finds the column in COLUMN=VALUE. The longest prefix that is a title wins, so a title may contain
 * =. */
static bool bind_rule(row_rules *rules, row_rule *rule, GError **error) {
    instance *in = rules->in;
    g_autofree char *name = g_strdup(rule->given);
    size_t place = NO_COLUMN;
    while (find_named(in, RULE_TABLE[rule->id].option, name, &place, error) && place == NO_COLUMN) {
        char *equals = row_rule_marks(rule) ? strrchr(name, '=') : NULL;
        if (!equals)
            return refuse_name(in, RULE_TABLE[rule->id].option, rule->given, error);
        *equals = '\0';
    }
    if (*error)
        return false;
    sheet_column *own = instance_column(in, place);
    row_rule_bind(rules, rule, place, own->title, strlen(name));
    column_use use = !row_rule_marks(rule) ? COLUMN_LABELS
                     : rule->value         ? COLUMN_FILTERED
                                           : COLUMN_MARKS;
    own->use = MAX(own->use, use);
    return true;
}

/* Lists the columns under each title, in an array of size_t. A file may have thousands of rules. */
static GHashTable *index_titles(const instance *in, bool bare) {
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < in->columns->len; i++) {
        g_autofree char *word = title_word(instance_column(in, i)->title, bare);
        GArray *places = g_hash_table_lookup(index, word);
        if (!places)
            g_hash_table_insert(index, g_steal_pointer(&word),
                                places = g_array_new(false, false, sizeof i));
        g_array_append_val(places, i);
    }
    return index;
}

/* A column that is not found stays unbound, and is reported later with an example from the rows. */
static void bind_stated_column(row_rules *rules, row_rule *rule, GHashTable *whole,
                               GHashTable *bare) {
    instance *in = rules->in;
    g_autofree char *word = title_word(rule->given, false);
    const GArray *places =
        g_hash_table_lookup(g_hash_table_contains(whole, word) ? whole : bare, word);
    rule->kept->ambiguous = places && places->len > 1;
    if (!places || rule->kept->ambiguous || !*word)
        return;
    size_t place = g_array_index(places, size_t, 0);
    sheet_column *own = instance_column(in, place);
    row_rule_bind(rules, rule, place, own->title, strlen(rule->given));
    own->use = MAX(own->use, rule->kept->summed ? COLUMN_NUMBERS : COLUMN_FILTERED);
    if (place == in->sheet.capacity_column)
        in->sheet.capacity_column = NO_COLUMN;
}

bool header_bind_rules(row_rules *rules, GError **error) {
    g_autoptr(GHashTable) whole = rules->in->kept ? index_titles(rules->in, false) : NULL;
    g_autoptr(GHashTable) bare = rules->in->kept ? index_titles(rules->in, true) : NULL;
    for (size_t i = 0; i < rules->count; i++) {
        if (rules->at[i].id == RULE_CONSTRAINTS)
            bind_stated_column(rules, &rules->at[i], whole, bare);
        else if (!bind_rule(rules, &rules->at[i], error))
            return false;
    }
    return true;
}

static void find_capacity_column(instance *in) {
    for (size_t i = in->columns->len; i-- > 0;) {
        const sheet_column *own = instance_column(in, i);
        if (own->use == COLUMN_UNUSED && i != in->sheet.columns[ROLE_NAME] &&
            title_is_capacity(own->title)) {
            in->sheet.capacity_column = i;
            in->capacity_title = own->title;
        }
    }
}

static bool search_rows(row_source *rows, search *best, GError **error) {
    const char *delimiters = !rows->delimiter ? "" : rows->tabs_only ? "\t" : ",;\t|";
    do {
        rows->delimiter = best->delimiter = *delimiters;
        if (!rows->visit(rows, true, consider, best, error))
            return false;
    } while (*delimiters && *++delimiters && best->score < 5);
    rows->delimiter = best->layout.delimiter;
    if (best->numbers_line && best->score < 2)
        return fail_at(error, best->numbers_line,
                       "this row has numbers and no titles, so it is not a header; state the order "
                       "of the columns, as in --columns name,value,weight, or add a header row");
    return best->cells->len > 0 ||
           fail_at(error, 1,
                   "found neither a header row of columns nor a line 'n capacity'; name the format "
                   "with --format, or the order of the columns with --columns");
}

static bool header_find(row_source *rows, const settings *s, instance *in, GError **error) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    search best = {.settings = s, .keyed = rows->places == PLACES_RECORDS, .cells = cells};
    bool found = search_rows(rows, &best, error);
    in->capacity_hint = best.hint;
    in->sheet = best.layout;
    in->sheet.capacity_column = NO_COLUMN;
    for (unsigned i = 0; i < cells->len; i++)
        g_array_append_vals(
            in->columns,
            &(sheet_column){.title = g_string_chunk_insert(in->strings, cells->pdata[i])}, 1);
    for (int role = 0; role < ROLES && found; role++)
        found = assign(in, s, role, error);
    in->sheet.present = found;
    in->sheet.header_line = found || best.score > 1 ? best.layout.header_line : 0;
    if (!found)
        return false;
    find_capacity_column(in);
    if (is_number(in->titles[ROLE_VALUE]) && is_number(in->titles[ROLE_WEIGHT]))
        instance_note(in, "line %u is taken as the header; if it is an item, say --columns",
                      best.layout.header_line);
    return true;
}

bool header_read(row_source *rows, const settings *s, instance *in, GError **error) {
    bool found = (s->order.count ? header_from_order : header_find)(rows, s, in, error);
    in->sheet.places = rows->places;
    return found;
}
