#include "cli/header.h"

#include "cli/failure.h"
#include "cli/rows.h"

#include <string.h>

enum { MOST_TITLE_LINES = 100 };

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
static const char *const COUNT_LIKE[] = {"quantity", "qty", "copies", NULL};

/* The row that looks most like a header so far. */
typedef struct search {
    const settings *settings;
    char delimiter;
    int score; /* its known columns, then whether it has several cells */
    sheet_layout layout;
    GPtrArray *cells;
} search;

static const char *flag_of(int role) { return FLAGS[role < ROLE_MORE ? role : ROLE_WEIGHT]; }

char *header_word(const char *cell, bool bare) {
    g_autofree char *valid = g_utf8_make_valid(cell, -1);
    g_autofree char *normal = g_utf8_normalize(valid, -1, G_NORMALIZE_ALL_COMPOSE);
    char *word = g_utf8_casefold(normal, -1);
    if (bare)
        word[strcspn(word, "([:*")] = '\0';
    return g_strstrip(word);
}

size_t header_chosen_rank(const char *cell) {
    g_autofree char *word = header_word(cell, false);
    guint64 rank = strcmp(word, "chosen") == 0;
    if (g_str_has_prefix(word, "chosen_"))
        g_ascii_string_to_unsigned(word + strlen("chosen_"), 10, 2, G_MAXUINT32, &rank, NULL);
    return rank;
}

static bool is_one_of(const char *cell, const char *const *words) {
    g_autofree char *word = header_word(cell, true);
    return g_strv_contains(words, word);
}

static bool is_named(const char *cell, const char *name, bool bare) {
    g_autofree char *word = header_word(cell, bare);
    g_autofree char *wanted = header_word(name, false);
    return strcmp(word, wanted) == 0;
}

/* A column that a flag names is no candidate for any other role. */
static bool plays(const settings *s, const char *cell, int role) {
    if (s->columns[role])
        return is_named(cell, s->columns[role], true) || is_named(cell, s->columns[role], false);
    for (int other = 0; other < ROLES; other++)
        if (s->columns[other] && is_named(cell, s->columns[other], false))
            return false;
    return role < ROLE_GROUP && is_one_of(cell, WORDS[role]);
}

static bool may_lack(const settings *s, int role) {
    return !s->columns[role] &&
           (role > ROLE_WEIGHT || (role == ROLE_VALUE && s->terms.flags & PANNIER_EXACT));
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
    if (score > best->score && (filled > 1 || score == 4 ||
                                (known[ROLE_WEIGHT] && may_lack(best->settings, ROLE_VALUE)))) {
        best->score = score;
        best->layout =
            (sheet_layout){.delimiter = best->delimiter, .header_line = r->line, .width = r->count};
        g_ptr_array_set_size(best->cells, 0);
        for (size_t i = 0; i < r->count; i++)
            g_ptr_array_add(best->cells, g_strdup(r->cells[i].at));
    }
    return best->score < 5 && r->line < MOST_TITLE_LINES;
}

static bool missing(const search *best, int role, GError **error) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(best->cells->len, 30); i++)
        g_string_append_printf(list, "%s'%.40s'", i ? ", " : "", (char *)best->cells->pdata[i]);
    const char *asked = best->settings->columns[role];
    if (asked)
        return fail_at(error, best->layout.header_line, "--%s %s: no such column among %s",
                       flag_of(role), asked, list->str);
    return fail_at(
        error, best->layout.header_line,
        "no column is called %s, %s or %s; pick one of %s with --%s, or add a header row",
        WORDS[role][0], WORDS[role][2], WORDS[role][4], list->str, flag_of(role));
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
                           cells[*place], cells[i], flag_of(role), flag_of(role),
                           is_named(cells[i], cells[*place], false) ? " after renaming the other"
                                                                     : "");
        *place = i;
    }
    return *place != NO_COLUMN || may_lack(best->settings, role) || missing(best, role, error);
}

/* The first column with no role, among those with one of these words or among all. */
static size_t spare_column(const search *best, const size_t columns[ROLES],
                           const char *const *words) {
    for (size_t i = 0; i < best->cells->len; i++) {
        const char *cell = best->cells->pdata[i];
        bool spare = header_chosen_rank(cell) == 0;
        for (int role = 0; role < ROLES; role++)
            spare = spare && columns[role] != i;
        if (spare && (words ? is_one_of(cell, words) : *cell != '\0'))
            return i;
    }
    return NO_COLUMN;
}

bool header_find(slice text, const settings *s, instance *in, size_t columns[ROLES],
                 GError **error) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    search best = {.settings = s, .cells = cells};
    for (const char *delimiter = s->format == FORMAT_TSV ? "\t" : ",;\t|";
         *delimiter && best.score < 5; delimiter++) {
        best.delimiter = *delimiter;
        rows_visit(text, *delimiter, false, consider, &best, error);
    }
    if (cells->len == 0)
        return fail_at(error, 1,
                       "found neither a header row of columns nor a line 'n capacity'; if this is "
                       "a known format, name it with --format");
    for (int role = 0; role < ROLES; role++)
        if (!assign(&best, role, &columns[role], error))
            return false;
    size_t quantity = spare_column(&best, columns, COUNT_LIKE);
    if (columns[ROLE_COUNT] == NO_COLUMN && quantity != NO_COLUMN)
        g_ptr_array_add(in->notes, g_strdup_printf("each row is taken at most once; if '%s' says "
                                                   "how many may be, name it with --count",
                                                   (char *)cells->pdata[quantity]));
    if (columns[ROLE_NAME] == NO_COLUMN)
        columns[ROLE_NAME] = spare_column(&best, columns, NAME_LIKE);
    if (columns[ROLE_NAME] == NO_COLUMN)
        columns[ROLE_NAME] = spare_column(&best, columns, NULL);
    for (int role = 0; role < ROLES; role++)
        if (columns[role] != NO_COLUMN)
            in->titles[role] = g_string_chunk_insert(in->strings, cells->pdata[columns[role]]);
    for (int role = ROLE_MORE; role < ROLES && columns[role] != NO_COLUMN; role++)
        instance_add_capacity(in, in->titles[role]);
    in->sheet = best.layout;
    in->valueless = columns[ROLE_VALUE] == NO_COLUMN;
    if (columns[ROLE_GROUP] != NO_COLUMN)
        rule_lists_use_groups(&in->lists);
    return true;
}
