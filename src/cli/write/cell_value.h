/* Decides whether a cell goes into a workbook as a number. */
#ifndef CLI_WRITE_CELL_VALUE_H
#define CLI_WRITE_CELL_VALUE_H

#include "cli/sheet/rows.h"

typedef struct cell_value {
    numeral read; /* 5% is 5 */
    bool percent;
    int places; /* the digits after its point, without final zeros */
    int whole_digits;
} cell_value;

/* Returns false if the cell is to stay text. */
bool cell_value_read(const sheet_layout *layout, slice cell, const cell_form *form,
                     cell_value *value);

/* The number that a workbook stores: 5% is 0.05. */
double cell_value_stored(const cell_value *value);

#endif
