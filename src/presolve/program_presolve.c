/* Replaces the program by its subprogram for as long as that is much smaller. */
#include "presolve/program_presolve.h"

#include "presolve/formulation.h"
#include "presolve/subprogram.h"
#include "runtime/stats.h"

/* A round that leaves over this share of the variables and entries is the last. So all the rounds
 * together take at most ten times the first. */
static const double LAST_SHARE = 0.9;

static size_t size_of(const pn_program *program) { return program->n + program->entries; }

static pn_outcome reduce_once(pn_program *program, bool dual) {
    pn_domain domain;
    pn_program reduced;
    if (!pn_domain_begin(program, &domain))
        return PN_NO_MEMORY;
    pn_outcome outcome = pn_make_subprogram(
        &domain, (pn_subprogram_options){.dual = dual, .only_if_smaller = true}, &reduced);
    pn_tally(program->model->run, PN_FIXED, domain.trail_length);
    pn_domain_end(&domain);
    if (outcome != PN_FOUND) {
        pn_program_end(&reduced);
        return outcome;
    }
    pn_program_end(program);
    *program = reduced;
    return PN_OPEN;
}

pn_outcome pn_reduce_program(pn_program *program, bool dual) {
    pn_outcome outcome = PN_OPEN;
    for (bool shrinks = true; shrinks && outcome == PN_OPEN;) {
        size_t size = size_of(program);
        outcome = reduce_once(program, dual);
        shrinks = (double)size_of(program) < LAST_SHARE * (double)size;
    }
    return outcome;
}

pn_outcome pn_presolve_program(const pn_model *model, const pn_pool *earlier, bool dual,
                               pn_program *program) {
    pn_technique outer = pn_enter(model->run, PN_PROPAGATION);
    pn_outcome outcome = pn_formulate(model, earlier, program) ? pn_reduce_program(program, dual)
                                                               : pn_failure(model->run);
    pn_leave(model->run, outer);
    return outcome;
}
