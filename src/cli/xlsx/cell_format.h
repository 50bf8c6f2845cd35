/* A workbook's number formats, as far as they change what a number means. */
#ifndef CLI_XLSX_CELL_FORMAT_H
#define CLI_XLSX_CELL_FORMAT_H

#include "cli/sheet/rows.h"
#include "cli/text/numeral.h"

enum { WORKBOOK_DIGITS = 15 /* the digits that spreadsheet programs keep and show */ };

/* Reads a format. The result borrows the code, which is NULL for a built-in format. */
cell_format cell_format_of(int id, const char *code);

/* Turns a stored number into the text that CSV would have. It reads the format in `form`, and sets
 * the kind and the number there. Returns false if the cell holds no number. */
bool cell_show(slice stored, bool from_1904, cell_form *form, char text[NUMERAL_BYTES]);

/* Does the same for a date or a time in ISO 8601, as strict workbooks store it. */
bool cell_show_iso_date(const char *stored, cell_form *form, char text[NUMERAL_BYTES]);

#endif
