/* Makes the rows of a workbook's summary. */
#ifndef CLI_WRITE_SUMMARY_ROWS_H
#define CLI_WRITE_SUMMARY_ROWS_H

#include "cli/write/answer_rows.h"

/* Visits the status and totals, the budgets and rules, the runners-up and the explanation. */
row_maker summary_rows;

#endif
