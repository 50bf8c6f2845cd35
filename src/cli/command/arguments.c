/* Reads the options' arguments, and checks them against each other. */
#include "cli/command/arguments.h"

#include "cli/read/read.h"
#include "cli/text/failure.h"
#include "cli/text/numeral.h"

#include <math.h>
#include <string.h>

/* Finds the position of `word` among `choices`, which are separated by '|'. A NULL word gives 0. */
static bool choose_word(option_id id, const char *word, const char *choices, int *choice,
                        GError **error) {
    g_auto(GStrv) words = g_strsplit(choices, "|", -1);
    for (*choice = 0; words[*choice]; ++*choice)
        if (!word || g_ascii_strcasecmp(word, words[*choice]) == 0)
            return true;
    return fail(error, "--%s takes one of %s, not '%s'", option_name(id), choices, word);
}

static bool choose(const typed_options *typed, option_id id, const char *choices, int *choice,
                   GError **error) {
    return choose_word(id, option_argument(typed, id), choices, choice, error);
}

static bool read_whole(const typed_options *typed, option_id id, guint64 least, guint64 most,
                       guint64 *number, GError **error) {
    const char *text = option_argument(typed, id);
    *number = 0;
    return !text || g_ascii_string_to_unsigned(text, 10, least, most, number, NULL) ||
           fail(error, "--%s takes a whole number from %d to %" G_GUINT64_FORMAT ", not '%s'",
                option_name(id), (int)least, most, text);
}

static bool read_real(const typed_options *typed, option_id id, double most, const char *what,
                      double *number, GError **error) {
    const char *text = option_argument(typed, id);
    char *end = NULL;
    if (!text)
        return true;
    *number = g_ascii_strtod(text, &end);
    return (end != text && *end == '\0' && *number >= 0 && *number <= most) ||
           fail(error, "--%s takes %s, not '%s'", option_name(id), what, text);
}

