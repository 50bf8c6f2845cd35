/* A workbook's number formats, as far as they change what a number means. */
#ifndef CLI_XLSX_CELL_FORMAT_H
#define CLI_XLSX_CELL_FORMAT_H

#include "cli/sheet/rows.h"
#include "cli/text/numeral.h"

enum { WORKBOOK_DIGITS = 15 /* that spreadsheet programs keep and show */ };

/* It borrows the code, which is NULL for a built-in format. */
cell_format cell_format_of(int id, const char *code);

/* Turns a stored number into the text that CSV would have, and gives its kind and size to `form`,
 * which has its format. False if it is no number. */
bool cell_show(slice stored, bool from_1904, cell_form *form, char text[NUMERAL_BYTES]);

/* The same for a date or a time as strict workbooks store it, in ISO 8601. */
bool cell_show_iso_date(const char *stored, cell_form *form, char text[NUMERAL_BYTES]);

#endif
