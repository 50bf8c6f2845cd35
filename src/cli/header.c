#include "cli/header.h"

#include "cli/failure.h"
#include "cli/numeral.h"
#include "cli/titles.h"

static const char *const FLAGS[ROLE_MORE] = {"value", "weight",  "name",   "count",
                                             "group", "require", "exclude"};
static const char *const *const WORDS[ROLE_GROUP] = {
    (const char *const[]){"value", "values", "profit", "profits", "benefit", "benefits", NULL},
    (const char *const[]){"weight", "weights", "cost", "costs", "size", "sizes", NULL},
    (const char *const[]){"name", "names", NULL},
    (const char *const[]){"count", "counts", NULL},
};
static const char *const NAME_LIKE[] = {"item",  "project",     "product", "title",
                                        "label", "description", NULL};

/* The row that looks most like a header so far. */
typedef struct search {
    const settings *settings;
    char delimiter;
    int score; /* its known columns, then whether it has several cells */
    sheet_layout layout;
    GPtrArray *cells;
    unsigned numbers_line; /* of a row that would be the header, but for its numbers */
    char *hint;            /* about a title line that gives a capacity */
} search;

const char *role_name(int role) { return FLAGS[role < ROLE_MORE ? role : ROLE_WEIGHT]; }

static bool is_named(const char *cell, const char *name, bool bare) {
    g_autofree char *word = title_word(cell, bare);
    g_autofree char *wanted = title_word(name, false);
    return strcmp(word, wanted) == 0;
}

/* A column that a flag names is no candidate for any other role. */
static bool plays(const settings *s, const char *cell, int role) {
    if (s->columns[role])
        return is_named(cell, s->columns[role], true) || is_named(cell, s->columns[role], false);
    for (int other = 0; other < ROLES; other++)
        if (s->columns[other] && is_named(cell, s->columns[other], false))
            return false;
    return role < ROLE_GROUP && title_is_one_of(cell, WORDS[role]);
}

static bool may_lack(const settings *s, int role) {
    return !s->columns[role] &&
           (role > ROLE_WEIGHT || (role == ROLE_VALUE && s->terms.flags & PANNIER_EXACT));
}

static bool is_number(const char *cell) {
    numeral n;
    return numeral_read(cell, strlen(cell), 0, &n) || numeral_read_percent(slice_of(cell), 0, &n);
}

/* Columns may be named by years, and by other numbers beside a known title, but never all of them.
 */
