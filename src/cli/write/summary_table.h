/* The small tables of a workbook's summary. They share five columns: a name, three figures and a
 * remark. */
#ifndef CLI_WRITE_SUMMARY_TABLE_H
#define CLI_WRITE_SUMMARY_TABLE_H

#include "cli/write/row_builder.h"

enum { SUMMARY_FIGURES = 3, SUMMARY_COLUMNS = SUMMARY_FIGURES + 2 };

/* Any text may be NULL, for an empty cell. */
typedef struct summary_line {
    const char *name;
    figure figures[SUMMARY_FIGURES];
    const char *remark;
    bool chosen;
} summary_line;

/* Borrows a number that is written as in JSON, or NULL. */
static inline figure figure_of(const char *number) {
    return (figure){.text = (char *)number, .is_number = number != NULL};
}

/* Leaves a blank row before the heading. */
void summary_heading(row_builder *b, const char *heading);
void summary_titles(row_builder *b, const char *const titles[SUMMARY_COLUMNS]);
void summary_add(row_builder *b, summary_line line);

/* Adds a sentence that runs across the columns, after its label if it has one. */
void summary_note(row_builder *b, const char *label, const char *sentence);

#endif
