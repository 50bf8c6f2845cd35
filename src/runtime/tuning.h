/* The thresholds of thresholds.def. Only tests write to them, so that small instances take every
 * path. */
#ifndef PN_TUNING_H
#define PN_TUNING_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef struct pn_thresholds {
#define THRESHOLD(type, name, value) type name;
#include "runtime/thresholds.def"
#undef THRESHOLD
} pn_thresholds;

extern pn_thresholds pn_tuning;

/* For choices between techniques. Unlike log2, it is the same with any C library. */
static inline double pn_rough_log2(double x) {
    int exponent = 0;
    double fraction = frexp(x, &exponent);
    return 2 * fraction + exponent - 2;
}

#endif
