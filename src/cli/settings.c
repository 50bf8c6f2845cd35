#include "cli/settings.h"

#include "cli/failure.h"
#include "cli/numeral.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#ifdef PN_ONE_THREAD
#define BUILD_REMARK " (built without OpenMP: one thread)"
#else
#define BUILD_REMARK ""
#endif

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
    "  pannier solve instances/*.txt --json --time-limit 10\n"
    "  pannier frontier projects.csv --capacity 500000 --points 20 --svg frontier.svg\n\n"
    "Exit status: 0 optimal or within the gap; 1 bad input or a system error; 2 bad usage;\n"
    "3 stopped by a limit or a signal, with the best selection so far; 4 nothing obeys the rules.\n"
    "See pannier(1).";

/* The options that need more checking than GLib gives them. */
enum {
    FORMAT,
    METHOD,
    THREADS,
    TIME_LIMIT,
    MEMORY_LIMIT,
    GAP,
    POINTS,
    DECIMAL,
    TOTALS,
    MIN_ITEMS,
    MAX_ITEMS,
    BEST,
    COLUMNS,
    FIRST_LINE,
    PERCENT,
    TYPED
};

/* The place of `word` among `choices`, which are separated by '|'. Without a word, 0. */
static bool choose(const char *flag, const char *word, const char *choices, int *choice,
                   GError **error) {
    g_auto(GStrv) words = g_strsplit(choices, "|", -1);
    for (*choice = 0; words[*choice]; ++*choice)
        if (!word || g_ascii_strcasecmp(word, words[*choice]) == 0)
            return true;
    return fail(error, "%s takes one of %s, not '%s'", flag, choices, word);
}

static bool whole(const char *flag, const char *text, guint64 least, guint64 most, guint64 *number,
                  GError **error) {
    *number = 0;
    return !text || g_ascii_string_to_unsigned(text, 10, least, most, number, NULL) ||
           fail(error, "%s takes a whole number from %d to %" G_GUINT64_FORMAT ", not '%s'", flag,
                (int)least, most, text);
}

static bool real(const char *flag, const char *text, double most, const char *what, double *number,
                 GError **error) {
    char *end = NULL;
    if (!text)
        return true;
    *number = g_ascii_strtod(text, &end);
    return (end != text && *end == '\0' && *number >= 0 && *number <= most) ||
           fail(error, "%s takes %s, not '%s'", flag, what, text);
}

static bool bytes(const char *text, size_t *size, GError **error) {
    static const char units[] = "KMGT";
    char *end = NULL;
    if (!text)
        return true;
    double number = g_ascii_strtod(text, &end);
    end += *end == ' ';
    const char *unit = *end ? strchr(units, g_ascii_toupper(*end)) : NULL;
    if (unit) {
        number = ldexp(number, 10 * (int)(unit - units + 1));
        end += 1 + (end[1] == 'i');
    }
    end += g_ascii_toupper(*end) == 'B';
    if (*end != '\0' || !(number >= 1 && number < 0x1p63))
        return fail(error, "--memory-limit takes a size such as 512M or 2G, not '%s'", text);
    *size = (size_t)number;
    return true;
}

static bool read_typed(char *const typed[TYPED], settings *s, GError **error) {
    int format = 0;
    int decimal = 0;
    int totals = 0;
    guint64 threads = 0;
    guint64 points = 0;
    pannier_options *options = &s->options;
    if (!choose("--format", typed[FORMAT],
                "auto|plain|kplib|jooken|pisinger|json|csv|tsv|orlib|pabulib|xlsx", &format,
                error) ||
        !choose("--method", typed[METHOD], "auto|dense", &options->method, error) ||
        !choose("--decimal", typed[DECIMAL], "auto|point|comma", &decimal, error) ||
        !choose("--totals", typed[TOTALS], "ask|skip|keep", &totals, error) ||
        !whole("--threads", typed[THREADS], 1, INT32_MAX, &threads, error) ||
        !whole("--points", typed[POINTS], 1, INT64_MAX, &points, error) ||
        !real("--time-limit", typed[TIME_LIMIT], INFINITY, "a number of seconds",
              &options->time_limit, error) ||
        !real("--gap", typed[GAP], 1, "a fraction from 0 to 1", &options->gap, error) ||
        !bytes(typed[MEMORY_LIMIT], &options->memory_limit, error))
        return false;
    if (typed[TIME_LIMIT]) /* to the library, 0 is no limit */
        options->time_limit = fmax(options->time_limit, 1e-9);
    s->format = (file_format)format;
    s->decimal_mark = "\0.,"[decimal];
    s->totals = (totals_rule)totals;
    options->threads = (int32_t)threads;
    options->points = points;
    return true;
}