static bool read_size(const char *text, size_t *size, GError **error) {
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

static bool read_search(const typed_options *typed, settings *s, GError **error) {
    guint64 threads = 0;
    guint64 points = 0;
    pannier_options *options = &s->options;
    if (!choose(typed, OPTION_METHOD, "auto|dense", &options->method, error) ||
        !read_whole(typed, OPTION_THREADS, 1, INT32_MAX, &threads, error) ||
        !read_whole(typed, OPTION_POINTS, 1, INT64_MAX, &points, error) ||
        !read_real(typed, OPTION_TIME_LIMIT, INFINITY, "a number of seconds", &options->time_limit,
                   error) ||
        !read_real(typed, OPTION_GAP, 1, "a fraction from 0 to 1", &options->gap, error) ||
        !read_size(option_argument(typed, OPTION_MEMORY_LIMIT), &options->memory_limit, error))
        return false;
    if (option_argument(typed, OPTION_TIME_LIMIT)) /* To the library, 0 is no limit. */
        options->time_limit = fmax(options->time_limit, 1e-9);
    options->threads = (int32_t)threads;
    options->points = points;
    options->stats = typed->switched[OPTION_STATS] != 0;
    options->flags = typed->switched[OPTION_EXPLAIN] ? PANNIER_EXPLAIN : 0;
    return true;
}

static bool read_format(const typed_options *typed, settings *s, GError **error) {
    g_autoptr(GString) choices = g_string_new("auto");
    for (const reader *const *format = READERS; *format; format++)
        g_string_append_printf(choices, "|%s", (*format)->name);
    int choice = 0;
    if (!choose(typed, OPTION_FORMAT, choices->str, &choice, error))
        return false;
    s->format = choice > 0 ? READERS[choice - 1] : NULL;
    return true;
}

static bool read_layout(const typed_options *typed, settings *s, GError **error) {
    int decimal = 0;
    int totals = 0;
    int percent = 0;
    int first = 0;
    int empty = 0;
    int labels = 0;
    g_autoptr(GString) first_line = g_string_new(option_argument(typed, OPTION_FIRST_LINE));
    g_string_replace(first_line, " ", "", 0);
    s->first_line_stated = option_argument(typed, OPTION_FIRST_LINE);
    if (!read_format(typed, s, error) ||
        !choose(typed, OPTION_DECIMAL, "auto|point|comma", &decimal, error) ||
        !choose(typed, OPTION_TOTALS, "ask|skip|keep", &totals, error) ||
        !choose(typed, OPTION_PERCENT, "ask|of-weight|plain", &percent, error) ||
        !choose(typed, OPTION_EMPTY, "refuse|skip", &empty, error) ||
        !choose(typed, OPTION_LABELS, "loose|exact", &labels, error) ||
        !choose_word(OPTION_FIRST_LINE, s->first_line_stated ? first_line->str : NULL,
                     "n,capacity|capacity,n", &first, error))
        return false;
    s->decimal_mark = "\0.,"[decimal];
    s->totals = (totals_rule)totals;
    s->percent = (percent_rule)percent;
    s->capacity_first = first;
    s->sheet = option_argument(typed, OPTION_SHEET);
    s->encoding = option_argument(typed, OPTION_ENCODING);
    s->columns[ROLE_VALUE] = option_argument(typed, OPTION_VALUE);
    s->columns[ROLE_NAME] = option_argument(typed, OPTION_NAME);
    s->columns[ROLE_COUNT] = option_argument(typed, OPTION_COUNT);
    s->skip_empty = empty;
    s->exact_labels = labels;
    s->fill = typed->switched[OPTION_FILL];
    s->transpose = typed->switched[OPTION_TRANSPOSE];
    return !s->fill || (!s->columns[ROLE_VALUE] && s->percent != PERCENT_OF_WEIGHT) ||
           fail(error, "with --fill the value is the weight, so leave out --%s",
                s->columns[ROLE_VALUE] ? "value" : "percent of-weight");
}

static bool read_order(const typed_options *typed, settings *s, GError **error) {
    column_order *order = &s->order;
    if (!option_argument(typed, OPTION_COLUMNS))
        return true;
    g_auto(GStrv) words = g_strsplit(option_argument(typed, OPTION_COLUMNS), ",", -1);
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
    if (settings_linear_option(s))
        return fail(error,
                    "--%s needs columns with titles, so add a header row and leave out --columns",
                    settings_linear_option(s));
    if (s->fill && order->places[ROLE_VALUE] != NO_COLUMN)
        return fail(error, "with --fill the value is the weight, so --columns has no value");
    for (int role = ROLE_VALUE; role <= ROLE_WEIGHT; role++)
        if (order->places[role] == NO_COLUMN && !settings_may_lack(s, role))
            return fail(error, "--columns needs a value and a weight, as in --columns "
                               "weight,value; for weights alone, say --fill or --exact");
    return true;
}

static bool check_number(const settings *s, option_id id, const char *text, bool any_sign,
                         GError **error) {
    numeral n;
    if (!settings_read_amount(s, slice_of(text), s->decimal_mark, &n))
        return fail(error, "--%s takes a number, and '%s' %s", option_name(id), text,
                    numeral_fault(slice_of(text)));
    return any_sign || n.number.digits >= 0 ||
           fail(error,
                "--%s takes a number that is not negative, not '%s'; if that is meant, say "
                "--allow-negative",
                option_name(id), text);
}

static bool allows_negative(const typed_options *typed) {
    return typed->switched[option_of_rule(RULE_ALLOW_NEGATIVE)];
}

static bool read_capacities(const typed_options *typed, settings *s, GError **error) {
    char **weights = typed->arguments[OPTION_WEIGHT];
    char **capacities = typed->arguments[OPTION_CAPACITY];
    unsigned count = option_times(typed, OPTION_WEIGHT);
    unsigned limits = option_times(typed, OPTION_CAPACITY);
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
        if (!check_number(s, OPTION_CAPACITY, capacities[i], allows_negative(typed), error))
            return false;
    return true;
}

static bool read_rule(const typed_options *typed, rule_id id, settings *s, GError **error) {
    const rule_info *rule = &RULE_TABLE[id];
    option_id option = option_of_rule(id);
    const char *text = option_argument(typed, option);
    guint64 count = 0;
    s->rule_arguments[id] = typed->arguments[option];
    if (!text && !typed->switched[option])
        return true;
    s->rules.flags |= rule->flag;
    if (!text)
        return true;
    if (rule_takes_amount(id))
        return check_number(s, option, text, rule->kind == KIND_VALUE || allows_negative(typed),
                            error);
    if (rule->kind != KIND_COUNT)
        return true;
    if (!read_whole(typed, option, (guint64)rule->least, INT64_MAX, &count, error))
        return false;
    rule_set_count(&s->rules, id, (int64_t)count);
    return true;
}

static bool read_rules(const typed_options *typed, settings *s, GError **error) {
    for (rule_id id = 0; id < RULES; id++)
        if (!read_rule(typed, id, s, error))
            return false;
    s->rule_files = typed->arguments[OPTION_RULE_FILE];
    return true;
}

static bool is_same_path(const char *first, const char *second) {
    g_autofree char *one = g_canonicalize_filename(first, NULL);
    g_autofree char *other = g_canonicalize_filename(second, NULL);
    return strcmp(one, other) == 0;
}

static bool check_frontier(const settings *s, GError **error) {
    const char *solve_only = s->options.gap > 0 ? "gap"
                             : s->options.flags & PANNIER_EXPLAIN
                                 ? "explain"
                                 : rule_beyond(&s->rules, FRONTIER_POINTS);
    const char *needs_points = rule_beyond(&s->rules, FRONTIER_ALWAYS);
    needs_points = needs_points ? needs_points : settings_linear_option(s);
    if (solve_only)
        return fail(error, "--%s goes with solve, not frontier", solve_only);
    if (s->output && s->svg && is_same_path(s->output, s->svg))
        return fail(error, "--output and --svg name the same file");
    if (s->options.points > 0)
        return true;
    if (needs_points)
        return fail(error, "--%s" NEEDS_POINTS, needs_points);
    return !s->columns[ROLE_MORE] || fail(error, "a second capacity" NEEDS_POINTS);
}

static bool read_command(const typed_options *typed, settings *s, GError **error) {
    char **words = typed->words;
    s->json = typed->switched[OPTION_JSON];
    s->output = option_argument(typed, OPTION_OUTPUT);
    s->svg = option_argument(typed, OPTION_SVG);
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
    if (s->rule_files && g_strv_contains((const char *const *)s->rule_files, "-") &&
        g_strv_contains((const char *const *)s->files, "-"))
        return fail(error, "standard input can hold the items or the rules, but not both");
    if (typed->switched[OPTION_SELECTIONS] || (s->frontier && s->output))
        s->options.flags |= PANNIER_SELECTIONS;
    if (s->frontier)
        return check_frontier(s, error);
    return !(s->svg || s->options.points || typed->switched[OPTION_SELECTIONS]) ||
           fail(error, "--svg, --points and --selections go with frontier, not solve");
}

bool arguments_read(const typed_options *typed, settings *s, GError **error) {
    *s = (settings){.options.size = sizeof s->options};
    return read_search(typed, s, error) && read_layout(typed, s, error) &&
           read_capacities(typed, s, error) && read_rules(typed, s, error) &&
           read_command(typed, s, error) && read_order(typed, s, error);
}
