/* Normalises labels for comparison, and recognises placeholders such as n/a. */
#include "cli/text/labels.h"

char *label_trim(slice text) {
    g_autofree char *valid = g_utf8_make_valid(text.at, (gssize)text.length);
    const char *start = valid;
    while (*start && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    const char *end = start + strlen(start);
    while (end > start && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return g_strndup(start, (size_t)(end - start));
}

/* Whether a character is a soft hyphen, a space of no width, or a mark of direction. */
static bool is_invisible(gunichar c) {
    return c == 0xad || c == 0x200b || c == 0x200e || c == 0x200f || c == 0x2060 || c == 0xfeff;
}

char *label_fold(slice text) {
    g_autofree char *valid = g_utf8_make_valid(text.at, (gssize)text.length);
    g_autofree char *normal = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKD);
    g_autofree char *lower = g_utf8_casefold(normal, -1);
    GString *folded = g_string_new(NULL);
    bool gap = false;
    for (const char *at = lower; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        gap |= g_unichar_isspace(c) && folded->len > 0;
        if (g_unichar_isspace(c) || is_invisible(c))
            continue;
        if (gap)
            g_string_append_c(folded, ' ');
        g_string_append_unichar(folded, c);
        gap = false;
    }
    return g_string_free(folded, false);
}

char *label_comparable(slice cell, bool folded) {
    char *text = folded ? label_fold(cell) : label_trim(cell);
    char *point = text + strspn(text, "-0123456789");
    if (folded && point > text && *point == '.' && !point[1 + strspn(point + 1, "0")])
        *point = '\0';
    return text;
}

char *label_loose(slice text) {
    g_autofree char *folded = label_fold(text);
    GString *loose = g_string_new(folded);
    g_string_replace(loose, " ", "", 0);
    while (loose->len > 0 && strchr(".,;:", loose->str[loose->len - 1]))
        g_string_truncate(loose, loose->len - 1);
    return g_string_free(loose, false);
}

static bool is_dashes(const char *text) {
    while (*text && (g_unichar_type(g_utf8_get_char(text)) == G_UNICODE_DASH_PUNCTUATION ||
                     g_utf8_get_char(text) == 0x2212))
        text = g_utf8_next_char(text);
    return !*text;
}

/* Whether a label is a spreadsheet's error, in any language: #DIV/0!, #NAME?, #WERT!, #NV,
 * Err:502. */
static bool is_error(const char *folded) {
    static const char *const unavailable[] = {"#n/a", "#nv", "#n/d", "#n/b", "#saknas", NULL};
    size_t length = strlen(folded);
    if (g_str_has_prefix(folded, "err:"))
        return length == 7 && strspn(folded + 4, "0123456789") == 3;
    return *folded == '#' && length > 2 && !g_ascii_isdigit(folded[1]) &&
           (strchr("!?", folded[length - 1]) || g_strv_contains(unavailable, folded));
}

bool label_is_placeholder(const char *folded) {
    static const char *const words[] = {"n/a",     "n.a.",    "n.a",  "null",   "(null)",
                                        "nan",     "<na>",    "none", "(none)", "\\n",
                                        "(blank)", "(empty)", NULL};
    return is_dashes(folded) || g_strv_contains(words, folded) || is_error(folded);
}

bool cell_is_placeholder(slice cell) {
    static const char *const words[] = {"na",  "?",   "??",  "???", ".",       "..",
                                        "...", "tbd", "tba", "tbc", "unknown", NULL};
    g_autofree char *folded = label_fold(cell);
    const char *bare = folded; /* Accountants write "$ -" for nothing. */
    while (*bare &&
           (*bare == ' ' || g_unichar_type(g_utf8_get_char(bare)) == G_UNICODE_CURRENCY_SYMBOL))
        bare = g_utf8_next_char(bare);
    return label_is_placeholder(bare) || g_strv_contains(words, bare);
}

bool read_mark(slice cell, bool *marked) {
    static const char *const yes[] = {"yes", "y", "true", "1", "1.0", "x", NULL};
    static const char *const no[] = {"no", "n", "false", "0", "0.0", NULL};
    g_autofree char *word = label_fold(cell);
    *marked = g_strv_contains(yes, word);
    return *marked || g_strv_contains(no, word) || is_dashes(word);
}
