/* The time and the memory that reading one file may take. */
#ifndef CLI_INSTANCE_READ_LIMITS_H
#define CLI_INSTANCE_READ_LIMITS_H

#include "cli/instance/settings.h"

/* Zero allows anything. */
typedef struct read_limits {
    double seconds;
    gint64 start;
    size_t bytes;
    size_t held;            /* by readers, beside the instances */
    const GPtrArray *found; /* of those; only the last may still change */
    unsigned counted;
    size_t counted_bytes;
} read_limits;

read_limits read_limits_of(const settings *s, const GPtrArray *found);

/* `buffers` are the bytes that the caller holds just now. */
bool read_limits_check(read_limits *a, size_t buffers, GError **error);

/* Until the time is up, for poll. */
int read_limits_milliseconds_left(const read_limits *a);

#endif
