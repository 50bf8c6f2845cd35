/* Calls the library, with a handler for signals and a line of progress. */
#include "cli/command/solve.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static pannier_cancel cancel;

static void on_signal(int number) {
    (void)number;
    pannier_cancel_request(&cancel);
}

static void handle_signals(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool solve_interrupted(void) { return cancel.requested != 0; }

typedef struct watcher {
    double unit; /* the unit of the values */
    bool shown;
} watcher;

static int show_progress(const pannier_progress *progress, void *context) {
    watcher *w = context;
    if (progress->seconds < 1)
        return 0;
    w->shown = true;
    (void)fprintf(stderr, "\r%.1f s", progress->seconds);
    if (isnan(progress->value))
        (void)fprintf(stderr, "  nothing yet  bound %.15g", progress->bound * w->unit);
    else if (progress->bound != 0 || progress->value > 0)
        (void)fprintf(stderr, "  best %.15g  bound %.15g", progress->value * w->unit,
                      progress->bound * w->unit);
    (void)fputs("  (Ctrl-C stops)\033[K", stderr);
    return 0;
}

/* Tells the library how long each runner-up takes to print, so that printing fits the time limit
 * too. JSON lists each one's items, and --output has a cell for every item. The constants are about
 * twice the times measured with a million runners-up. */
static void allow_for_printing(const instance *in, const settings *s, pannier_options *options) {
    double cell = !s->output ? 0 : has_suffix(s->output, ".xlsx") ? 4e-6 : 0.4e-6;
    options->rank_seconds = (s->json ? 1e-6 : 10e-6) + cell * (double)instance_size(in);
    options->rank_item_seconds = s->json ? 0.2e-6 : 0;
}

/* Signals are caught only during the solve, since there is no result to save at other times. */
pannier_result *solve_problem(library_call *call, const pannier_problem *problem,
                              pannier_options options) {
    options.cancel = &cancel;
    handle_signals(on_signal);
    pannier_result *result = call(problem, &options);
    if (!solve_interrupted())
        handle_signals(SIG_DFL);
    return result;
}

pannier_result *solve_instance(instance *in, const settings *s) {
    library_problem p;
    /* Only the result's own units can be scaled back, and not those of points or scenarios. */
    instance_to_problem(in, !s->frontier && !(s->options.flags & PANNIER_EXPLAIN), &p);
    pannier_options options = s->options;
    watcher w = {.unit = pow(10, in->values.exponent)};
    allow_for_printing(in, s, &options);
    options.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    options.context = &w;
    pannier_result *result =
        solve_problem(s->frontier ? pannier_frontier : pannier_solve, &p.problem, options);
    if (w.shown)
        (void)fputs("\r\033[K", stderr);
    if (!result->error) {
        result->value_unit.exponent += in->values.exponent;
        result->weight_unit.exponent += in->weights.exponent;
    }
    return result;
}
