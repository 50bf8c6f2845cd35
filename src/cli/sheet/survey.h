/* Samples the columns that have no role, to find one that names the items. */
#ifndef CLI_SHEET_SURVEY_H
#define CLI_SHEET_SURVEY_H

#include "cli/sheet/state.h"

/* Sets the column of names, and the column that marks debits and credits, if there are any. */
bool sheet_survey_columns(sheet *s, row_source *rows, GError **error);

/* Returns 0 for a word such as "debit", 1 for one such as "credit", and otherwise -1. */
int side_of_ledger(slice cell);

#endif
