#include "cli/totals.h"

#include "cli/failure.h"
#include "cli/numeral.h"
#include "cli/titles.h"

#include <math.h>

static bool is_totals_label(slice cell) {
    static const char *const labels[] = {"total",       "totals", "subtotal", "sub-total",
                                         "grand total", "sum",    "summe",    "gesamt",
                                         "totaal",      "totale", NULL};
    if (cell.length < 3 || cell.length > 16 || !strchr("tsgTSG", cell.at[0]))
        return false;
    for (const char *const *label = labels; *label; label++) /* most names end here */
        if (g_ascii_strncasecmp(cell.at, *label, 3) == 0)
            return title_is_one_of(cell.at, labels);
    return false;
}

static bool ask_about_totals(unsigned line, GError **error) {
    return fail_at(error, line,
                   "this looks like a totals row; say --totals skip to leave it out, or --totals "
                   "keep if it is an item");
}

static inline double roughly(pannier_decimal number) {
    static const double units[] = {1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6};
    return (unsigned)-number.exponent < G_N_ELEMENTS(units)
               ? (double)number.digits * units[-number.exponent]
               : (double)numeral_size(number);
}

static bool is_close(pannier_decimal number, double total) {
    return total != 0 && isfinite(total) && fabs(roughly(number) - total) <= 1e-9 * fabs(total);
}

bool totals_are_labelled(const totals *t, const row *r) {
    const size_t *columns = t->in->sheet.columns;
    if (t->rule == TOTALS_KEEP)
        return false;
    for (size_t i = 0; i < MIN(columns[ROLE_VALUE], columns[ROLE_WEIGHT]) && i < r->count; i++)
        if (i != columns[ROLE_NAME] && is_totals_label(r->cells[i]))
            return true;
    return is_totals_label(row_cell(r, columns[ROLE_NAME]));
}

/* "North Total" is a subtotal only if it equals the sums above it: "Total rewrite" may be a
 * project. */
bool totals_are_summed(totals *t, const row *r, const instance_item *item) {
    bool summed = t->rule != TOTALS_KEEP && is_close(item->weight, t->run[ROLE_WEIGHT]) &&
                  (t->in->valueless || t->percent || is_close(item->value, t->run[ROLE_VALUE]));
    for (size_t i = 0; i < r->count && summed; i++)
        if (strcasestr(r->cells[i].at, "total"))
            return true;
    t->run[ROLE_VALUE] += roughly(item->value);
    t->run[ROLE_WEIGHT] += roughly(item->weight);
    return false;
}

bool totals_pass(totals *t, const row *r, GError **error) {
    t->run[ROLE_VALUE] = t->run[ROLE_WEIGHT] = 0;
    return t->rule == TOTALS_SKIP || ask_about_totals(r->line, error);
}

/* Under any label, a first or last row that equals the sums of the others is suspect. With only two
 * others, or no values, that happens by chance, so there it must lack a name as well. */
bool totals_check_ends(const totals *t, GError **error) {
    instance *in = t->in;
    size_t n = instance_size(in);
    if (t->rule == TOTALS_KEEP || n < 3)
        return true;
    double value = 0;
    double weight = 0;
    for (size_t i = 0; i < n; i++) {
        value += roughly(instance_value(in, i));
        weight += roughly(instance_weight(in, i));
    }
    for (size_t i = 0; i < n; i += n - 1) {
        bool nameless = in->names.count > 0 && !*instance_item_name(in, i);
        if ((((in->valueless || t->percent) && nameless) ||
             (!in->valueless && (n > 3 || nameless) &&
              is_close(instance_value(in, i), value / 2))) &&
            is_close(instance_weight(in, i), weight / 2)) {
            if (t->rule == TOTALS_ASK)
                return ask_about_totals(instance_line(in, i), error);
            instance_remove(in, i);
            break;
        }
    }
    return true;
}
