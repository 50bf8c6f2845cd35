/* Sets the limits on reading from the options, and checks them. */
#include "cli/instance/read_limits.h"

#include "cli/instance/instance.h"
#include "cli/text/failure.h"

#include <sys/resource.h>

/* These minimums let an ordinary file be read under a limit that is meant to cut the solve
 * short. */
enum { LEAST_SECONDS = 1, LEAST_MIB = 16, USUAL_GIB = 4 };

/* The default limit is half of the free memory, since a growing array briefly holds two copies.
 * Finding it opens twenty files, so that is done once for all the inputs. */
static size_t usual_bytes(void) {
    static size_t bytes;
    if (bytes == 0) {
        size_t half = pannier_available_memory() / 2;
        bytes = CLAMP(half, (size_t)LEAST_MIB << 20, (size_t)USUAL_GIB << 30);
    }
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? MIN(bytes, limit.rlim_cur / 4) : bytes;
}

static bool allows_threads(const pannier_options *o) {
    return o->threads > 0 ? o->threads > 1 : g_strcmp0(g_getenv("OMP_NUM_THREADS"), "1") != 0;
}

read_limits read_limits_of(const settings *s, const GPtrArray *found) {
    const pannier_options *o = &s->options;
    return (read_limits){.seconds = o->time_limit > 0 ? MAX(o->time_limit, LEAST_SECONDS) : 0,
                         .start = g_get_monotonic_time(),
                         .bytes = o->memory_limit ? MAX(o->memory_limit, (size_t)LEAST_MIB << 20)
                                                  : usual_bytes(),
                         .found = found,
                         .second_thread = allows_threads(o)};
}

int read_limits_milliseconds_left(const read_limits *a) {
    double left = a->seconds * 1e3 - (double)(g_get_monotonic_time() - a->start) / 1e3;
    return a->seconds == 0 ? -1 : left > 0 ? (int)MIN(left + 1, G_MAXINT) : 0;
}

bool read_limits_check(read_limits *a, size_t buffers, GError **error) {
    if (!a->found)
        return true;
    if (a->seconds > 0 && read_limits_milliseconds_left(a) == 0)
        return fail(error,
                    "the input has not ended within the time limit of %g s; raise --time-limit",
                    a->seconds);
    for (; a->counted + 1 < a->found->len; a->counted++)
        a->counted_bytes += instance_bytes(a->found->pdata[a->counted]);
    size_t last = a->found->len > 0 ? instance_bytes(a->found->pdata[a->counted]) : 0;
    return a->counted_bytes + last + a->held + buffers <= a->bytes ||
           fail(error, "the input does not fit the memory limit of %zu MiB; raise --memory-limit",
                a->bytes >> 20);
}
