/* Makes the rows that --output writes. */
#ifndef CLI_WRITE_ANSWER_ROWS_H
#define CLI_WRITE_ANSWER_ROWS_H

#include "cli/read/reader.h"
#include "cli/write/answer.h"

/* Visits the input's rows with a `chosen` column for each selection, or with --transpose, a row. */
bool answer_rows(const answer *a, const source *from, row_visitor *visit, void *context,
                 GError **error);

#endif
