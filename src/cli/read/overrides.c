/* Applies the command line's capacities, rules and conversions of values to an instance. */
#include "cli/read/overrides.h"

#include "cli/text/failure.h"
#include "cli/text/numeral.h"

/* Reads an amount from the command line, and leaves the number as it is if there is none. */
static bool read_typed(const instance *in, const settings *s, const char *option, const char *text,
                       pannier_decimal *number, GError **error) {
    numeral typed;
    if (!text)
        return true;
    settings_read_amount(s, slice_of(text), s->decimal_mark, &typed);
    if (typed.doubt == ',' || (typed.doubt == '.' && in->sheet.mark == ','))
        return fail(error,
                    "--%s %s could have a decimal mark or a thousands separator; leave "
                    "separators out, or say --decimal point or --decimal comma",
                    option, text);
    *number = typed.number;
    return true;
}

static bool override_numbers(instance *in, const settings *s, GError **error) {
    for (rule_id id = 0; id < RULES; id++) {
        const char *text = settings_argument(s, id);
        pannier_decimal amount;
        if (text && RULE_TABLE[id].kind == KIND_COUNT)
            rule_set_count(&in->rules, id, rule_count(&s->rules, id));
        if (!text || !rule_takes_amount(id))
            continue;
        if (!read_typed(in, s, RULE_TABLE[id].option, text, &amount, error))
            return false;
        rule_set_amount(&in->rules, id, amount);
    }
    return true;
}

/* The command line's own rules have been checked, so these are the file's. */
static bool check_frontier(const instance *in, const settings *s, GError **error) {
    if (rule_beyond(&in->rules, FRONTIER_POINTS))
        return fail(error, "its rules ask for --%s, which goes with solve, not frontier",
                    rule_beyond(&in->rules, FRONTIER_POINTS));
    if (s->options.points > 0)
        return true;
    if (rule_beyond(&in->rules, FRONTIER_ALWAYS))
        return fail(error, "its rules ask for --%s, which" NEEDS_POINTS,
                    rule_beyond(&in->rules, FRONTIER_ALWAYS));
    if (in->more_count > 0)
        return fail(error, "it has a second capacity, which" NEEDS_POINTS);
    return linear_count(&in->linear) == 0 ||
           fail(error, "its rules have \"%s\", a kind that" NEEDS_POINTS,
                in->linear.constraints->len > 0 ? "constraints"
                : in->linear.needs->len > 0     ? "needs"
                                                : "conflicts");
}

static bool check_rules(const instance *in, const settings *s, GError **error) {
    const rule_set *rules = &in->rules;
    bool floored = rules->flags & PANNIER_MIN_WEIGHT && !(rules->flags & PANNIER_EXACT);
    if (s->frontier && !check_frontier(in, s, error))
        return false;
    if (rules->differ_by > 0 && rules->best == 0)
        return fail(error, "--differ-by compares several selections; say how many with --best");
    if (rules->flags & PANNIER_ONE_PER_GROUP && !in->groups)
        return fail(error, "--one-per-group needs groups; name their column with --group");
    if (in->weightless &&
        (in->has_capacity || rules->flags & (PANNIER_MIN_WEIGHT | PANNIER_EXACT) || s->frontier ||
         s->fill))
        return fail(error, "the items have no weights; name them with --weight");
    bool limited = !(rules->flags & PANNIER_EXACT) && !s->fill &&
                   (in->groups || limits_the_count(rules) || linear_count(&in->linear) > 0 ||
                    settings_linear_option(s)) &&
                   (in->weightless || !in->capacity_hint);
    return in->has_capacity || floored || limited || (s->frontier && in->groups) ||
           fail(error, "%s",
                in->capacity_hint ? in->capacity_hint
                : in->sheet.delimiter && !in->sheet.header_line
                    ? "give the capacity with --capacity, or if the first line has it, say "
                      "--first-line n,capacity"
                    : "the file has no capacity; give one with --capacity");
}

static bool take_shares(instance *in, GError **error) {
    g_autofree char *reading = in->reading;
    in->reading = g_strconcat(reading, "; each value is that percentage of the weight", NULL);
    in->titles[ROLE_VALUE] = "value";
    number_column shares = {0};
    pannier_decimal share;
    for (size_t i = 0; i < instance_size(in) &&
                       numeral_multiply(instance_value(in, i), instance_weight(in, i), -2, &share);
         i++)
        column_add(&shares, share);
    bool ok =
        column_length(&shares) == instance_size(in) ||
        fail_at(
            error, instance_line(in, column_length(&shares)),
            "--percent of-weight needs numbers of at most 18 digits, and a product within range");
    column_clear(&in->values);
    in->values = shares;
    return ok;
}

static void take_weights_for_values(instance *in) {
    g_autofree char *reading = in->reading;
    in->reading = g_strconcat(reading, "; each value is the weight", NULL);
    in->titles[ROLE_VALUE] = in->titles[ROLE_WEIGHT];
    in->valueless = false;
    in->filling = true;
    column_clear(&in->values);
    for (size_t i = 0; i < column_length(&in->weights); i++)
        column_add(&in->values, instance_weight(in, i));
}

/* Where an option and the file state the same thing, the option wins. */
bool overrides_apply(instance *in, const settings *s, GError **error) {
    rule_set *rules = &in->rules;
    if (s->fill)
        take_weights_for_values(in);
    rules->flags |= s->rules.flags | (in->valueless ? PANNIER_MINIMIZE : 0);
    in->has_capacity |= s->capacity != NULL;
    in->capacity_line = s->capacity ? 0 : in->capacity_line;
    in->titles[ROLE_VALUE] = in->valueless ? "items" : in->titles[ROLE_VALUE];
    if (in->groups && !s->exact_labels)
        groups_note_doubts(in->groups, in->notes);
    if (s->percent == PERCENT_OF_WEIGHT && !in->valueless && !take_shares(in, error))
        return false;
    for (size_t r = 0; r < in->more_count; r++)
        if (!read_typed(in, s, "capacity", s->more_capacities[r], &in->more[r].capacity, error))
            return false;
    return read_typed(in, s, "capacity", s->capacity, &in->capacity, error) &&
           override_numbers(in, s, error) && check_rules(in, s, error);
}