static bool read_order(const char *text, settings *s, GError **error) {
    column_order *order = &s->order;
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    for (int role = 0; role < ROLE_GROUP; role++)
        order->places[role] = NO_COLUMN;
    for (; words[order->count]; order->count++) {
        const char *word = g_strstrip(words[order->count]);
        int role = 0;
        if (!choose("--columns", word, "value|weight|name|count|-", &role, error))
            return false;
        if (role < ROLE_GROUP && order->places[role] != NO_COLUMN)
            return fail(error, "--columns has '%s' twice", word);
        if (role < ROLE_GROUP)
            order->places[role] = order->count;
    }
    for (int role = 0; role < ROLES; role++)
        if (s->columns[role])
            return fail(error,
                        "--columns is for a file with no header, which has no column named '%s'",
                        s->columns[role]);
    return (order->places[ROLE_WEIGHT] != NO_COLUMN &&
            (order->places[ROLE_VALUE] != NO_COLUMN || s->terms.flags & PANNIER_EXACT)) ||
           fail(error, "--columns needs a value and a weight, as in --columns weight,value");
}

static bool read_layout(char *const typed[TYPED], settings *s, GError **error) {
    int percent = 0;
    int first = 0;
    g_autoptr(GString) first_line = g_string_new(typed[FIRST_LINE]);
    g_string_replace(first_line, " ", "", 0);
    s->first_line_stated = typed[FIRST_LINE];
    if (!choose("--percent", typed[PERCENT], "ask|of-weight|plain", &percent, error) ||
        !choose("--first-line", typed[FIRST_LINE] ? first_line->str : NULL, "n,capacity|capacity,n",
                &first, error))
        return false;
    s->percent = (percent_rule)percent;
    s->capacity_first = first;
    return !typed[COLUMNS] || read_order(typed[COLUMNS], s, error);
}

static bool check_number(const char *flag, const char *text, bool any_sign, const settings *s,
                         GError **error) {
    numeral n;
    if (text && !numeral_read(text, strlen(text), s->decimal_mark, &n))
        return fail(error, "%s takes a number, and '%s' %s", flag, text,
                    numeral_fault(slice_of(text)));
    return !text || any_sign || n.number.digits >= 0 ||
           fail(error,
                "%s takes a number that is not negative, not '%s'; if that is meant, say "
                "--allow-negative",
                flag, text);
}

/* With one weight, the last capacity counts. */
static bool pair_up(char **weights, char **capacities, settings *s, GError **error) {
    unsigned count = weights ? g_strv_length(weights) : 0;
    unsigned limits = capacities ? g_strv_length(capacities) : 0;
    if (count > 1 && count != limits)
        return fail(
            error,
            "--weight is given %u times and --capacity %u; give one for each, in the same order",
            count, limits);
    if (count > PANNIER_MOST_CAPACITIES)
        return fail(error, "there are more capacities than the limit of %d",
                    PANNIER_MOST_CAPACITIES);
    s->columns[ROLE_WEIGHT] = count > 0 ? g_strdup(weights[0]) : NULL;
    s->capacity = limits > 0 ? g_strdup(capacities[count > 1 ? 0 : limits - 1]) : NULL;
    for (unsigned i = 1; i < count; i++) {
        s->columns[ROLE_MORE + i - 1] = g_strdup(weights[i]);
        s->more_capacities[i - 1] = g_strdup(capacities[i]);
    }
    return true;
}

/* The switches are in the order of the first flags of pannier_rules. */
enum { SWITCHES = 4 };

