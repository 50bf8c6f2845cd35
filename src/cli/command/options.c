/* Parses the command line with GLib, from a table that gives each option's help and what it means
 * to repeat it. */
#include "cli/command/options.h"

#include "cli/read/read.h"
#include "cli/text/failure.h"

#include <string.h>

static const char SUMMARY[] =
    "Chooses the items of greatest total value whose weight fits a capacity.\n\n"
    "  pannier solve FILE...   print the best selection (FILE may be -)\n"
    "  pannier frontier FILE   print the best value at every budget up to the capacity";

static const char EXAMPLES[] =
    "A --rule has three parts, and double quotes go round a name with spaces:\n"
    "  count, sum COLUMN or average COLUMN\n"
    "  if you like, where COLUMN is VALUE, ... and per COLUMN, which makes a rule for each label\n"
    "  <= N, >= N, = N or between N and N; 30% is a share of all that is chosen\n\n"
    "Examples:\n"
    "  pannier solve projects.csv --capacity 250000\n"
    "  pannier solve projects.csv --capacity 250000 --explain --output plan.xlsx\n"
    "  pannier solve cargo.csv --capacity 24000 --value revenue --weight kg --output plan.csv\n"
    "  pannier solve layers.csv --capacity 4e9 --group layer --one-per-group --minimize\n"
    "  pannier solve invoices.csv --weight amount --capacity 150.50 --exact --allow-negative\n"
    "  pannier solve players.csv --capacity 50000 --rule 'count per Team <= 3'\n"
    "  pannier solve plan.csv --needs After --rule 'sum \"Cost 2027\" where Kind is IT <= 30%'\n"
    "  du -sh * | pannier solve - --columns weight,name --fill --capacity 4.4G\n"
    "  pannier solve instances/*.txt --json --time-limit 10\n"
    "  pannier frontier projects.csv --capacity 500000 --points 20 --svg frontier.svg\n\n"
    "Exit status: 0 optimal or within the gap; 1 bad input or a system error; 2 bad usage;\n"
    "3 stopped by a limit or a signal, with the best selection so far; 4 nothing obeys the rules.\n"
    "See pannier(1).";

typedef enum repetition {
    SWITCH,   /* It has no argument. */
    ONCE,     /* It states the problem, so repeating it is an error. */
    ADDS_UP,  /* Every occurrence counts. */
    LAST_WINS /* It does not change the problem, so the last occurrence counts. */
} repetition;

typedef struct option_info {
    const char *name;
    repetition repeated;
    const char *argument, *help;
} option_info;

