#include "runtime/tuning.h"

pn_thresholds pn_tuning = {
#define THRESHOLD(type, name, value) .name = (value),
#include "runtime/thresholds.def"
#undef THRESHOLD
};
