/* Makes the rows that --output writes for a frontier, which must have its selections. */
#ifndef CLI_WRITE_FRONTIER_ROWS_H
#define CLI_WRITE_FRONTIER_ROWS_H

#include "cli/write/answer_rows.h"

/* Visits a row for each point: its totals, its step, what it adds and drops, and all its items. */
row_maker frontier_rows;

/* The same for a workbook, whose cells are short. It leaves out the list of all items. */
row_maker frontier_brief_rows;

/* Visits a row for each item that some point takes, with a column of copies for each point. */
row_maker frontier_item_rows;

#endif
