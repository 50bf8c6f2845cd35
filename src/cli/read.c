#include "cli/read.h"

#include "cli/failure.h"
#include "cli/numeral.h"

#include <string.h>

/* Leaves the number as it is if none was typed. */
static bool read_typed(const instance *in, const settings *s, const char *flag, const char *text,
                       pannier_decimal *number, GError **error) {
    numeral typed;
    if (!text)
        return true;
    numeral_read(text, strlen(text), s->decimal_mark, &typed);
    if (typed.doubt == ',' || (typed.doubt == '.' && in->sheet.mark == ','))
        return fail(error,
                    "%s %s could have a decimal mark or a thousands separator; leave "
                    "separators out, or say --decimal point or --decimal comma",
                    flag, text);
    *number = typed.number;
    return true;
}

static bool check_rules(const instance *in, const settings *s, GError **error) {
    const rule_terms *terms = &in->terms;
    bool floored = terms->flags & PANNIER_MIN_WEIGHT && !(terms->flags & PANNIER_EXACT);
    if (s->frontier && rule_against_frontier(terms))
        return fail(error, "its rules ask for %s, which goes with solve, not frontier",
                    rule_against_frontier(terms));
    if (s->frontier && in->more_count > 0)
        return fail(error, "it has several capacities, which go with solve, not frontier");
    if (terms->flags & PANNIER_ONE_PER_GROUP && !in->lists.groups)
        return fail(error, "--one-per-group needs groups; name their column with --group");
    return in->has_capacity || floored || (s->frontier && in->lists.groups) ||
           fail(error, "the file has no capacity; give one with --capacity");
}

/* An option replaces what the file says of the same thing. */
static bool apply_settings(instance *in, const settings *s, GError **error) {
    rule_terms *terms = &in->terms;
    terms->flags |= s->terms.flags | (in->valueless ? PANNIER_MINIMIZE : 0);
    terms->min_items = s->has_min_items ? s->terms.min_items : terms->min_items;
    terms->max_items = s->terms.flags & PANNIER_MAX_ITEMS ? s->terms.max_items : terms->max_items;
    terms->best = s->terms.best ? s->terms.best : terms->best;
    in->has_capacity |= s->capacity != NULL;
    in->capacity_line = s->capacity ? 0 : in->capacity_line;
    in->titles[ROLE_VALUE] = in->valueless ? "items" : in->titles[ROLE_VALUE];
    char *doubt = in->sheet.delimiter ? rule_lists_doubt(&in->lists) : NULL;
    if (doubt)
        g_ptr_array_add(in->notes, doubt);
    for (size_t r = 0; r < in->more_count; r++)
        if (!read_typed(in, s, "--capacity", s->more_capacities[r], &in->more[r].capacity, error))
            return false;
    return read_typed(in, s, "--capacity", s->capacity, &in->capacity, error) &&
           read_typed(in, s, "--min-weight", s->min_weight, &terms->min_weight, error) &&
           read_typed(in, s, "--cutoff", s->cutoff, &terms->cutoff, error) &&
           check_rules(in, s, error);
}

/* An object, or an array of them, perhaps after // comments. */
static bool looks_like_json(slice text) {
    g_autofree char *start = g_strndup(text.at, MIN(text.length, 4096));
    return g_regex_match_simple("\\A(\\s|//.*+)*+\\[?\\s*\\{", start, G_REGEX_RAW, 0);
}

static bool read_any(slice text, const settings *s, GPtrArray *found, GError **error) {
    size_t start = 0;
    while (start < text.length && g_ascii_isspace(text.at[start]))
        start++;
    if (start == text.length)
        return fail(error, "the file is empty");
    file_format format = s->format;
    if (format == FORMAT_AUTO)
        format = looks_like_json((slice){text.at + start, text.length - start})
                     ? FORMAT_JSON
                     : guess_listing(text);
    if (format == FORMAT_AUTO || format == FORMAT_CSV || format == FORMAT_TSV)
        return read_sheet(text, s, found, error);
    for (int role = 0; role < ROLES; role++)
        if (s->columns[role] && format != FORMAT_JSON)
            return fail(error,
                        "this format has no column named '%s'; for a spreadsheet, say --format csv",
                        s->columns[role]);
    return format == FORMAT_JSON    ? read_json(text, s, found, error)
           : format == FORMAT_ORLIB ? read_orlib(text, found, error)
                                    : read_listing(text, format, s->decimal_mark, found, error);
}

bool read_instances(slice text, const settings *s, GPtrArray *found, GError **error) {
    if (!read_any(text, s, found, error))
        return false;
    for (unsigned i = 0; i < found->len; i++)
        if (!apply_settings(found->pdata[i], s, error))
            return false;
    return true;
}
