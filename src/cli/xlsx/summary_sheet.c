/* Knows the summary by its first cell, which lasts when another program saves the workbook. */
#include "cli/xlsx/summary_sheet.h"

#include "cli/xlsx/worksheet.h"

static bool inspect_first_row(void *context, const row *r, GError **error) {
    (void)error;
    *(bool *)context = r->line == 1 && strcmp(row_cell(r, 0).at, SUMMARY_HEADING) == 0;
    return false;
}

bool workbook_is_at_summary(workbook *book) {
    g_autoptr(GError) error = NULL;
    row_source rows = workbook_rows(book);
    bool found = false;
    return rows.visit(&rows, true, inspect_first_row, &found, &error) && found;
}
