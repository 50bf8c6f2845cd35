/* Amounts become numbers. Names, codes, and numbers that a spreadsheet would round stay text. */
#include "cli/write/cell_value.h"

#include "cli/xlsx/cell_format.h"

enum { MOST_EXPONENT = 290 };

/* Whether a cell in a column with no role is a quantity. 007, +49 30 123 and 12E3 are codes
 * instead. */
static bool is_quantity(const sheet_layout *layout, slice cell, const numeral *n) {
    return (!n->doubt || (n->doubt == '.' && layout->delimiter == ',')) &&
           !(cell.at[0] == '0' && g_ascii_isdigit(cell.at[1])) &&
           !(cell.at[0] == '+' && !strchr(cell.at, '%')) &&
           (!strchr(cell.at, ' ') || *n->currency || strchr(cell.at, '%')) &&
           !strchr(".,", cell.at[cell.length - 1]) &&
           !strpbrk(cell.at, "eABCDEFGHIJKLMNOPQRSTUVWXYZ'(");
}

/* Counts the digits on either side of the point. Returns whether a spreadsheet keeps them all. */
static bool count_digits(cell_value *value) {
    pannier_decimal number = value->read.number;
    int significant = 0;
    for (; number.digits != 0 && number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    for (int64_t rest = number.digits; rest != 0; rest /= 10)
        significant++;
    value->places = significant > 0 ? MAX(-number.exponent, 0) : 0;
    value->whole_digits = MAX(significant + number.exponent, 1);
    return !number.truncated && ABS(number.exponent) < MOST_EXPONENT &&
           significant <= WORKBOOK_DIGITS;
}

bool cell_value_read(const sheet_layout *layout, slice cell, const cell_form *form,
                     cell_value *value) {
    bool known = form->kind == CELL_NUMBER;
    /* Only in a text file can a cell of text be a number. */
    bool possible = layout->delimiter && (form->use == USE_AMOUNT || form->use == USE_OTHER);
    if (cell.length == 0 || !(known || possible))
        return false;
    char mark = (char)(known ? '.' : layout->mark);
    value->percent = !numeral_read(cell.at, cell.length, mark, &value->read);
    return (!value->percent || numeral_read_percent(cell, mark, &value->read)) &&
           count_digits(value) &&
           (known || form->use == USE_AMOUNT || is_quantity(layout, cell, &value->read));
}

double cell_value_stored(const cell_value *value) {
    char text[NUMERAL_BYTES];
    pannier_decimal number = value->read.number;
    return g_ascii_strtod(
        numeral_write(text, number.digits, number.exponent - (value->percent ? 2 : 0)), NULL);
}
