/* Builds the decision diagram of a program's counts, which diagram.h describes. */
#ifndef PN_BOUND_DECISION_DIAGRAM_H
#define PN_BOUND_DECISION_DIAGRAM_H

#include "bound/diagram.h"

/* PN_FOUND; PN_OPEN unless a few counts cover every variable, or the only rule is differ_by; or a
 * failure. End it whatever the outcome. */
pn_outcome pn_build_diagram(const pn_program *program, pn_diagram *diagram);
void pn_diagram_end(pn_diagram *diagram);

#endif
