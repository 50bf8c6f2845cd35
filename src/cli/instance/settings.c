/* Reads the options' arguments, and checks them against each other. */
#include "cli/instance/settings.h"

#include "cli/text/failure.h"
#include "cli/text/numeral.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#ifdef PN_ONE_THREAD
#define BUILD_REMARK " (built without OpenMP: one thread)"
#else
#define BUILD_REMARK ""
#endif

static const char *argument(const settings *s, option_id id) {
    return option_argument(&s->typed, id);
}

/* The place of `word` among `choices`, which are separated by '|'. Without a word, 0. */
static bool choose_word(option_id id, const char *word, const char *choices, int *choice,
                        GError **error) {
    g_auto(GStrv) words = g_strsplit(choices, "|", -1);
    for (*choice = 0; words[*choice]; ++*choice)
        if (!word || g_ascii_strcasecmp(word, words[*choice]) == 0)
            return true;
    return fail(error, "--%s takes one of %s, not '%s'", option_name(id), choices, word);
}

static bool choose(const settings *s, option_id id, const char *choices, int *choice,
                   GError **error) {
    return choose_word(id, argument(s, id), choices, choice, error);
}

static bool whole(const settings *s, option_id id, guint64 least, guint64 most, guint64 *number,
                  GError **error) {
    const char *text = argument(s, id);
    *number = 0;
    return !text || g_ascii_string_to_unsigned(text, 10, least, most, number, NULL) ||
           fail(error, "--%s takes a whole number from %d to %" G_GUINT64_FORMAT ", not '%s'",
                option_name(id), (int)least, most, text);
}

