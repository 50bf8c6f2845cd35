/* Limits each item to the copies that can fit, and one of no value to those that can be of use. */
#ifndef PN_CLIP_H
#define PN_CLIP_H

#include "api/rules/layout.h"

/* Converts the weights on the way. No count is unlimited afterwards. False after a setback. */
bool pn_clip_copies(pn_layout *layout);

#endif
