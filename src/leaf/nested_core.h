/* A core of thousands of items, solved by the leaf itself.
 *
 * Each turn of a technique for structure takes many passes over the free items. Where those are
 * very many, those that are cheapest to flip usually have the same structure, and are enough for an
 * equally good selection. So the leaf first searches a core of a few times sqrt(n) items, with the
 * others held, on which those passes cost little. That only finds selections, and bounds nothing.
 */
#ifndef PN_LEAF_NESTED_CORE_H
#define PN_LEAF_NESTED_CORE_H

#include "structure/rewriting.h"

void pn_solve_nested_core(pn_attempt *attempt);

#endif
