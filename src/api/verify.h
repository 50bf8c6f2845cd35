/* The last check of a selection, against the caller's own arrays. */
#ifndef PN_VERIFY_H
#define PN_VERIFY_H

#include "api/plain_root.h"

typedef enum pn_finding {
    PN_CONFIRMED,
    PN_TOO_HEAVY, /* it fits only because the weights were rounded down */
    PN_WRONG
} pn_finding;

/* Checks that the chosen items fit and are worth the result's value, and sets its other totals. The
 * run must not halt. */
pn_finding pn_verify(pannier_result *result, const pn_plain_root *root);

#endif
