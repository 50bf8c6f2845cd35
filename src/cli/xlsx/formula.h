/* Tells a total from the other formulas that an item may have. */
#ifndef CLI_XLSX_FORMULA_H
#define CLI_XLSX_FORMULA_H

#include <stddef.h>

/* SUMS_DOWN or SUMS_ACROSS if the formula of the cell at this place does nothing but add up other
 * cells of its own column or row, and otherwise 0. */
unsigned formula_sums(const char *formula, unsigned line, size_t column);

#endif
