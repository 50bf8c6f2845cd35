/* The time and the memory that reading one file may take. */
#ifndef CLI_INSTANCE_ALLOWANCE_H
#define CLI_INSTANCE_ALLOWANCE_H

#include "cli/instance/settings.h"

/* Zero allows anything. */
typedef struct allowance {
    double seconds;
    gint64 start;
    size_t bytes;
    size_t held;            /* by readers, beside the instances */
    const GPtrArray *found; /* of those; only the last may still change */
    unsigned counted;
    size_t counted_bytes;
} allowance;

allowance allowance_of(const settings *s, const GPtrArray *found);

/* `buffers` are the bytes that the caller holds just now. */
bool allowance_check(allowance *a, size_t buffers, GError **error);

/* Until the time is up, for poll. */
int allowance_milliseconds(const allowance *a);

#endif