static bool is_data(const settings *s, const row *r) {
    size_t numbers = 0;
    bool words = false;
    bool years = true;
    for (size_t i = 0; i < r->count; i++) {
        const char *cell = r->cells[i].at;
        bool number = is_number(cell);
        bool role = plays(s, cell, ROLE_VALUE) || plays(s, cell, ROLE_WEIGHT);
        if (!number && *cell &&
            (role || title_is_one_of(cell, NAME_LIKE) || plays(s, cell, ROLE_NAME) ||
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
        (filled > 1 || score == 4 || (known[ROLE_WEIGHT] && may_lack(best->settings, ROLE_VALUE)));
    if (better && (is_data(best->settings, r) || (filled == 1 && is_number(r->cells[0].at)))) {
        best->numbers_line = best->numbers_line ? best->numbers_line : r->line;
    } else if (better) {
        best->score = score;
        best->layout = (sheet_layout){true, best->delimiter, 0, r->line, r->line + 1, r->count};
        g_ptr_array_set_size(best->cells, 0);
        for (size_t i = 0; i < r->count; i++)
            g_ptr_array_add(best->cells, g_strdup(r->cells[i].at));
    }
    if (score < 4)
        look_for_capacity(best, r);
    return best->score < 5 && r->line < MOST_TITLE_LINES;
}

static bool missing(const search *best, int role, GError **error) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(best->cells->len, 30); i++)
        g_string_append_printf(list, "%s'%.40s'", i ? ", " : "", (char *)best->cells->pdata[i]);
    const char *asked = best->settings->columns[role];
    if (asked)
        return fail_at(error, best->layout.header_line, "--%s %s: no such column among %s",
                       role_name(role), asked, list->str);
    return fail_at(error, best->layout.header_line,
                   "no column is called %s, %s or %s; pick one of %s with --%s, or with no header "
                   "say --columns",
                   WORDS[role][0], WORDS[role][2], WORDS[role][4], list->str, role_name(role));
}

static bool assign(const search *best, int role, size_t *place, GError **error) {
    char **cells = (char **)best->cells->pdata;
    const char *asked = best->settings->columns[role];
    bool exact = false; /* --weight cost means 'cost', even beside 'cost (2025)' */
    for (size_t i = 0; asked && i < best->cells->len; i++)
        exact = exact || is_named(cells[i], asked, false);
    *place = NO_COLUMN;
    for (size_t i = 0; i < best->cells->len && (asked || role < ROLE_GROUP); i++) {
        if (exact ? !is_named(cells[i], asked, false) : !plays(best->settings, cells[i], role))
            continue;
        if (*place != NO_COLUMN)
            return fail_at(error, best->layout.header_line,
                           "both '%s' and '%s' could be the %s; pick one with --%s%s",
                           cells[*place], cells[i], role_name(role), role_name(role),
                           is_named(cells[i], cells[*place], false) ? " after renaming the other"
                                                                    : "");
        *place = i;
    }
    return *place != NO_COLUMN || may_lack(best->settings, role) || missing(best, role, error);
}

static bool is_spare(const search *best, size_t column_number) {
    const char *cell = best->cells->pdata[column_number];
    for (int role = 0; role < ROLES; role++)
        if (best->layout.columns[role] == column_number)
            return false;
    return *cell && title_chosen_rank(cell) == 0;
}

static void use_spare_columns(search *best, instance *in) {
    size_t *columns = best->layout.columns;
    size_t names[2] = {NO_COLUMN, NO_COLUMN}; /* the first with a title like a name's; any */
    bool noted[ROLES + 1] = {[ROLES] = true};
    best->layout.capacity_column = NO_COLUMN;
    for (size_t i = 0; i < best->cells->len; i++) {
        const char *title = best->cells->pdata[i];
        if (!is_spare(best, i))
            continue;
        int role = title_likely_role(title);
        if (!noted[role] && columns[role] == NO_COLUMN)
            title_note_unused(in, title, role);
        noted[role] = true;
        if (best->layout.capacity_column == NO_COLUMN && title_is_capacity(title)) {
            best->layout.capacity_column = i;
            in->capacity_title = g_string_chunk_insert(in->strings, title);
        }
        names[0] = MIN(names[0], title_is_one_of(title, NAME_LIKE) ? i : NO_COLUMN);
        names[1] = MIN(names[1], i == best->layout.capacity_column ? NO_COLUMN : i);
    }
    if (columns[ROLE_NAME] == NO_COLUMN)
        columns[ROLE_NAME] = names[names[0] == NO_COLUMN];
}

static bool search_rows(row_source *rows, search *best, GError **error) {
    const char *delimiters = !rows->delimiter                       ? ""
                             : best->settings->format == FORMAT_TSV ? "\t"
                                                                    : ",;\t|";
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

bool header_find(row_source *rows, const settings *s, instance *in, GError **error) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    search best = {.settings = s, .cells = cells};
    size_t *columns = best.layout.columns;
    bool found = search_rows(rows, &best, error);
    in->capacity_hint = best.hint;
    in->sheet.header_line = best.score > 1 ? best.layout.header_line : 0;
    for (int role = 0; role < ROLES && found; role++)
        found = assign(&best, role, &columns[role], error);
    if (!found)
        return false;
    use_spare_columns(&best, in);
    for (int role = 0; role < ROLES; role++)
        if (columns[role] != NO_COLUMN)
            in->titles[role] = g_string_chunk_insert(in->strings, cells->pdata[columns[role]]);
    for (int role = ROLE_MORE; role < ROLES && columns[role] != NO_COLUMN; role++)
        instance_add_capacity(in, in->titles[role]);
    if (is_number(in->titles[ROLE_VALUE]) && is_number(in->titles[ROLE_WEIGHT]))
        instance_note(in, "line %u is taken as the header; if it is an item, say --columns",
                      best.layout.header_line);
    in->sheet = best.layout;
    if (columns[ROLE_GROUP] != NO_COLUMN)
        rule_lists_use_groups(&in->lists);
    return true;
}
