/* The command: reads each file, solves its instances and shows the answers. */
#include "cli/command/arguments.h"
#include "cli/command/clash.h"
#include "cli/command/rule_file.h"
#include "cli/command/solve.h"
#include "cli/command/tie.h"
#include "cli/read/read.h"
#include "cli/text/failure.h"
#include "cli/write/overwrite.h"
#include "cli/write/print.h"
#include "cli/write/save.h"
#include "cli/write/write.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef PN_ONE_THREAD
#define BUILD_REMARK " (built without OpenMP: one thread)"
#else
#define BUILD_REMARK ""
#endif

enum {
    EXIT_SOLVED = 0,
    EXIT_BAD_INPUT = 1,
    EXIT_BAD_USAGE = 2,
    EXIT_STOPPED = 3,
    EXIT_INFEASIBLE = 4
};

static int worse(int a, int b) {
    static const int ranks[] = {[EXIT_INFEASIBLE] = 1, [EXIT_STOPPED] = 2, [EXIT_BAD_INPUT] = 3};
    return ranks[a] > ranks[b] ? a : b;
}

/* Prints an error about a file, and returns the exit status. The instance may be NULL. */
static int report(const char *path, const instance *in, unsigned line, const char *message) {
    place_kind places = in ? in->sheet.places : PLACES_LINES;
    if (places == PLACES_RECORDS && line == 1) /* Line 1 stands for the keys, and is no record. */
        line = 0;
    if (line > 0 && places != PLACES_LINES)
        complain("%s: %s: %s", path, instance_place(in, line).text, message);
    else if (line > 0)
        complain("%s:%u: %s", path, line, message);
    else
        complain("%s: %s", path, message);
    return EXIT_BAD_INPUT;
}

static int report_error(const char *path, const instance *in, const GError *error) {
    int status = report(path, in, failure_line(error), error->message);
    (void)fputs(failure_detail(error), stderr);
    return status;
}

static int report_refusal(const char *path, const answer *a) {
    const pannier_result *r = a->result;
    bool capacity = r->error == PANNIER_ERROR_NEGATIVE && a->in->capacity.digits < 0;
    g_autofree char *cause = cause_with_options(r);
    bool of_item = r->error_item != SIZE_MAX;
    g_autofree char *located =
        of_item ? g_strdup_printf("item %zu: %s", r->error_item, cause) : NULL;
    g_autofree char *message = answer_with_constraint(a, of_item ? located : cause);
    unsigned line = of_item    ? instance_line(a->in, r->error_item)
                    : capacity ? a->in->capacity_line
                               : 0;
    return report(path, a->in, line, message);
}

static bool is_stop(pannier_status status) {
    return status == PANNIER_TIME_LIMIT || status == PANNIER_MEMORY_LIMIT ||
           status == PANNIER_INTERRUPTED;
}

static int exit_status(const pannier_result *r, const settings *s) {
    bool stopped = is_stop(r->status) || (r->explanation && is_stop(r->explanation->status));
    return r->status == PANNIER_INFEASIBLE                                   ? EXIT_INFEASIBLE
           : !stopped && (s->frontier ? r->point_count : r->selection_count) ? EXIT_SOLVED
                                                                             : EXIT_STOPPED;
}

/* Notes it if a listing ends with a different optimum, which suggests that its columns are
 * swapped. */
static void compare_answers(const char *path, const answer *a, const settings *s) {
    const pannier_result *r = a->result;
    const instance *in = a->in;
    long double value = numeral_to_long_double(
        (pannier_decimal){.digits = r->value, .exponent = r->value_unit.exponent});
    if (in->has_answer && r->status == PANNIER_OPTIMAL && !s->frontier && !s->capacity &&
        !in->rules.flags && fabsl(value - in->answer) > 1e-6L * fabsl(value))
        complain("%s: note: the file ends with an answer of %.15Lg, but the best is %.15Lg; if its "
                 "columns are in another order, say --columns",
                 path, in->answer, value);
}

static bool write_output(const answer *a, const source *from, const char *path, GError **error) {
    return (has_suffix(path, ".xlsx") ? write_workbook : write_csv)(a, from, path, error);
}

/* Writes the files of --output and --svg. Returns false if one of them could not be saved. */
static bool write_files(const answer *a, const source *from, const settings *s) {
    const char *paths[] = {s->output, s->svg};
    bool found = a->result->point_count > 0 || a->result->selection_count > 0;
    bool ok = true;
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GError) error = NULL;
        if (!paths[i])
            continue;
        if (!found)
            complain("%s is not written, since there is no selection", paths[i]);
        else if (!(i == 0 ? write_output(a, from, paths[i], &error)
                          : write_plot(a, paths[i], &error)))
            complain("%s", error->message);
        ok = ok && !error;
    }
    return ok;
}

