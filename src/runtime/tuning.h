/* The thresholds of thresholds.def. Only tests write to them, so that small instances take every
 * path. */
#ifndef PN_TUNING_H
#define PN_TUNING_H

#include <stddef.h>
#include <stdint.h>

typedef struct pn_thresholds {
#define THRESHOLD(type, name, value) type name;
#include "runtime/thresholds.def"
#undef THRESHOLD
} pn_thresholds;

extern pn_thresholds pn_tuning;

#endif
