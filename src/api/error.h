/* Why a call ends with no search: it is refused, or presolve has proved that no selection obeys the
 * rules. The stages return false and leave the reason here. If they leave none, the run has halted
 * or memory has run out. */
#ifndef PN_API_ERROR_H
#define PN_API_ERROR_H

#include "pannier.h"

#include <stdbool.h>

enum { PN_MOST_PIECES = 6 };

/* As pannier_result.cause: words and the names of rules in turn, and then NULL. The strings live
 * for ever. */
typedef struct pn_cause {
    const char *pieces[PN_MOST_PIECES + 1];
} pn_cause;

#define PN_CAUSE(...) ((pn_cause){.pieces = {__VA_ARGS__}})

enum { PN_NO_LIST, PN_CONSTRAINTS, PN_NEEDS, PN_CONFLICTS };

/* One of the caller's linear rules. */
typedef struct pn_rule_name {
    uint32_t list, index;
    const char *name; /* the caller's own, or NULL */
} pn_rule_name;

typedef struct pn_error {
    pannier_error code; /* PANNIER_OK unless the call is refused */
    bool infeasible;
    bool of_group; /* the cause is the item's group, and not the item */
    pn_cause cause;
    const char *remedy; /* the rule that would permit it, or NULL */
    size_t item;        /* the caller's position, or SIZE_MAX */
    pn_rule_name rule;
} pn_error;

#define PN_VALUES_OVERFLOW "the total of the values overflows 2^63 - 1"

#define PN_CHOSEN_WEIGHTS_OVERFLOW "the total of the chosen weights overflows 2^63 - 1"

#define PN_WEIGHT_OVERFLOW pn_refusal(PANNIER_ERROR_OVERFLOW, PN_CHOSEN_WEIGHTS_OVERFLOW, SIZE_MAX)

#define PN_NO_ERROR ((pn_error){.item = SIZE_MAX})

/* For a cause that names no rule. */
static inline pn_error pn_refusal(pannier_error code, const char *cause, size_t item) {
    return (pn_error){.code = code, .cause = PN_CAUSE(cause), .item = item};
}

#endif
