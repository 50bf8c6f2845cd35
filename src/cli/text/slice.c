/* Keeps the regular expressions that it has compiled, since each column's title meets the same few.
 * Some are made from a file's own text, so there is a limit on their number. */
#include "cli/text/slice.h"

enum { MOST_KEPT_PATTERNS = 100, SEARCHED_BYTES = 1 << 16 };

G_LOCK_DEFINE_STATIC(patterns);

/* Returns a new reference, or NULL if the pattern is malformed. */
static GRegex *compile(const char *pattern) {
    static GHashTable *kept;
    G_LOCK(patterns);
    if (!kept)
        kept = g_hash_table_new(g_str_hash, g_str_equal);
    GRegex *regex = g_hash_table_lookup(kept, pattern);
    if (regex) {
        g_regex_ref(regex);
    } else {
        regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_MULTILINE, 0, NULL);
        if (regex && g_hash_table_size(kept) < MOST_KEPT_PATTERNS)
            g_hash_table_insert(kept, (gpointer)g_regex_get_pattern(regex), g_regex_ref(regex));
    }
    G_UNLOCK(patterns);
    return regex;
}

bool slice_matches(slice text, const char *pattern) {
    g_autofree char *copy = g_strndup(text.at, MIN(text.length, SEARCHED_BYTES));
    g_autoptr(GRegex) regex = compile(pattern);
    return regex && g_regex_match(regex, copy, 0, NULL);
}

char *list_with_and(const GPtrArray *texts) {
    const char *separator = ", ";
    for (unsigned i = 0; i < texts->len; i++)
        separator = strchr(texts->pdata[i], ',') ? "; " : separator;
    GString *list = g_string_new(NULL);
    for (unsigned i = 0; i < texts->len; i++)
        g_string_append_printf(list, "%s%s",
                               i == 0               ? ""
                               : i + 1 < texts->len ? separator
                                                    : " and ",
                               (const char *)texts->pdata[i]);
    return g_string_free(list, false);
}
