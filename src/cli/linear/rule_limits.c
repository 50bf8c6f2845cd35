/* Reads a limit as a cell of the sheet would be read, and decides what its percent sign means: a
 * share of the total over all chosen items, or the unit of a column of percentages. */
#include "cli/linear/rule_limits.h"

#include "cli/linear/mistake.h"
#include "cli/sheet/titles.h"
#include "cli/text/failure.h"

#include <math.h>

typedef struct typed_limit {
    const phrase *typed; /* Its text is NULL if the rule has no such limit. */
    pannier_decimal number;
    bool percent;
} typed_limit;

typedef struct limit_reader {
    const builder *b;
    const statement *s;
    typed_limit ends[2]; /* the min and the max */
} limit_reader;

/* Refuses the rule, and shows it with the limits as they were read and with this unit. */
static bool refuse(const limit_reader *r, const typed_limit *blamed, const char *unit,
                   const char *message, GError **error) {
    char texts[2][NUMERAL_BYTES + 1];
    for (int end = 0; end < 2; end++) {
        pannier_decimal number = r->ends[end].number;
        g_strlcat(numeral_write(texts[end], number.digits, number.exponent), unit, sizeof *texts);
    }
    statement mended = *r->s;
    mended.min.text = mended.min.text ? texts[0] : NULL;
    mended.max.text = mended.max.text ? texts[1] : NULL;
    return refuse_statement(r->b, &mended, blamed->typed->place, message, error);
}

static bool read_with_mark(const builder *b, typed_limit *limit, char mark, numeral *n) {
    slice text = slice_of(limit->typed->text);
    limit->percent = !settings_read_amount(b->settings, text, mark, n);
    if (limit->percent && !numeral_read_percent(text, mark, n))
        return false;
    limit->number = n->number;
    return true;
}

/* Returns the mark that settles 1,234 or 1.234, or 0. Dollars and pounds have a decimal point. */
static char settling_mark(const builder *b, const numeral *n) {
    if (b->settings->decimal_mark || b->in->sheet.mark)
        return (char)(b->settings->decimal_mark ? b->settings->decimal_mark : b->in->sheet.mark);
    return n->doubt == '.' || strcmp(n->currency, "$") == 0 || strcmp(n->currency, "£") == 0 ? '.'
                                                                                             : 0;
}

static bool read_limit(limit_reader *r, typed_limit *limit, GError **error) {
    const char *text = limit->typed->text;
    numeral n;
    if (!text)
        return true;
    if (!read_with_mark(r->b, limit, 0, &n)) {
        g_autofree char *message =
            g_strdup_printf("the limit '%.60s' %s", text, numeral_fault(slice_of(text)));
        return refuse_statement(r->b, r->s, limit->typed->place, message, error);
    }
    char mark = settling_mark(r->b, &n);
    if (!n.doubt || (mark && read_with_mark(r->b, limit, mark, &n)))
        return true;
    g_autofree char *message = g_strdup_printf(
        "'%.60s' could have a decimal mark or a thousands separator; leave separators out, or say "
        "--decimal point or --decimal comma",
        text);
    for (typed_limit *end = r->ends; end < r->ends + 2; end++)
        if (end->typed->text)
            read_with_mark(r->b, end, '.', &n);
    return refuse(r, limit, limit->percent ? "%" : "", message, error);
}

/* Checks that the two ends of `between` have the same unit and are in order. 0 has any unit. */
static bool check_range(limit_reader *r, GError **error) {
    typed_limit *min = &r->ends[0];
    typed_limit *max = &r->ends[1];
    const typed_limit *plain = min->percent ? max : min;
    if (min->percent != max->percent && plain->number.digits != 0)
        return refuse(r, plain, "%", "both limits must be percentages, or neither", error);
    min->percent = max->percent = min->percent || max->percent;
    if (numeral_to_long_double(min->number) <= numeral_to_long_double(max->number))
        return true;
    pannier_decimal greater = min->number;
    min->number = max->number;
    max->number = greater;
    return refuse(r, min, min->percent ? "%" : "", "the smaller limit must come first", error);
}

/* Turns limits such as 0.25 into 25, for the rule that is shown. */
static void take_fractions_for_percent(limit_reader *r) {
    for (int end = 0; end < 2; end++)
        if (fabsl(numeral_to_long_double(r->ends[end].number)) >= 1)
            return;
    for (int end = 0; end < 2; end++)
        r->ends[end].number.exponent += 2;
}

static bool decide_unit(limit_reader *r, const summed_column *summed, bool *share, GError **error) {
    const statement *s = r->s;
    const typed_limit *limit = &r->ends[s->max.text != NULL];
    bool has_part = s->where.text || s->per.text;
    *share = limit->percent && s->measure != MEASURE_AVERAGE && has_part;
    if (*share && summed && summed->percent)
        instance_note(r->b->in,
                      "in '%.200s' the percentage is a share of the sum over all chosen items; to "
                      "limit the sum itself, leave out the %% and say --percent plain",
                      s->text);
    if (limit->percent && !*share &&
        !(summed && (summed->percent || title_has_percent(summed->title))))
        return s->measure == MEASURE_AVERAGE
                   ? refuse(r, limit, "",
                            "an average is in the unit of its column, which has no percentages",
                            error)
                   : refuse(r, limit, "%",
                            "a percentage is the share of some rows in all that are chosen, so it "
                            "needs 'where' or 'per'",
                            error);
    bool zero = r->ends[0].number.digits == 0 && r->ends[1].number.digits == 0;
    if (limit->percent || zero || !summed || !summed->percent ||
        r->b->settings->percent != PERCENT_ASK)
        return true;
    take_fractions_for_percent(r);
    return refuse(r, limit, "%",
                  s->measure == MEASURE_SUM && has_part
                      ? "the column holds percentages; say --percent plain if 30 stands for 30%, "
                        "or write a % for a share of its sum"
                      : "the column holds percentages, so write the limit with a % too",
                  error);
}

bool rule_limits_read(const builder *b, const statement *s, const summed_column *summed,
                      rule_limits *limits, GError **error) {
    limit_reader r = {.b = b, .s = s, .ends = {{.typed = &s->min}, {.typed = &s->max}}};
    if (!read_limit(&r, &r.ends[0], error) || !read_limit(&r, &r.ends[1], error) ||
        (s->min.text && s->max.text && !check_range(&r, error)))
        return false;
    limits->min = r.ends[0].number;
    limits->max = r.ends[1].number;
    return decide_unit(&r, summed, &limits->share, error);
}
