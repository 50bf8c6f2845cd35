/* Aligns the cells of a table, by their width on a terminal. */
#include "cli/write/table.h"

#include "cli/text/failure.h"
#include "cli/text/numeral.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { WIDEST = 48 };

static void put(table *t, const char *text, size_t width, bool left) {
    assert(t->column < MOST_COLUMNS);
    size_t *widest = &t->widths[t->column++];
    width = MIN(width, t->widest_cell);
    *widest = MAX(*widest, width);
    size_t padding = *widest - width;
    if (!*text) { /* No line ends with spaces. */
        t->owed += 2 + padding;
        return;
    }
    for (size_t i = t->printing ? t->owed + 2 + (left ? 0 : padding) : 0; i > 0; i--)
        putchar_unlocked(' ');
    for (; t->printing && *text; text++)
        putchar_unlocked(*text);
    t->owed = left ? padding : 0;
}

static void put_safely(table *t, const char *text, bool left) {
    size_t plain = 0;
    while (text[plain] >= ' ' && text[plain] <= '~')
        plain++;
    g_autofree char *safe = text[plain] ? printable(text) : NULL;
    put(t, safe ? safe : text, safe ? terminal_width(safe) : plain, left);
}

void put_words(table *t, const char *text) { put_safely(t, text, true); }
void put_title(table *t, const char *text) { put_safely(t, text, false); }

void put_number(table *t, int64_t digits, int32_t exponent) {
    char text[NUMERAL_BYTES];
    put(t, text, strlen(numeral_write(text, digits, exponent)), false);
}

void end_row(table *t) {
    t->column = 0;
    t->owed = 0;
    if (t->printing)
        putchar_unlocked('\n');
}

void print_table(const answer *a, void (*put_rows)(table *t, const answer *a)) {
    table t = {.widest_cell = WIDEST};
    put_rows(&t, a);
    t.printing = true;
    put_rows(&t, a);
}