static bool read_rules(char *const typed[TYPED], const gboolean switches[SWITCHES], settings *s,
                       GError **error) {
    guint64 numbers[3];
    for (int i = 0; i < SWITCHES; i++)
        s->terms.flags |= switches[i] ? 1U << i : 0;
    s->terms.flags |= (s->min_weight ? PANNIER_MIN_WEIGHT : 0) | (s->cutoff ? PANNIER_CUTOFF : 0) |
                      (typed[MAX_ITEMS] ? PANNIER_MAX_ITEMS : 0);
    bool negative = s->terms.flags & PANNIER_ALLOW_NEGATIVE;
    if (!whole("--min-items", typed[MIN_ITEMS], 0, INT64_MAX, &numbers[0], error) ||
        !whole("--max-items", typed[MAX_ITEMS], 0, INT64_MAX, &numbers[1], error) ||
        !whole("--best", typed[BEST], 1, INT64_MAX, &numbers[2], error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(s->more_capacities); i++)
        if (!check_number("--capacity", s->more_capacities[i], negative, s, error))
            return false;
    s->has_min_items = typed[MIN_ITEMS];
    s->terms.min_items = (int64_t)numbers[0];
    s->terms.max_items = (int64_t)numbers[1];
    s->terms.best = numbers[2];
    return check_number("--capacity", s->capacity, negative, s, error) &&
           check_number("--min-weight", s->min_weight, negative, s, error) &&
           check_number("--cutoff", s->cutoff, true, s, error);
}

const char *rule_against_frontier(const rule_terms *terms) {
    return terms->flags & PANNIER_EXACT            ? "--exact"
           : terms->flags & PANNIER_MIN_WEIGHT     ? "--min-weight"
           : terms->min_items > 0                  ? "--min-items"
           : terms->flags & PANNIER_MAX_ITEMS      ? "--max-items"
           : terms->flags & PANNIER_ALLOW_NEGATIVE ? "--allow-negative"
           : terms->flags & PANNIER_CUTOFF         ? "--cutoff"
           : terms->best > 0                       ? "--best"
                                                   : NULL;
}

static bool check_command(char **words, settings *s, GError **error) {
    if (!words || !words[0])
        return fail(error, "give a command: solve or frontier");
    s->frontier = strcmp(words[0], "frontier") == 0;
    if (!s->frontier && strcmp(words[0], "solve") != 0)
        return fail(error, "'%s' is not a command; use solve or frontier", words[0]);
    s->files = g_strdupv(words + 1);
    if (!s->files[0])
        return fail(error, "give a FILE, or - for standard input");
    if (s->files[1] && (s->frontier || s->output))
        return fail(error, "%s takes one FILE", s->frontier ? "frontier" : "--output");
    if (s->frontier && (s->output || s->options.gap > 0))
        return fail(error, "--output and --gap go with solve, not frontier");
    if (s->frontier && rule_against_frontier(&s->terms))
        return fail(error, "%s goes with solve, not frontier", rule_against_frontier(&s->terms));
    if (s->frontier && s->columns[ROLE_MORE])
        return fail(error, "several capacities go with solve, not frontier");
    if (!s->frontier && (s->svg || s->options.points))
        return fail(error, "--svg and --points go with frontier, not solve");
    return true;
}

/* Arguments are taken as file names, which GLib leaves as bytes in any locale. */
#define TEXT(name, where, argument, help)                                                          \
    { name, 0, 0, G_OPTION_ARG_FILENAME, where, help, argument }

#define TEXTS(name, where, argument, help)                                                         \
    { name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, where, help, argument }
#define SWITCH(name, where, help)                                                                  \
    { name, 0, 0, G_OPTION_ARG_NONE, where, help, NULL }

static void add_rule_options(GOptionContext *context, settings *parsed, char *typed[TYPED],
                             gboolean switches[SWITCHES]) {
    const GOptionEntry entries[] = {
        SWITCH("minimize", &switches[0], "the least total value is best"),
        TEXT("min-weight", &parsed->min_weight, "W", "the least total weight; needs no capacity"),
        SWITCH("exact", &switches[1],
               "the weight equals the capacity; with no values, in fewest items"),
        TEXT("min-items", &typed[MIN_ITEMS], "K", "take at least K; copies count"),
        TEXT("max-items", &typed[MAX_ITEMS], "K", "take at most K"),
        TEXT("group", &parsed->columns[ROLE_GROUP], "COLUMN",
             "take at most one item of each group"),
        SWITCH("one-per-group", &switches[2], "take exactly one"),
        TEXT("require", &parsed->columns[ROLE_REQUIRE], "COLUMN",
             "take the rows marked yes, y, true, 1 or x"),
        TEXT("exclude", &parsed->columns[ROLE_EXCLUDE], "COLUMN", "leave out the rows marked so"),
        SWITCH("allow-negative", &switches[3], "weights and their limits may be negative"),
        TEXT("best", &typed[BEST], "K", "find the K best selections"),
        TEXT("cutoff", &parsed->cutoff, "V", "only selections that are better than V count"),
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

int settings_parse(int argc, char **argv, settings *parsed) {
    *parsed = (settings){.options.size = sizeof parsed->options};
    char *typed[TYPED] = {NULL};
    g_auto(GStrv) words = NULL;
    g_auto(GStrv) weights = NULL;
    g_auto(GStrv) capacities = NULL;
    gboolean version = false;
    gboolean stats = false;
    gboolean switches[SWITCHES] = {false};
    const GOptionEntry entries[] = {
        TEXTS("capacity", &capacities, "C", "the budget; replaces the file's own"),
        TEXT("format", &typed[FORMAT], "NAME",
             "plain, kplib, jooken, pisinger, orlib, pabulib, json, csv, tsv or xlsx"),
        TEXT("value", &parsed->columns[ROLE_VALUE], "COLUMN", "the column to maximise or minimise"),
        TEXTS("weight", &weights, "COLUMN", "the column that must fit it; repeat both for several"),
        TEXT("name", &parsed->columns[ROLE_NAME], "COLUMN", "the column that names the items"),
        TEXT("count", &parsed->columns[ROLE_COUNT], "COLUMN",
             "the column of copies that may be taken"),
        TEXT("columns", &typed[COLUMNS], "ROLES",
             "their order with no header, e.g. name,weight,-,value"),
        TEXT("first-line", &typed[FIRST_LINE], "capacity,n", "the order on a listing's first line"),
        TEXT("percent", &typed[PERCENT], "of-weight|plain",
             "values are percentages of the weights, or as written"),
        TEXT("sheet", &parsed->sheet, "NAME", "the workbook's sheet to read"),
        TEXT("decimal", &typed[DECIMAL], "point|comma",
             "the decimal mark, where 1,234 is in doubt"),
        TEXT("totals", &typed[TOTALS], "skip|keep", "what to do with a row that looks like totals"),
        TEXT("encoding", &parsed->encoding, "NAME",
             "for a file that is not Unicode, e.g. windows-1252"),
        SWITCH("json", &parsed->json, "print one line of JSON for each instance"),
        TEXT("output", &parsed->output, "FILE",
             "solve: write the rows back with a chosen column, as CSV or .xlsx"),
        TEXT("points", &typed[POINTS], "N", "frontier: at most N evenly spread budgets"),
        TEXT("svg", &parsed->svg, "PATH", "frontier: draw it"),
        TEXT("method", &typed[METHOD], "auto|dense",
             "dense is the plain recursion, with no bounds"),
        TEXT("threads", &typed[THREADS], "N", "default: OMP_NUM_THREADS, else all usable cores"),
        TEXT("time-limit", &typed[TIME_LIMIT], "SECONDS",
             "for each instance, and for reading a file"),
        TEXT("memory-limit", &typed[MEMORY_LIMIT], "BYTES", "working memory, e.g. 512M or 2G"),
        TEXT("gap", &typed[GAP], "FRACTION", "solve: stop when proven this close to the best"),
        SWITCH("stats", &stats, "show what each technique did, and its time"),
        SWITCH("version", &version, "print the version"),
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words, NULL,
         "solve|frontier FILE..."},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_set_prgname("pannier");
    g_option_context_set_summary(context, SUMMARY);
    g_option_context_set_description(context, EXAMPLES);
    g_option_context_add_main_entries(context, entries, NULL);
    add_rule_options(context, parsed, typed, switches);
    bool sound =
        g_option_context_parse(context, &argc, &argv, &error) &&
        (version ||
         (read_typed(typed, parsed, &error) && pair_up(weights, capacities, parsed, &error) &&
          read_rules(typed, switches, parsed, &error) && read_layout(typed, parsed, &error) &&
          check_command(words, parsed, &error)));
    for (int i = 0; i < TYPED; i++)
        g_free(typed[i]);
    if (!sound) {
        complain("%s (see pannier --help)", error->message);
        return EXIT_BAD_USAGE;
    }
    parsed->options.stats = stats != 0;
    if (version)
        printf("pannier %s" BUILD_REMARK "\n", pannier_version());
    return version ? EXIT_SOLVED : -1;
}

void settings_clear(settings *parsed) {
    g_strfreev(parsed->files);
    g_free(parsed->capacity);
    g_free(parsed->min_weight);
    g_free(parsed->cutoff);
    for (size_t i = 0; i < G_N_ELEMENTS(parsed->more_capacities); i++)
        g_free(parsed->more_capacities[i]);
    g_free(parsed->encoding);
    g_free(parsed->sheet);
    g_free(parsed->output);
    g_free(parsed->svg);
    for (int role = 0; role < ROLES; role++)
        g_free(parsed->columns[role]);
}
