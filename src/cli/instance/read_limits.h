/* The time and the memory that reading one file may take. */
#ifndef CLI_INSTANCE_READ_LIMITS_H
#define CLI_INSTANCE_READ_LIMITS_H

#include "cli/instance/settings.h"

/* A zeroed struct sets no limits. */
typedef struct read_limits {
    double seconds;
    gint64 start;
    size_t bytes;
    size_t held;            /* the bytes that readers hold besides the instances */
    const GPtrArray *found; /* the instances; only the last may still change */
    unsigned counted;
    size_t counted_bytes;
    bool second_thread; /* One may be started. */
} read_limits;

read_limits read_limits_of(const settings *s, const GPtrArray *found);

/* Fails if the time is up or the memory is exceeded. `buffers` is the caller's own share of
 * bytes. */
bool read_limits_check(read_limits *a, size_t buffers, GError **error);

/* Returns a timeout for poll, which is -1 if there is no time limit. */
int read_limits_milliseconds_left(const read_limits *a);

#endif
