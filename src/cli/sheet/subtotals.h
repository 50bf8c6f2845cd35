/* Finds the totals rows that show only in their numbers. */
#ifndef CLI_SHEET_SUBTOTALS_H
#define CLI_SHEET_SUBTOTALS_H

#include "cli/sheet/totals.h"

/* Marks them with ROW_SUBTOTAL once all rows are read, or fails as totals_leave_out does. */
bool subtotals_find(totals *t, GError **error);

#endif
