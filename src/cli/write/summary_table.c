/* Adds the rows of the summary's tables. Text is cut to a length that a cell can show. */
#include "cli/write/summary_table.h"

enum { LONGEST_TEXT = 4000 };

static void add_text(row_builder *b, const char *text, cell_use use) {
    g_autofree char *start = g_strndup(text ? text : "", text ? strnlen(text, LONGEST_TEXT) : 0);
    row_add_text(b, start, use);
}

void summary_heading(row_builder *b, const char *heading) {
    if (b->line > 1)
        row_end(b);
    add_text(b, heading, USE_HEADING);
    row_end(b);
}

void summary_titles(row_builder *b, const char *const titles[SUMMARY_COLUMNS]) {
    for (size_t i = 0; i < SUMMARY_COLUMNS; i++)
        add_text(b, titles[i], USE_TITLE);
    row_end(b);
}

void summary_add(row_builder *b, summary_line line) {
    b->mark = line.chosen ? MARK_CHOSEN : MARK_LISTED;
    add_text(b, line.name, USE_NAME);
    for (size_t i = 0; i < SUMMARY_FIGURES; i++)
        if (line.figures[i].text)
            row_add_figure(b, line.figures[i]);
        else
            row_add_text(b, "", USE_AMOUNT);
    add_text(b, line.remark, USE_LABEL);
    row_end(b);
}

void summary_note(row_builder *b, const char *label, const char *sentence) {
    if (label)
        add_text(b, label, USE_LABEL);
    add_text(b, sentence, USE_NOTE);
    while (b->cells->len < SUMMARY_COLUMNS)
        row_add_text(b, "", USE_LABEL);
    row_end(b);
}
