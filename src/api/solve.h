/* Answers to a problem that has been read. Neither is ever NULL. */
#ifndef PN_SOLVE_H
#define PN_SOLVE_H

#include "api/plain_root.h"

/* The best selection. */
pannier_result *pn_answer_selection(pn_plain_root *root);

/* The best value at each budget. */
pannier_result *pn_answer_frontier(pn_plain_root *root);

#endif
