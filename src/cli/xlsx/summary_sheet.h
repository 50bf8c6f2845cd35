/* The summary that --output adds to a workbook. It holds no items, though its titles look like
 * theirs. */
#ifndef CLI_XLSX_SUMMARY_SHEET_H
#define CLI_XLSX_SUMMARY_SHEET_H

#include "cli/xlsx/workbook.h"

/* Its first cell. */
#define SUMMARY_HEADING "Solved by pannier"

/* Whether the current sheet is such a summary. */
bool workbook_is_at_summary(workbook *book);

#endif
