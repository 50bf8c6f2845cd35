/* The limit on what all calls in the process may hold together: most of what the machine has free.
 * A call that would pass it gets a failed allocation, and can turn to a method that needs less,
 * where the kernel would have killed the process. */
#ifndef PN_CEILING_H
#define PN_CEILING_H

#include <stdbool.h>
#include <stddef.h>

/* Whether this much more would fit now. */
bool pn_ceiling_allows(size_t bytes);

/* False, charging nothing, if that would pass the ceiling. */
bool pn_ceiling_charge(size_t bytes);
void pn_ceiling_refund(size_t bytes);

/* In a child after fork: the parent's calls are gone. */
void pn_ceiling_after_fork(void);

#endif
