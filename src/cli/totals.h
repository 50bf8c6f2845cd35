/* Rows of a spreadsheet that sum up others. They are never left out or kept on a guess. */
#ifndef CLI_TOTALS_H
#define CLI_TOTALS_H

#include "cli/instance.h"
#include "cli/rows.h"

typedef struct totals {
    totals_rule rule;
    instance *in;
    bool percent;  /* the values are percentages, whose total need not be their sum */
    double run[2]; /* the values and weights since the last totals row */
} totals;

bool totals_are_labelled(const totals *t, const row *r);

/* Otherwise it adds the item to the run. */
bool totals_are_summed(totals *t, const row *r, const instance_item *item);

/* For a row that is either of those. False if the user must say what to do with it. */
bool totals_pass(totals *t, const row *r, GError **error);

/* Once all rows are read. */
bool totals_check_ends(const totals *t, GError **error);

#endif
