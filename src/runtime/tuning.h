/* The thresholds of thresholds.def, which are constants in the product.
 *
 * A build with PN_TUNABLE is for tests and ablation. Tests lower its thresholds, so that small
 * instances take every path, and it leaves out the technique that PANNIER_WITHOUT names. */
#ifndef PN_TUNING_H
#define PN_TUNING_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef struct pn_thresholds {
#define THRESHOLD(type, name, value) type name;
#include "runtime/thresholds.def"
#undef THRESHOLD
    uint64_t without; /* a bit for each pn_technique that is switched off */
} pn_thresholds;

static const pn_thresholds pn_default_tuning = {
#define THRESHOLD(type, name, value) .name = (value),
#include "runtime/thresholds.def"
#undef THRESHOLD
};

#ifdef PN_TUNABLE
extern pn_thresholds pn_tuning;
#else
#define pn_tuning pn_default_tuning
#endif

/* For choices between techniques. Unlike log2, it is the same with any C library. */
static inline double pn_rough_log2(double x) {
    int exponent = 0;
    double fraction = frexp(x, &exponent);
    return 2 * fraction + exponent - 2;
}

#endif
