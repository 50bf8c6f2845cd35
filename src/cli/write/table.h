/* Tables on standard output. Rows are made twice, once to measure and once to print, so that a long
 * table needs no memory. */
#ifndef CLI_WRITE_TABLE_H
#define CLI_WRITE_TABLE_H

#include "cli/write/answer.h"

enum { MOST_COLUMNS = 40 };

typedef struct table {
    bool printing;
    size_t column;
    size_t owed;        /* the spaces to print if another cell follows */
    size_t widest_cell; /* A wider cell pushes the rest of its row aside. */
    size_t widths[MOST_COLUMNS];
} table;

/* Adds a cell that is aligned to the left. */
void put_words(table *t, const char *text);

/* These add a cell that is aligned to the right. */
void put_title(table *t, const char *text);
void put_number(table *t, int64_t digits, int32_t exponent);

void end_row(table *t);
void print_table(const answer *a, void (*put_rows)(table *t, const answer *a));

#endif
