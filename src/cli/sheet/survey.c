/* Samples the first rows of the columns that have no role. It looks for one that tells the items
 * apart, to name them, and for one that marks debits and credits. */
#include "cli/sheet/survey.h"

#include "cli/sheet/amounts.h"
#include "cli/sheet/titles.h"
#include "cli/text/labels.h"

enum { SURVEYED_ROWS = 500, SURVEYED_COLUMNS = 100 };

/* The kinds of column, from the most likely to hold names to the least. */
typedef enum naming {
    TITLED_NAME,
    TITLED_LIKE_A_NAME,
    TITLED_LIKE_A_NUMBER,
    WORDS,
    WHOLE_NUMBERS,
    DATES,
    NO_NAME
} naming;

typedef struct candidate {
    size_t column;
    GHashTable *cells; /* the distinct cells */
    size_t filled, words, dates, amounts, sides;
} candidate;

typedef struct survey {
    const sheet *s;
    GArray *candidates;
    size_t rows;
} survey;

int side_of_ledger(slice cell) {
    static const char *const sides[][12] = {
        {"debit", "dr", "d", "db", "dbit", "withdrawal", "soll", "s", "af", "debet", "debe", NULL},
        {"credit", "cr", "c", "crdt", "deposit", "refund", "haben", "h", "bij", "kredit", "haber",
         NULL}};
    g_autofree char *folded = label_fold((slice){.at = cell.at, .length = MIN(cell.length, 40)});
    g_autofree char *word = g_str_to_ascii(folded, "C");
    word[strcspn(word, " .")] = '\0';
    return g_strv_contains(sides[0], word) ? 0 : g_strv_contains(sides[1], word) ? 1 : -1;
}

static void count_cell(candidate *c, const row *r) {
    slice cell = row_cell(r, c->column);
    numeral n;
    if (cell.length == 0)
        return;
    bool number = numeral_read(cell.at, cell.length, 0, &n);
    bool date = !number && strspn(cell.at, "0123456789-/.:T ") == cell.length;
    bool amount =
        number ? *n.currency || strpbrk(cell.at, ".,") : numeral_read_percent(cell, 0, &n);
    c->filled++;
    c->dates += date;
    c->amounts += amount;
    c->words += !number && !date && !amount;
    c->sides += side_of_ledger(cell) >= 0;
    g_hash_table_add(c->cells, g_strndup(cell.at, MIN(cell.length, 1000)));
}

/* Samples a row, unless it has no amount, as a heading does not. */
static bool survey_row(void *context, const row *r, GError **error) {
    survey *all = context;
    const sheet *s = all->s;
    pannier_decimal amount;
    (void)error;
    if (r->line < s->in->sheet.first_line ||
        !sheet_peek_amount(s, r, s->in->weightless ? ROLE_VALUE : ROLE_WEIGHT, &amount))
        return true;
    for (unsigned i = 0; i < all->candidates->len; i++)
        count_cell(&g_array_index(all->candidates, candidate, i), r);
    return ++all->rows < SURVEYED_ROWS;
}

static naming naming_of(const sheet *s, const candidate *c) {
    const char *title = instance_column(s->in, c->column)->title;
    if (c->column == s->columns[ROLE_NAME])
        return TITLED_NAME;
    if (title_is_like_a_name(title))
        return TITLED_LIKE_A_NAME;
    if (c->filled == 0 || c->column == s->in->sheet.capacity_column ||
        title_hint_of(title) != HINT_NONE || c->sides == c->filled)
        return NO_NAME;
    if (title_is_like_an_id(title))
        return TITLED_LIKE_A_NUMBER;
    return c->words > 0 ? WORDS : c->amounts > 0 ? NO_NAME : c->dates > 0 ? DATES : WHOLE_NUMBERS;
}

/* Picks the most likely column of names among those with at least 90% as many distinct cells as
 * any. If some title suggests names, only such columns and reference numbers compete. */
static const candidate *choose_name(const survey *all) {
    const candidate *first = (const candidate *)all->candidates->data;
    const candidate *end = first + all->candidates->len;
    naming worst = DATES;
    for (const candidate *c = first; c < end; c++)
        if (naming_of(all->s, c) == TITLED_NAME || naming_of(all->s, c) == TITLED_LIKE_A_NAME)
            worst = all->s->settings->columns[ROLE_NAME] ? TITLED_NAME : TITLED_LIKE_A_NUMBER;
    size_t most = 0;
    for (const candidate *c = first; c < end; c++)
        if (naming_of(all->s, c) <= worst)
            most = MAX(most, g_hash_table_size(c->cells));
    const candidate *best = NULL;
    for (const candidate *c = first; c < end; c++)
        if (naming_of(all->s, c) <= worst && 10 * (size_t)g_hash_table_size(c->cells) >= 9 * most &&
            (!best || naming_of(all->s, c) < naming_of(all->s, best)))
            best = c;
    return best;
}

static void clear_candidate(gpointer cleared) { g_hash_table_unref(((candidate *)cleared)->cells); }

/* Lists the unused columns. One that filters rows, as in --exclude Player=Bo, may still name
 * them. */
static GArray *list_candidates(const sheet *s) {
    const instance *in = s->in;
    GArray *candidates = g_array_new(false, false, sizeof(candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    for (size_t i = 0; i < in->columns->len; i++) {
        const sheet_column *own = instance_column(in, i);
        bool spare = (own->use == COLUMN_UNUSED || own->use == COLUMN_FILTERED) && *own->title &&
                     !title_chosen_rank(own->title) && !title_reversed_part(own->title);
        if (i == s->columns[ROLE_NAME] || (spare && candidates->len < SURVEYED_COLUMNS)) {
            candidate c = {.column = i,
                           .cells = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
            g_array_append_val(candidates, c);
        }
    }
    return candidates;
}

bool sheet_survey_columns(sheet *s, row_source *rows, GError **error) {
    instance *in = s->in;
    g_autoptr(GArray) candidates = list_candidates(s);
    survey all = {.s = s, .candidates = candidates};
    s->side_column = NO_COLUMN;
    if (candidates->len == 0 || !rows->visit(rows, true, survey_row, &all, error))
        return !*error;
    for (unsigned i = candidates->len; i-- > 0;) {
        const candidate *c = &g_array_index(candidates, candidate, i);
        if (c->sides > 0 && 10 * c->sides >= 9 * c->filled)
            s->side_column = c->column;
    }
    const candidate *name = choose_name(&all);
    in->sheet.columns[ROLE_NAME] = name ? name->column : NO_COLUMN;
    if (name) {
        in->titles[ROLE_NAME] = instance_column(in, name->column)->title;
        in->names_repeat = g_hash_table_size(name->cells) < name->filled;
    }
    return true;
}
