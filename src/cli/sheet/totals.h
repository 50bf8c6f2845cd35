/* Rows of a sheet that sum up others. They are never left out or kept on a guess.
 *
 * Some declare themselves as they are read, by a label, a formula or a place in a table. The rest
 * show only in their numbers, and subtotals.c looks for those once all the rows are known. */
#ifndef CLI_SHEET_TOTALS_H
#define CLI_SHEET_TOTALS_H

#include "cli/instance/instance.h"
#include "cli/sheet/rows.h"

/* What is known of a row that has become an item for now. */
enum {
    ROW_NO_VALUE = 1 << 0,
    ROW_NO_WEIGHT = 1 << 1,
    ROW_INCOMPLETE = 1 << 2, /* It lacks a number that it needs. */
    ROW_EXCLUDED = 1 << 3,
    ROW_ENDS_BLOCK = 1 << 4, /* A declared total follows it. */
    ROW_ENDS_SUM = 1 << 5,   /* That total is the sum of every row since the previous one. */
    ROW_SUBTOTAL = 1 << 6
};

enum { LISTED_TOTALS = 8 };

typedef struct totals {
    totals_rule rule;
    instance *in;
    bool percent;       /* The values are percentages, whose total need not be their sum. */
    double run[2];      /* the sums of the values and the weights since the last declared total */
    double largest[2];  /* the largest value and weight; infinite once one has been negative */
    GByteArray *traits; /* each item's ROW_ flags */
    bool declared;      /* Some total has declared itself. */
    GPtrArray *places;  /* the places of the first few totals that are left out */
} totals;

totals totals_begin(const settings *s, instance *in);
void totals_end(totals *t);

/* Whether the value, or the weight, is a column that a total would add up. */
bool totals_add_up(const totals *t, int role);

/* Whether a text has a word for a total, in some language. That proves nothing by itself. */
bool has_word_for_total(const char *text);

/* Whether a row is a total by its label alone, or by its formulas in a workbook. */
bool totals_are_declared(const totals *t, const row *r);

/* Whether a row has a word for a total, and its numbers are the sums since the last declared
 * total. */
bool totals_are_summed(const totals *t, const row *r, pannier_decimal value, pannier_decimal weight,
                       uint8_t traits);

/* Records a row that has become an item. */
void totals_add_row(totals *t, const instance_item *item, uint8_t traits);

/* Records a declared total. `sum` is its weight, or its value if there are no weights. */
void totals_end_block(totals *t, pannier_decimal sum);

/* Leaves a total out. Fails unless the user has said --totals skip. */
bool totals_leave_out(totals *t, unsigned line, GError **error);

void totals_note_left_out(const totals *t);

#endif