/* The options of the rules are described in RULE_TABLE. */
static const option_info TABLE[OPTIONS] = {
    [OPTION_CAPACITY] = {.name = "capacity",
                         .repeated = ADDS_UP,
                         .argument = "C",
                         .help = "the budget; replaces the file's own"},
    [OPTION_FORMAT] = {.name = "format", .repeated = ONCE, .argument = "NAME"},
    [OPTION_VALUE] = {.name = "value",
                      .repeated = ONCE,
                      .argument = "COLUMN",
                      .help = "the column to maximise or minimise"},
    [OPTION_WEIGHT] = {.name = "weight",
                       .repeated = ADDS_UP,
                       .argument = "COLUMN",
                       .help = "the column that must fit it; repeat both for several"},
    [OPTION_NAME] = {.name = "name",
                     .repeated = ONCE,
                     .argument = "COLUMN",
                     .help = "the column that names the items"},
    [OPTION_COUNT] = {.name = "count",
                      .repeated = ONCE,
                      .argument = "COLUMN",
                      .help = "the column of copies that may be taken"},
    [OPTION_COLUMNS] = {.name = "columns",
                        .repeated = ONCE,
                        .argument = "ROLES",
                        .help = "their order with no header, e.g. name,weight,-,value"},
    [OPTION_FIRST_LINE] = {.name = "first-line",
                           .repeated = ONCE,
                           .argument = "capacity,n",
                           .help = "the order on a listing's first line"},
    [OPTION_PERCENT] = {.name = "percent",
                        .repeated = ONCE,
                        .argument = "of-weight|plain",
                        .help = "values are percentages of the weights, or as written"},
    [OPTION_SHEET] = {.name = "sheet",
                      .repeated = ONCE,
                      .argument = "NAME",
                      .help = "the workbook's sheet to read"},
    [OPTION_DECIMAL] = {.name = "decimal",
                        .repeated = ONCE,
                        .argument = "point|comma",
                        .help = "the decimal mark, where 1,234 is in doubt"},
    [OPTION_TOTALS] = {.name = "totals",
                       .repeated = ONCE,
                       .argument = "skip|keep",
                       .help = "what to do with a row that looks like totals"},
    [OPTION_EMPTY] = {.name = "empty",
                      .repeated = ONCE,
                      .argument = "skip",
                      .help = "leave out the rows that lack a value or a weight"},
    [OPTION_LABELS] = {.name = "labels",
                       .repeated = ONCE,
                       .argument = "exact",
                       .help = "compare labels as written, with no placeholders"},
    [OPTION_TRANSPOSE] = {.name = "transpose",
                          .repeated = SWITCH,
                          .help = "the items run across the columns"},
    [OPTION_FILL] = {.name = "fill",
                     .repeated = SWITCH,
                     .help = "the value is the weight, which may be a size such as 700M"},
    [OPTION_ENCODING] = {.name = "encoding",
                         .repeated = ONCE,
                         .argument = "NAME",
                         .help = "for a file that is not Unicode, e.g. windows-1252"},
    [OPTION_RULE_FILE] = {.name = "rules",
                          .repeated = ADDS_UP,
                          .argument = "FILE",
                          .help = "a file with a --rule on each line"},
    [OPTION_EXPLAIN] = {.name = "explain",
                        .repeated = SWITCH,
                        .help = "solve: what reversing each decision costs, and more budget buys"},
    [OPTION_JSON] = {.name = "json",
                     .repeated = SWITCH,
                     .help = "print one line of JSON for each instance"},
    [OPTION_OUTPUT] = {.name = "output",
                       .repeated = LAST_WINS,
                       .argument = "FILE",
                       .help =
                           "write the rows with a chosen column, or the points, as CSV or .xlsx"},
    [OPTION_POINTS] = {.name = "points",
                       .repeated = LAST_WINS,
                       .argument = "N",
                       .help = "frontier: N evenly spread budgets, under any rule but --best"},
    [OPTION_SELECTIONS] = {.name = "selections",
                           .repeated = SWITCH,
                           .help = "frontier: give each point its items"},
    [OPTION_SVG] = {.name = "svg",
                    .repeated = LAST_WINS,
                    .argument = "PATH",
                    .help = "frontier: draw it"},
    [OPTION_METHOD] = {.name = "method",
                       .repeated = LAST_WINS,
                       .argument = "auto|dense",
                       .help = "dense is the plain recursion, with no bounds"},
    [OPTION_THREADS] = {.name = "threads",
                        .repeated = LAST_WINS,
                        .argument = "N",
                        .help = "default: OMP_NUM_THREADS, else all usable cores"},
    [OPTION_TIME_LIMIT] = {.name = "time-limit",
                           .repeated = LAST_WINS,
                           .argument = "SECONDS",
                           .help = "for each instance, and for reading a file"},
    [OPTION_MEMORY_LIMIT] = {.name = "memory-limit",
                             .repeated = LAST_WINS,
                             .argument = "BYTES",
                             .help = "working memory, e.g. 512M or 2G"},
    [OPTION_GAP] = {.name = "gap",
                    .repeated = LAST_WINS,
                    .argument = "FRACTION",
                    .help = "solve: stop when proven this close to the best"},
    [OPTION_STATS] = {.name = "stats",
                      .repeated = SWITCH,
                      .help = "show what each technique did, and its time"},
    [OPTION_VERSION] = {.name = "version", .repeated = SWITCH, .help = "print the version"},
};

