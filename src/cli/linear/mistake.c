/* Words the errors, and lays out the lines below them. */
#include "cli/linear/mistake.h"

#include "cli/linear/example.h"
#include "cli/text/failure.h"

enum {
    SHOWN_BYTES = 100 /* before the word, of it, and after it */,
    LISTED_COLUMNS = 100,
    LISTED_VALUES = 40
};

/* Returns the text from `start` to `end`, or as much of it as is shown, ready for a terminal. */
static char *excerpt(const char *start, const char *end, bool keep_end) {
    bool cut = end - start > SHOWN_BYTES;
    if (cut && keep_end)
        start = g_utf8_next_char(g_utf8_prev_char(end - SHOWN_BYTES));
    else if (cut)
        end = g_utf8_prev_char(start + SHOWN_BYTES);
    g_autofree char *text =
        g_strdup_printf("%s%.*s%s", cut && keep_end ? "..." : "", (int)(end - start), start,
                        cut && !keep_end ? "..." : "");
    return printable(text);
}

static void point_at(const statement *s, span place, GError **error) {
    const char *text = s->text;
    g_autofree char *before = excerpt(text, text + place.start, true);
    g_autofree char *word = excerpt(text + place.start, text + place.end, false);
    g_autofree char *after = excerpt(text + place.end, text + strlen(text), false);
    g_autofree char *carets = g_strnfill(MAX(terminal_width(word), 1), '^');
    add_detail(error, "  %s%s%s", before, word, after);
    add_detail(error, "  %*s%s", (int)terminal_width(before) + (*before && !*word), "", carets);
}

bool refuse_statement(const builder *b, const statement *s, span place, const char *message,
                      GError **error) {
    if (s->file)
        set_failure(error, 0, "%s:%u: %s", s->file, s->line, message);
    else
        set_failure(error, 0, "--rule: %s", message);
    point_at(s, place, error);
    g_autofree char *example = example_like(b, s);
    add_detail(error, "A rule that works:");
    add_detail(error, "  %s", example);
    return false;
}

/* An instance in JSON has no header, so only the keys that its items have shown are known. */
static char *describe_missing_key(const builder *b, const char *name) {
    const char *unused = b->in->unused;
    return g_strdup_printf("no item has the key \"%.60s\"%s%s", name,
                           unused ? "; the keys that are not used are " : "", unused ? unused : "");
}

static char *describe_missing_column(const builder *b, const char *name, bool ambiguous) {
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < b->in->columns->len; i++)
        g_ptr_array_add(titles, g_strdup_printf("'%.60s'", instance_column(b->in, i)->title));
    g_autofree char *list = list_in_words(titles, LISTED_COLUMNS);
    return g_strdup_printf("%s called '%.60s'; the columns are %s",
                           ambiguous ? "several columns are" : "no column is", name, list);
}

bool refuse_column(const builder *b, const statement *s, const phrase *name,
                   const kept_column *column, GError **error) {
    g_autofree char *message = b->in->columns->len > 0
                                   ? describe_missing_column(b, name->text, column->ambiguous)
                                   : describe_missing_key(b, name->text);
    return refuse_statement(b, s, name->place, message, error);
}

bool refuse_value(const builder *b, const statement *s, const phrase *value, const char *title,
                  const label_index *index, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < index->labels->len && known->len <= LISTED_VALUES; i++) {
        const label *own = index->labels->pdata[i];
        if (*own->spelling)
            g_ptr_array_add(known, g_strdup_printf("'%.60s'", own->spelling));
    }
    g_autofree char *list = list_in_words(known, LISTED_VALUES);
    bool is_logic = slice_matches(slice_of(value->text), "^not | and ");
    g_autofree char *message = g_strdup_printf(
        "no row has '%.60s' under '%.60s', which has %s%s", value->text, title,
        *list ? list : "nothing",
        is_logic ? "; 'where' takes one column, and lists its values with commas" : "");
    return refuse_statement(b, s, value->place, message, error);
}
