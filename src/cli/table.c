#include "cli/table.h"

#include "cli/failure.h"
#include "cli/numeral.h"

#include <stdio.h>

enum { WIDEST = 48 };

static size_t width_of(const char *text) {
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += c < 128 ? 1 : g_unichar_iszerowidth(c) ? 0 : 1 + (size_t)g_unichar_iswide(c);
    }
    return width;
}

static void put(table *t, const char *text, bool left) {
    size_t width = MIN(width_of(text), WIDEST);
    size_t *widest = &t->widths[t->column++];
    *widest = MAX(*widest, width);
    int padding = (int)(*widest - width);
    if (t->printing)
        printf("%*s%s", t->owed + 2 + (left ? 0 : padding), "", text);
    t->owed = left ? padding : 0;
}

void put_words(table *t, const char *text) {
    g_autofree char *safe = printable(text);
    put(t, safe, true);
}

void put_title(table *t, const char *text) {
    g_autofree char *safe = printable(text);
    put(t, safe, false);
}

void put_number(table *t, int64_t digits, int32_t exponent) {
    char text[NUMERAL_BYTES];
    put(t, numeral_write(text, digits, exponent), false);
}

void end_row(table *t) {
    t->column = 0;
    t->owed = 0;
    if (t->printing)
        putchar('\n');
}

void print_table(const answer *a, void (*put_rows)(table *t, const answer *a)) {
    table t = {0};
    put_rows(&t, a);
    t.printing = true;
    put_rows(&t, a);
}