/* The name is NULL for a rule that has no option. */
static option_info describe(option_id id) {
    if (id < OPTION_RULES || id >= OPTION_RULES + RULES)
        return TABLE[id];
    const rule_info *rule = &RULE_TABLE[id - OPTION_RULES];
    bool adds_up =
        rule_names_column((rule_id)(id - OPTION_RULES)) || rule->kind == KIND_CONSTRAINTS;
    return (option_info){.name = rule->option,
                         .repeated = rule->kind == KIND_SWITCH ? SWITCH
                                     : adds_up                 ? ADDS_UP
                                                               : ONCE,
                         .argument = rule->argument,
                         .help = rule->help};
}

const char *option_name(option_id id) { return describe(id).name; }

/* Refuses a value after a switch, since GLib would take --minimize=no for --minimize. */
static bool check_switches(char **argv, GError **error) {
    for (; *argv && strcmp(*argv, "--") != 0; argv++) {
        for (option_id id = 0; id < OPTIONS; id++) {
            g_autofree char *start = g_strconcat("--", describe(id).name, "=", NULL);
            if (describe(id).repeated == SWITCH && g_str_has_prefix(*argv, start))
                return fail(error, "--%s takes no value; give it alone, or leave it out",
                            describe(id).name);
        }
    }
    return true;
}

static bool check_repetitions(const typed_options *typed, GError **error) {
    for (option_id id = 0; id < OPTIONS; id++)
        if (describe(id).repeated == ONCE && option_times(typed, id) > 1)
            return fail(error, "--%s is given %u times; give it once", describe(id).name,
                        option_times(typed, id));
    return true;
}

/* Writes the help of --format. */
static char *list_formats(void) {
    GString *list = g_string_new(READERS[0]->name);
    for (const reader *const *format = READERS + 1; *format; format++)
        g_string_append_printf(list, "%s%s", format[1] ? ", " : " or ", (*format)->name);
    return g_string_free(list, false);
}

/* Arguments are declared as file names, because GLib leaves those as bytes in any locale. */
bool options_parse(int argc, char **argv, typed_options *typed, GError **error) {
    *typed = (typed_options){0};
    GOptionEntry entries[OPTIONS + 2] = {0};
    g_autofree char *formats = list_formats();
    GOptionEntry *next = entries;
    for (option_id id = 0; id < OPTIONS; id++) {
        option_info option = describe(id);
        bool is_switch = option.repeated == SWITCH;
        if (option.name)
            *next++ = (GOptionEntry){
                .long_name = option.name,
                .arg = is_switch ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
                .arg_data = is_switch ? (gpointer)&typed->switched[id] : &typed->arguments[id],
                .description = id == OPTION_FORMAT ? formats : option.help,
                .arg_description = option.argument};
    }
    *next = (GOptionEntry){.long_name = G_OPTION_REMAINING,
                           .arg = G_OPTION_ARG_FILENAME_ARRAY,
                           .arg_data = &typed->words,
                           .arg_description = "solve|frontier FILE..."};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_set_prgname("pannier");
    g_option_context_set_summary(context, SUMMARY);
    g_option_context_set_description(context, EXAMPLES);
    g_option_context_add_main_entries(context, entries, NULL);
    if (check_switches(argv, error) && g_option_context_parse(context, &argc, &argv, error))
        return check_repetitions(typed, error);
    *typed = (typed_options){0}; /* GLib has freed what it had read. */
    return false;
}

void options_clear(typed_options *typed) {
    for (option_id id = 0; id < OPTIONS; id++)
        g_strfreev(typed->arguments[id]);
    g_strfreev(typed->words);
}
