/* The table of options, with their help and what it means to repeat each. */
#include "cli/command/options.h"

#include "cli/text/failure.h"

#include <string.h>

static const char SUMMARY[] =
    "Chooses the items of greatest total value whose weight fits a capacity.\n\n"
    "  pannier solve FILE...   print the best selection (FILE may be -)\n"
    "  pannier frontier FILE   print the best value at every budget up to the capacity";

static const char EXAMPLES[] =
    "Examples:\n"
    "  pannier solve projects.csv --capacity 250000\n"
    "  pannier solve cargo.csv --capacity 24000 --value revenue --weight kg --output plan.csv\n"
    "  pannier solve layers.csv --capacity 4e9 --group layer --one-per-group --minimize\n"
    "  pannier solve invoices.csv --weight amount --capacity 150.50 --exact --allow-negative\n"
    "  du -sh * | pannier solve - --columns weight,name --fill --capacity 4.4G\n"
    "  pannier solve instances/*.txt --json --time-limit 10\n"
    "  pannier frontier projects.csv --capacity 500000 --points 20 --svg frontier.svg\n\n"
    "Exit status: 0 optimal or within the gap; 1 bad input or a system error; 2 bad usage;\n"
    "3 stopped by a limit or a signal, with the best selection so far; 4 nothing obeys the rules.\n"
    "See pannier(1).";

typedef enum repetition {
    SWITCH,   /* it has no argument */
    ONCE,     /* it states the problem, so a second one would drop the first */
    ADDS_UP,  /* every one counts */
    LAST_WINS /* it leaves the problem as it is */
} repetition;

static const struct {
    const char *name;
    repetition repeated;
    const char *argument, *help;
} TABLE[OPTIONS] = {
    [OPTION_CAPACITY] = {"capacity", ADDS_UP, "C", "the budget; replaces the file's own"},
    [OPTION_FORMAT] = {"format", ONCE, "NAME",
                       "plain, kplib, jooken, pisinger, orlib, pabulib, json, csv, tsv or xlsx"},
    [OPTION_VALUE] = {"value", ONCE, "COLUMN", "the column to maximise or minimise"},
    [OPTION_WEIGHT] = {"weight", ADDS_UP, "COLUMN",
                       "the column that must fit it; repeat both for several"},
    [OPTION_NAME] = {"name", ONCE, "COLUMN", "the column that names the items"},
    [OPTION_COUNT] = {"count", ONCE, "COLUMN", "the column of copies that may be taken"},
    [OPTION_COLUMNS] = {"columns", ONCE, "ROLES",
                        "their order with no header, e.g. name,weight,-,value"},
    [OPTION_FIRST_LINE] = {"first-line", ONCE, "capacity,n", "the order on a listing's first line"},
    [OPTION_PERCENT] = {"percent", ONCE, "of-weight|plain",
                        "values are percentages of the weights, or as written"},
    [OPTION_SHEET] = {"sheet", ONCE, "NAME", "the workbook's sheet to read"},
    [OPTION_DECIMAL] = {"decimal", ONCE, "point|comma",
                        "the decimal mark, where 1,234 is in doubt"},
    [OPTION_TOTALS] = {"totals", ONCE, "skip|keep", "what to do with a row that looks like totals"},
    [OPTION_EMPTY] = {"empty", ONCE, "skip", "leave out the rows that lack a value or a weight"},
    [OPTION_LABELS] = {"labels", ONCE, "exact", "compare labels as written, with no placeholders"},
    [OPTION_TRANSPOSE] = {"transpose", SWITCH, NULL, "the items run across the columns"},
    [OPTION_FILL] = {"fill", SWITCH, NULL,
                     "the value is the weight, which may be a size such as 700M"},
    [OPTION_ENCODING] = {"encoding", ONCE, "NAME",
                         "for a file that is not Unicode, e.g. windows-1252"},
    [OPTION_MINIMIZE] = {"minimize", SWITCH, NULL, "the least total value is best"},
    [OPTION_MIN_WEIGHT] = {"min-weight", ONCE, "W", "the least total weight; needs no capacity"},
    [OPTION_EXACT] = {"exact", SWITCH, NULL,
                      "the weight equals the capacity; with no values, in fewest items"},
    [OPTION_MIN_ITEMS] = {"min-items", ONCE, "K", "take at least K; copies count"},
    [OPTION_MAX_ITEMS] = {"max-items", ONCE, "K", "take at most K"},
    [OPTION_GROUP] = {"group", ADDS_UP, "COLUMN", "take at most one item of each group"},
    [OPTION_ONE_PER_GROUP] = {"one-per-group", SWITCH, NULL, "take exactly one"},
    [OPTION_REQUIRE] = {"require", ADDS_UP, "COLUMN[=VALUE]",
                        "take the rows with that cell, or marked yes, y, true, 1 or x"},
    [OPTION_EXCLUDE] = {"exclude", ADDS_UP, "COLUMN[=VALUE]", "leave out such rows"},
    [OPTION_ALLOW_NEGATIVE] = {"allow-negative", SWITCH, NULL,
                               "weights and their limits may be negative"},
    [OPTION_BEST] = {"best", ONCE, "K", "find the K best selections"},
    [OPTION_CUTOFF] = {"cutoff", ONCE, "V", "only selections that are better than V count"},
    [OPTION_JSON] = {"json", SWITCH, NULL, "print one line of JSON for each instance"},
    [OPTION_OUTPUT] = {"output", LAST_WINS, "FILE",
                       "solve: write the rows back with a chosen column, as CSV or .xlsx"},
    [OPTION_POINTS] = {"points", LAST_WINS, "N", "frontier: at most N evenly spread budgets"},
    [OPTION_SVG] = {"svg", LAST_WINS, "PATH", "frontier: draw it"},
    [OPTION_METHOD] = {"method", LAST_WINS, "auto|dense",
                       "dense is the plain recursion, with no bounds"},
    [OPTION_THREADS] = {"threads", LAST_WINS, "N",
                        "default: OMP_NUM_THREADS, else all usable cores"},
    [OPTION_TIME_LIMIT] = {"time-limit", LAST_WINS, "SECONDS",
                           "for each instance, and for reading a file"},
    [OPTION_MEMORY_LIMIT] = {"memory-limit", LAST_WINS, "BYTES", "working memory, e.g. 512M or 2G"},
    [OPTION_GAP] = {"gap", LAST_WINS, "FRACTION", "solve: stop when proven this close to the best"},
    [OPTION_STATS] = {"stats", SWITCH, NULL, "show what each technique did, and its time"},
    [OPTION_VERSION] = {"version", SWITCH, NULL, "print the version"},
};

