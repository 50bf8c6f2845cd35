/* Slices of UTF-8 text, and small helpers for comparing and listing text. */
#ifndef CLI_TEXT_SLICE_H
#define CLI_TEXT_SLICE_H

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* A slice borrows its bytes, and need not end with a NUL. */
typedef struct slice {
    const char *at;
    size_t length;
} slice;

static inline slice slice_of(const char *text) {
    return (slice){.at = text, .length = strlen(text)};
}

/* Compares a text with an ASCII word, ignoring case. */
static inline bool slice_is(slice text, const char *word) {
    return text.length == strlen(word) && g_ascii_strncasecmp(text.at, word, text.length) == 0;
}

/* Drops the spaces, tabs and line ends at the start of a text that a NUL follows. */
static inline slice slice_skip_blanks(slice text) {
    size_t blanks = strspn(text.at, " \t\r\n");
    return (slice){.at = text.at + blanks, .length = text.length - blanks};
}

static inline bool has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot && slice_is(slice_of(dot), suffix);
}

/* Searches the first 64 KiB for a regular expression, byte by byte and ignoring case. */
bool slice_matches(slice text, const char *pattern);

/* Joins up to `most` texts with commas, and adds dots if there are more. */
static inline char *list_in_words(const GPtrArray *texts, unsigned most) {
    GString *list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(texts->len, most); i++)
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", (const char *)texts->pdata[i]);
    return g_string_free(g_string_append(list, texts->len > most ? ", ..." : ""), false);
}

/* Joins texts as "A, B and C", with semicolons if one of them has a comma. */
char *list_with_and(const GPtrArray *texts);

/* An empty text counts as digits too. */
static inline bool slice_is_digits(slice text) {
    return strspn(text.at, "0123456789") >= text.length;
}

#endif
