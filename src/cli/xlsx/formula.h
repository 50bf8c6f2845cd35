/* Tells a total from the other formulas that an item may have. */
#ifndef CLI_XLSX_FORMULA_H
#define CLI_XLSX_FORMULA_H

#include <stddef.h>

/* Returns SUMS_DOWN or SUMS_ACROSS if a cell's formula does nothing but add up other cells of its
 * own column or row, and otherwise 0. */
unsigned formula_sums(const char *formula, unsigned line, size_t column);

#endif