static bool real(const settings *s, option_id id, double most, const char *what, double *number,
                 GError **error) {
    const char *text = argument(s, id);
    char *end = NULL;
    if (!text)
        return true;
    *number = g_ascii_strtod(text, &end);
    return (end != text && *end == '\0' && *number >= 0 && *number <= most) ||
           fail(error, "--%s takes %s, not '%s'", option_name(id), what, text);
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

static bool read_search(settings *s, GError **error) {
    guint64 threads = 0;
    guint64 points = 0;
    pannier_options *options = &s->options;
    if (!choose(s, OPTION_METHOD, "auto|dense", &options->method, error) ||
        !whole(s, OPTION_THREADS, 1, INT32_MAX, &threads, error) ||
        !whole(s, OPTION_POINTS, 1, INT64_MAX, &points, error) ||
        !real(s, OPTION_TIME_LIMIT, INFINITY, "a number of seconds", &options->time_limit, error) ||
        !real(s, OPTION_GAP, 1, "a fraction from 0 to 1", &options->gap, error) ||
        !bytes(argument(s, OPTION_MEMORY_LIMIT), &options->memory_limit, error))
        return false;
    if (argument(s, OPTION_TIME_LIMIT)) /* to the library, 0 is no limit */
        options->time_limit = fmax(options->time_limit, 1e-9);
    options->threads = (int32_t)threads;
    options->points = points;
    options->stats = s->typed.switched[OPTION_STATS] != 0;
    return true;
}

static bool read_layout(settings *s, GError **error) {
    int format = 0;
    int decimal = 0;
    int totals = 0;
    int percent = 0;
    int first = 0;
    int empty = 0;
    int labels = 0;
    g_autoptr(GString) first_line = g_string_new(argument(s, OPTION_FIRST_LINE));
    g_string_replace(first_line, " ", "", 0);
    s->first_line_stated = argument(s, OPTION_FIRST_LINE);
    if (!choose(s, OPTION_FORMAT,
                "auto|plain|kplib|jooken|pisinger|json|csv|tsv|orlib|pabulib|xlsx", &format,
                error) ||
        !choose(s, OPTION_DECIMAL, "auto|point|comma", &decimal, error) ||
        !choose(s, OPTION_TOTALS, "ask|skip|keep", &totals, error) ||
        !choose(s, OPTION_PERCENT, "ask|of-weight|plain", &percent, error) ||
        !choose(s, OPTION_EMPTY, "refuse|skip", &empty, error) ||
        !choose(s, OPTION_LABELS, "loose|exact", &labels, error) ||
        !choose_word(OPTION_FIRST_LINE, s->first_line_stated ? first_line->str : NULL,
                     "n,capacity|capacity,n", &first, error))
        return false;
    s->format = (file_format)format;
    s->decimal_mark = "\0.,"[decimal];
    s->totals = (totals_rule)totals;
    s->percent = (percent_rule)percent;
    s->capacity_first = first;
    s->sheet = argument(s, OPTION_SHEET);
    s->encoding = argument(s, OPTION_ENCODING);
    s->columns[ROLE_VALUE] = argument(s, OPTION_VALUE);
    s->columns[ROLE_NAME] = argument(s, OPTION_NAME);
    s->columns[ROLE_COUNT] = argument(s, OPTION_COUNT);
    s->skip_empty = empty;
    s->exact_labels = labels;
    s->fill = s->typed.switched[OPTION_FILL];
    s->transpose = s->typed.switched[OPTION_TRANSPOSE];
    return !s->fill || (!s->columns[ROLE_VALUE] && s->percent != PERCENT_OF_WEIGHT) ||
           fail(error, "with --fill the value is the weight, so leave out --%s",
                s->columns[ROLE_VALUE] ? "value" : "percent of-weight");
}

static bool read_order(settings *s, GError **error) {
    column_order *order = &s->order;
    if (!argument(s, OPTION_COLUMNS))
        return true;
    g_auto(GStrv) words = g_strsplit(argument(s, OPTION_COLUMNS), ",", -1);
    for (int role = 0; role < ROLE_MORE; role++)
        order->places[role] = NO_COLUMN;
    for (; words[order->count]; order->count++) {
        const char *word = g_strstrip(words[order->count]);
        int role = 0;
        if (!choose_word(OPTION_COLUMNS, word, "value|weight|name|count|-", &role, error))
            return false;
        if (role < ROLE_MORE && order->places[role] != NO_COLUMN)
            return fail(error, "--columns has '%s' twice", word);
        if (role < ROLE_MORE)
            order->places[role] = order->count;
    }
    if (settings_named_column(s))
        return fail(error, "--columns is for a file with no header, which has no column named '%s'",
                    settings_named_column(s));
    if (s->fill && order->places[ROLE_VALUE] != NO_COLUMN)
        return fail(error, "with --fill the value is the weight, so --columns has no value");
    for (int role = ROLE_VALUE; role <= ROLE_WEIGHT; role++)
        if (order->places[role] == NO_COLUMN && !settings_may_lack(s, role))
            return fail(error, "--columns needs a value and a weight, as in --columns "
                               "weight,value; for weights alone, say --fill or --exact");
    return true;
}

bool settings_may_lack(const settings *s, int role) {
    if (role == ROLE_VALUE)
        return s->fill || s->rules.flags & PANNIER_EXACT;
    return !s->capacity && !s->min_weight && !s->frontier && !settings_may_lack(s, ROLE_VALUE) &&
           s->percent != PERCENT_OF_WEIGHT &&
           (argument(s, OPTION_GROUP) || limits_the_count(&s->rules));
}

const char *settings_named_column(const settings *s) {
    for (int role = 0; role < ROLES; role++)
        if (s->columns[role])
            return s->columns[role];
    const char *marked =
        argument(s, OPTION_REQUIRE) ? argument(s, OPTION_REQUIRE) : argument(s, OPTION_EXCLUDE);
    return marked ? marked : argument(s, OPTION_GROUP);
}

static bool check_number(const settings *s, option_id id, const char *text, bool any_sign,
                         GError **error) {
    numeral n;
    if (text && !settings_read_amount(s, slice_of(text), s->decimal_mark, &n))
        return fail(error, "--%s takes a number, and '%s' %s", option_name(id), text,
                    numeral_fault(slice_of(text)));
    return !text || any_sign || n.number.digits >= 0 ||
           fail(error,
                "--%s takes a number that is not negative, not '%s'; if that is meant, say "
                "--allow-negative",
                option_name(id), text);
}

static bool read_capacities(settings *s, GError **error) {
    char **weights = s->typed.arguments[OPTION_WEIGHT];
    char **capacities = s->typed.arguments[OPTION_CAPACITY];
    unsigned count = option_times(&s->typed, OPTION_WEIGHT);
    unsigned limits = option_times(&s->typed, OPTION_CAPACITY);
    if (count == 0 && limits > 1)
        return fail(error, "--capacity is given %u times; give it once, or a --weight for each",
                    limits);
    if (MAX(count, limits) > 1 && count != limits)
        return fail(
            error,
            "--weight is given %u time%s and --capacity %u; give one for each, in the same order",
            count, count == 1 ? "" : "s", limits);
    if (count > PANNIER_MOST_CAPACITIES)
        return fail(error, "there are more capacities than the limit of %d",
                    PANNIER_MOST_CAPACITIES);
    s->columns[ROLE_WEIGHT] = count > 0 ? weights[0] : NULL;
    s->capacity = limits > 0 ? capacities[0] : NULL;
    for (unsigned i = 1; i < count; i++) {
        s->columns[ROLE_MORE + i - 1] = weights[i];
        s->more_capacities[i - 1] = capacities[i];
    }
    for (unsigned i = 0; i < limits; i++)
        if (!check_number(s, OPTION_CAPACITY, capacities[i],
                          s->typed.switched[OPTION_ALLOW_NEGATIVE], error))
            return false;
    return true;
}

static bool read_rules(settings *s, GError **error) {
    static const uint64_t flags[OPTIONS] = {[OPTION_MINIMIZE] = PANNIER_MINIMIZE,
                                            [OPTION_EXACT] = PANNIER_EXACT,
                                            [OPTION_ONE_PER_GROUP] = PANNIER_ONE_PER_GROUP,
                                            [OPTION_ALLOW_NEGATIVE] = PANNIER_ALLOW_NEGATIVE,
                                            [OPTION_MIN_WEIGHT] = PANNIER_MIN_WEIGHT,
                                            [OPTION_MAX_ITEMS] = PANNIER_MAX_ITEMS,
                                            [OPTION_CUTOFF] = PANNIER_CUTOFF};
    guint64 least = 0;
    guint64 most = 0;
    guint64 best = 0;
    if (!whole(s, OPTION_MIN_ITEMS, 0, INT64_MAX, &least, error) ||
        !whole(s, OPTION_MAX_ITEMS, 0, INT64_MAX, &most, error) ||
        !whole(s, OPTION_BEST, 1, INT64_MAX, &best, error))
        return false;
    s->rules = (rule_set){.min_items = (int64_t)least, .max_items = (int64_t)most, .best = best};
    for (option_id id = 0; id < OPTIONS; id++)
        s->rules.flags |= s->typed.switched[id] || argument(s, id) ? flags[id] : 0;
    s->has_min_items = argument(s, OPTION_MIN_ITEMS);
    s->min_weight = argument(s, OPTION_MIN_WEIGHT);
    s->cutoff = argument(s, OPTION_CUTOFF);
    return check_number(s, OPTION_MIN_WEIGHT, s->min_weight,
                        s->rules.flags & PANNIER_ALLOW_NEGATIVE, error) &&
           check_number(s, OPTION_CUTOFF, s->cutoff, true, error);
}

const char *rule_against_frontier(const rule_set *rules) {
    return rules->flags & PANNIER_EXACT            ? "--exact"
           : rules->flags & PANNIER_MIN_WEIGHT     ? "--min-weight"
           : rules->min_items > 0                  ? "--min-items"
           : rules->flags & PANNIER_MAX_ITEMS      ? "--max-items"
           : rules->flags & PANNIER_ALLOW_NEGATIVE ? "--allow-negative"
           : rules->flags & PANNIER_CUTOFF         ? "--cutoff"
           : rules->best > 0                       ? "--best"
                                                   : NULL;
}

static bool read_command(settings *s, GError **error) {
    char **words = s->typed.words;
    s->json = s->typed.switched[OPTION_JSON];
    s->output = argument(s, OPTION_OUTPUT);
    s->svg = argument(s, OPTION_SVG);
    if (!words || !words[0])
        return fail(error, "give a command: solve or frontier");
    s->frontier = strcmp(words[0], "frontier") == 0;
    if (!s->frontier && strcmp(words[0], "solve") != 0)
        return fail(error, "'%s' is not a command; use solve or frontier", words[0]);
    s->files = words + 1;
    if (!s->files[0])
        return fail(error, "give a FILE, or - for standard input");
    if (s->files[1] && (s->frontier || s->output))
        return fail(error, "%s takes one FILE", s->frontier ? "frontier" : "--output");
    if (s->frontier && (s->output || s->options.gap > 0))
        return fail(error, "--output and --gap go with solve, not frontier");
    if (s->frontier && rule_against_frontier(&s->rules))
        return fail(error, "%s goes with solve, not frontier", rule_against_frontier(&s->rules));
    if (s->frontier && s->columns[ROLE_MORE])
        return fail(error, "several capacities go with solve, not frontier");
    if (!s->frontier && (s->svg || s->options.points))
        return fail(error, "--svg and --points go with frontier, not solve");
    return true;
}

int settings_parse(int argc, char **argv, settings *s) {
    *s = (settings){.options.size = sizeof s->options};
    g_autoptr(GError) error = NULL;
    if (options_parse(argc, argv, &s->typed, &error) && s->typed.switched[OPTION_VERSION]) {
        printf("pannier %s" BUILD_REMARK "\n", pannier_version());
        return EXIT_SOLVED;
    }
    if (!error && read_search(s, &error) && read_layout(s, &error) && read_capacities(s, &error) &&
        read_rules(s, &error) && read_command(s, &error) && read_order(s, &error))
        return -1;
    complain("%s (see pannier --help)", error->message);
    return EXIT_BAD_USAGE;
}

void settings_clear(settings *s) { options_clear(&s->typed); }
