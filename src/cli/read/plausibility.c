/* Compares the limits with the weights, once both are known. */
#include "cli/read/plausibility.h"

#include "cli/sheet/titles.h"
#include "cli/text/failure.h"

/* Checks the limit against weights that a workbook shows scaled, such as 120000 shown as 120. A
 * limit in the shown unit would be far below most weights. */
static bool check_scale(instance *in, GError **error) {
    pannier_decimal weight = in->scaled.stored;
    pannier_decimal limit = in->has_capacity ? in->capacity : in->rules.min_weight;
    char stored[NUMERAL_BYTES];
    char shown[NUMERAL_BYTES];
    size_t heavier = 0;
    for (size_t i = 0; i < instance_size(in); i++)
        heavier += numeral_to_long_double(instance_weight(in, i)) > numeral_to_long_double(limit);
    g_autofree char *message = g_strdup_printf(
        "a weight is stored as %s but shown as %s; the stored numbers count, so give the limit in "
        "their unit",
        numeral_write(stored, weight.digits, weight.exponent),
        numeral_write(shown, weight.digits, weight.exponent - 3 * MIN(in->scaled.thousands, 6)));
    if (limit.digits > 0 && 2 * heavier > instance_size(in) &&
        numeral_to_long_double(weight) > 10 * numeral_to_long_double(limit))
        return fail(error, "%s; if it is in that unit already, show the column in full", message);
    instance_note(in, "%s", message);
    return true;
}

static void note_units(instance *in, const settings *s) {
    numeral limit;
    for (size_t rank = 0; rank <= in->more_count && !in->weightless; rank++)
        if ((in->columns->len > 0 || s->columns[ROLE_WEIGHT]) &&
            title_has_multiple(instance_weight_title(in, rank)))
            instance_note(in, "'%.60s' is taken as written, so --capacity must be in the same unit",
                          instance_weight_title(in, rank));
    if (s->capacity && in->sheet.present && !in->has_sizes && instance_size(in) > 0 &&
        settings_read_amount(s, slice_of(s->capacity), s->decimal_mark, &limit) && limit.sized)
        instance_note(in, "the capacity is a size but the weights have no unit, so they are taken "
                          "as bytes; du writes those with -b or -h");
}

static bool any_fits(const instance *in) {
    bool fits = instance_size(in) == 0 || in->rules.flags & PANNIER_ALLOW_NEGATIVE;
    for (size_t i = 0; i < instance_size(in) && !fits; i++)
        fits =
            numeral_to_long_double(instance_weight(in, i)) <= numeral_to_long_double(in->capacity);
    return fits;
}

static bool rule_adds_up_weights(const instance *in, const settings *s) {
    for (size_t i = 0; i < settings_statement_count(s); i++) {
        const char *summed = ((const statement *)s->statements->pdata[i])->summed.text;
        if (summed && title_is_named(in->titles[ROLE_WEIGHT], summed))
            return true;
    }
    return false;
}

bool plausibility_check(instance *in, const settings *s, bool listing, GError **error) {
    if (in->scaled.thousands > 0)
        return check_scale(in, error);
    note_units(in, s);
    if (in->has_capacity && !any_fits(in))
        instance_note(in, "no item fits the capacity; %s",
                      listing ? "if the file's order is another, say --columns weight,value or "
                                "--first-line capacity,n"
                              : "check --capacity, and that it is in the unit of the weights");
    if (!in->has_capacity && !in->weightless && !s->frontier &&
        !(in->rules.flags & PANNIER_MIN_WEIGHT) && !rule_adds_up_weights(in, s))
        instance_note(in,
                      "there is no capacity, so '%.60s' limits nothing; give one with --capacity",
                      in->titles[ROLE_WEIGHT]);
    return true;
}