static int show(const answer *a, const source *from, const settings *s) {
    const pannier_result *r = a->result;
    int status = exit_status(r, s);
    if (s->frontier && status == EXIT_STOPPED) {
        complain("%s: the frontier is not complete: %s", a->name, pannier_status_name(r->status));
        return status;
    }
    /* Files go first, so that they are written even if standard output is not. */
    bool saved = write_files(a, from, s);
    if (s->json)
        (s->frontier ? print_frontier_json : print_selection_json)(a);
    else
        (r->point_count > 0 ? print_frontier_table : print_selection_table)(a);
    if (s->json && a->tie == TIE_FOUND && r->selection_count == 1)
        complain("%s: note: another match is as good; --best lists them", a->name);
    if (s->options.stats && !s->json)
        print_stats_table(a);
    return saved ? status : EXIT_BAD_INPUT;
}

static int run_instance(const char *path, instance *in, const source *from, const settings *s) {
    static bool printed;
    if (solve_interrupted())
        return EXIT_STOPPED;
    for (unsigned i = 0; i < in->notes->len; i++)
        complain("%s: note: %s", path, (const char *)in->notes->pdata[i]);
    pannier_result *result = solve_instance(in, s);
    answer a = {.name = in->name ? in->name : path, .in = in, .result = result};
    a.tie = tie_check(&a, in, s);
    a.clash = clash_find(result, in, s);
    if (printed && !s->json && !result->error)
        putchar('\n');
    printed = printed || !result->error;
    int status = result->error ? report_refusal(path, &a) : show(&a, from, s);
    compare_answers(path, &a, s);
    g_clear_pointer(&a.clash.rules, g_array_unref);
    pannier_result_free(result);
    return status;
}

static bool output_flows(void) { return fflush(stdout) == 0 && !ferror(stdout); }

static int run_file(const char *path, const settings *s) {
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(instance_free);
    g_autoptr(GError) error = NULL;
    source from;
    if (solve_interrupted())
        return EXIT_STOPPED;
    if (source_read(&from, path, s, found, &error) && found->len > 1 && (s->output || s->svg))
        set_failure(&error, 0, "it holds %u instances, but --output and --svg take one",
                    found->len);
    if (!error)
        overwrite_check_input(&from, s, &error);
    if (!s->output)
        source_close(&from);
    int status =
        error ? report_error(path, found->len > 0 ? found->pdata[0] : NULL, error) : EXIT_SOLVED;
    for (unsigned i = 0; !error && i < found->len && output_flows(); i++)
        status = worse(status, run_instance(path, found->pdata[i], &from, s));
    source_close(&from);
    return status;
}

/* Checks a path before any work is done. It may be NULL. */
static bool may_write(const char *path, GError **error) {
    return !path || (save_check(path, error) && overwrite_check_workbook(path, error));
}

static int run_files(const settings *s) {
    g_autoptr(GError) error = NULL;
    if (!may_write(s->output, &error) || !may_write(s->svg, &error)) {
        complain("%s", error->message);
        return EXIT_BAD_INPUT;
    }
    if (s->output && slice_matches(slice_of(s->output), "\\.(xls[mb]?|ods)\\z"))
        complain("note: %s gets CSV; for a workbook, end its name with .xlsx", s->output);
    int status = EXIT_SOLVED;
    for (char **path = s->files; *path && output_flows(); path++)
        status = worse(status, run_file(*path, s));
    return status;
}

/* Parses the stated rules once, for all the files. */
static int run_with_statements(settings s) {
    g_autoptr(GPtrArray) statements = g_ptr_array_new_with_free_func(statement_free);
    g_autoptr(GError) error = NULL;
    for (char **text = s.rule_arguments[RULE_CONSTRAINTS]; text && *text; text++)
        g_ptr_array_add(statements, statement_parse(*text, NULL, 0));
    for (char **path = s.rule_files; path && *path; path++)
        if (!rule_file_read(*path, &s, statements, &error))
            return report_error(*path, NULL, error);
    s.statements = statements;
    return run_files(&s);
}

/* Runs at exit, since GLib exits by itself after --help. */
static void check_output(void) {
    if (!output_flows()) {
        complain("cannot write to standard output: %s", g_strerror(errno));
        _exit(EXIT_BAD_INPUT);
    }
}

/* Turns GLib's abort on running out of memory into a message and an exit status. */
static void on_fatal(const char *domain, GLogLevelFlags level, const char *message, void *context) {
    (void)domain, (void)level, (void)message, (void)context;
    (void)fputs("pannier: out of memory; the input is too large for this machine\n", stderr);
    _exit(EXIT_BAD_INPUT);
}

int main(int argc, char **argv) {
    (void)setlocale(LC_CTYPE, "C.UTF-8"); /* All output is UTF-8. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)atexit(check_output);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION, on_fatal,
                      NULL);
    g_autoptr(GError) error = NULL;
    typed_options typed;
    settings s;
    int status = EXIT_SOLVED;
    if (options_parse(argc, argv, &typed, &error) && typed.switched[OPTION_VERSION]) {
        printf("pannier %s" BUILD_REMARK "\n", pannier_version());
    } else if (!error && arguments_read(&typed, &s, &error)) {
        status = run_with_statements(s);
    } else {
        complain("%s (see pannier --help)", error->message);
        status = EXIT_BAD_USAGE;
    }
    options_clear(&typed);
    return status;
}
