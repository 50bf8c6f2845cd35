/* Decides which scenarios follow a solve. */
#include "entry/answer.h"

#include "api/solve.h"

pannier_result *pn_answer(const pannier_problem *given, const pn_call *call) {
    pannier_status stop = PANNIER_OPTIMAL;
    return pn_solve_one(given, call, false, &stop);
}

pannier_result *pn_answer_frontier(const pannier_problem *given, const pn_call *call) {
    pannier_status stop = PANNIER_OPTIMAL;
    return pn_solve_one(given, call, true, &stop);
}
