/* Makes the rows that --output writes. */
#ifndef CLI_WRITE_ANSWER_ROWS_H
#define CLI_WRITE_ANSWER_ROWS_H

#include "cli/read/reader.h"
#include "cli/write/answer.h"

/* Visits the rows of a CSV file, or of one of a workbook's sheets. Returns false on an error. */
typedef bool row_maker(const answer *a, const source *from, row_visitor *visit, void *context,
                       GError **error);

/* Visits the input's rows with a `chosen` column for each selection, or with --transpose, a row. */
row_maker answer_rows;

/* The same for a workbook. It leaves the words of an explanation to the summary. */
row_maker answer_brief_rows;

/* Says so if that many of the cells written were formulas with no stored value. */
void note_uncomputed(const answer *a, size_t count);

#endif