const char *option_name(option_id id) { return TABLE[id].name; }

/* GLib would take --minimize=no for --minimize. */
static bool check_switches(char **argv, GError **error) {
    for (; *argv && strcmp(*argv, "--") != 0; argv++) {
        for (option_id id = 0; id < OPTIONS; id++) {
            g_autofree char *start = g_strconcat("--", TABLE[id].name, "=", NULL);
            if (TABLE[id].repeated == SWITCH && g_str_has_prefix(*argv, start))
                return fail(error, "--%s takes no value; give it alone, or leave it out",
                            TABLE[id].name);
        }
    }
    return true;
}

static bool check_repetitions(const typed_options *typed, GError **error) {
    for (option_id id = 0; id < OPTIONS; id++)
        if (TABLE[id].repeated == ONCE && option_times(typed, id) > 1)
            return fail(error, "--%s is given %u times; give it once", TABLE[id].name,
                        option_times(typed, id));
    return true;
}

/* Arguments are taken as file names, which GLib leaves as bytes in any locale. */
bool options_parse(int argc, char **argv, typed_options *typed, GError **error) {
    *typed = (typed_options){0};
    GOptionEntry entries[OPTIONS + 2] = {[OPTIONS] = {.long_name = G_OPTION_REMAINING,
                                                      .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                                      .arg_data = &typed->words,
                                                      .arg_description = "solve|frontier FILE..."}};
    for (option_id id = 0; id < OPTIONS; id++) {
        bool bare = TABLE[id].repeated == SWITCH;
        entries[id] = (GOptionEntry){.long_name = TABLE[id].name,
                                     .arg = bare ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
                                     .arg_data = bare ? (gpointer)&typed->switched[id]
                                                      : &typed->arguments[id],
                                     .description = TABLE[id].help,
                                     .arg_description = TABLE[id].argument};
    }
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_set_prgname("pannier");
    g_option_context_set_summary(context, SUMMARY);
    g_option_context_set_description(context, EXAMPLES);
    g_option_context_add_main_entries(context, entries, NULL);
    if (check_switches(argv, error) && g_option_context_parse(context, &argc, &argv, error))
        return check_repetitions(typed, error);
    *typed = (typed_options){0}; /* GLib has freed what it had read */
    return false;
}

void options_clear(typed_options *typed) {
    for (option_id id = 0; id < OPTIONS; id++)
        g_strfreev(typed->arguments[id]);
    g_strfreev(typed->words);
}
