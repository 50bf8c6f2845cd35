/* Replaces each column and value of a statement by the closest that the sheet has, and keeps its
 * limits if they are numbers. */
#include "cli/linear/example.h"

#include "cli/linear/sample.h"
#include "cli/text/spelling.h"

/* A word that is further than this from every label says nothing about the column. */
enum { CLOSE = 1 };

static const char *closest_label(const column_sample *column, const char *typed,
                                 unsigned *distance) {
    const char *closest = NULL;
    *distance = G_MAXUINT;
    for (unsigned i = 0; i < column->labels->len && *distance != 0; i++) {
        unsigned own = spelling_distance(typed, column->labels->pdata[i]);
        closest = own < *distance ? column->labels->pdata[i] : closest;
        *distance = MIN(*distance, own);
    }
    return closest;
}

/* Finds the column whose title is closest, or else one that has the value, which may be NULL. */
static const column_sample *closest_column(const GPtrArray *samples, const char *typed,
                                           const char *value, bool numbers) {
    const column_sample *closest = NULL;
    unsigned least = G_MAXUINT;
    for (unsigned i = 0; i < samples->len; i++) {
        const column_sample *own = samples->pdata[i];
        if (own->labels->len == 0 || (numbers && own->has_gaps))
            continue;
        unsigned distance = spelling_distance(typed, own->title);
        if (value && distance > CLOSE && g_hash_table_contains(own->seen, value))
            distance = CLOSE;
        closest = distance < least ? own : closest;
        least = MIN(least, distance);
    }
    return closest;
}

/* Finds the column that looks most like categories: words, and few of them. */
static const column_sample *category_column(const GPtrArray *samples) {
    const column_sample *best = NULL;
    for (unsigned i = 0; i < samples->len; i++) {
        const column_sample *own = samples->pdata[i];
        if (own->has_gaps && own->labels->len > 1 &&
            (!best || own->labels->len < best->labels->len))
            best = own;
    }
    return best;
}

/* A statement's text may be empty where a part is missing. */
static const column_sample *label_column(const GPtrArray *samples, const char *typed,
                                         const char *value) {
    return typed && *typed ? closest_column(samples, typed, value, false)
                           : category_column(samples);
}

static void append_where(GString *text, const statement *s, const column_sample *column) {
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    statement_append_name(g_string_append(text, " where"), column->title);
    for (unsigned i = 0; i < CLAMP(s->values->len, 1, 20); i++) {
        unsigned distance = 0;
        const char *typed = i < s->values->len ? g_array_index(s->values, phrase, i).text
                            : s->where.text    ? s->where.text
                                               : "";
        const char *value = closest_label(column, typed, &distance);
        if (g_hash_table_add(listed, (gpointer)value))
            statement_append_name(g_string_append(text, i > 0 ? "," : " is"), value);
    }
}

/* A statement's limits as far as they can be used, without their units. */
typedef struct example_limits {
    uint64_t flags;
    pannier_decimal min, max;
    bool percent;
} example_limits;

static bool read_limit(const char *text, pannier_decimal *number, bool *percent) {
    numeral n;
    if (!text)
        return false;
    bool plain = numeral_read(text, strlen(text), 0, &n);
    if ((!plain && !numeral_read_percent(slice_of(text), 0, &n)) || n.number.truncated ||
        ABS(n.number.exponent) > PLAIN_DIGITS)
        return false;
    if (n.doubt == ',' && plain)
        numeral_read(text, strlen(text), '.', &n);
    *number = n.number;
    *percent |= !plain;
    return true;
}

static example_limits usable_limits(const statement *s) {
    example_limits limits = {0};
    limits.flags = (read_limit(s->min.text, &limits.min, &limits.percent) ? PANNIER_MIN : 0) |
                   (read_limit(s->max.text, &limits.max, &limits.percent) ? PANNIER_MAX : 0);
    if (numeral_to_long_double(limits.min) > numeral_to_long_double(limits.max) &&
        limits.flags & PANNIER_MAX)
        limits.flags = PANNIER_MAX;
    return limits;
}

/* Makes up a limit: a cell of the summed column, or for a count 3. */
static void invent_limit(example_limits *limits, const statement *s, const column_sample *summed) {
    pannier_decimal number = {.digits = 3};
    if (summed)
        read_limit(summed->labels->pdata[0], &number, &limits->percent);
    limits->flags = s->flags == PANNIER_MIN ? PANNIER_MIN : PANNIER_MAX;
    limits->min = limits->max = number;
}

/* Writes a number so that it reads the same under either decimal mark: 1.2340, and not 1.234. */
static void append_number(GString *text, const char *before, pannier_decimal number, bool percent) {
    char digits[NUMERAL_BYTES];
    numeral n;
    numeral_write(digits, number.digits, number.exponent);
    bool doubt = numeral_read(digits, strlen(digits), 0, &n) && n.doubt;
    g_string_append_printf(text, " %s %s%s%s", before, digits, doubt ? "0" : "",
                           percent ? "%" : "");
}

static void append_limits(GString *text, example_limits limits) {
    bool both = limits.flags == (PANNIER_MIN | PANNIER_MAX);
    if (both && numeral_to_long_double(limits.min) != numeral_to_long_double(limits.max)) {
        append_number(text, "between", limits.min, limits.percent);
        append_number(text, "and", limits.max, limits.percent);
    } else if (limits.flags == PANNIER_MIN) {
        append_number(text, ">=", limits.min, limits.percent);
    } else {
        append_number(text, both ? "=" : "<=", limits.max, limits.percent);
    }
}

char *example_like(const builder *b, const statement *s) {
    g_autoptr(GPtrArray) samples = sample_columns(b);
    example_limits limits = usable_limits(s);
    const char *value =
        s->values->len > 0 ? g_array_index(s->values, phrase, 0).text : s->where.text;
    const char *added_up =
        s->summed.text && !*s->summed.text ? b->in->titles[ROLE_WEIGHT] : s->summed.text;
    const column_sample *summed = added_up ? closest_column(samples, added_up, NULL, true) : NULL;
    measure_kind own = summed ? s->measure : MEASURE_COUNT;
    bool in_percent = summed && summed->has_percent;
    bool share = limits.percent && own != MEASURE_AVERAGE;
    bool formless = s->mistake && s->mistake_place.start == 0 && !summed;
    bool wants_where = s->where.text || (!s->per.text && (formless || (share && !in_percent)));
    const column_sample *where = wants_where ? label_column(samples, s->where.text, value) : NULL;
    const column_sample *per = s->per.text ? label_column(samples, s->per.text, NULL) : NULL;

    GString *text = g_string_new(MEASURE_WORDS[own]);
    if (summed)
        statement_append_name(text, summed->title);
    if (where)
        append_where(text, s, where);
    if (per)
        statement_append_name(g_string_append(text, " per"), per->title);
    if (!limits.flags)
        invent_limit(&limits, s, summed);
    limits.percent = in_percent || (share && (where || per));
    append_limits(text, limits);
    return g_string_free(text, false);
}
