/* The sentences that the table and a workbook's summary share. */
#include "cli/write/wording.h"

#include <math.h>

__extension__ typedef __int128 wide;

enum { LISTED_CHANGES = 12 };

char *describe_verdict(const answer *a) {
    static const char *const verdicts[] = {[PANNIER_GAP_LIMIT] = "Within the gap",
                                           [PANNIER_TIME_LIMIT] = "Stopped by the time limit",
                                           [PANNIER_MEMORY_LIMIT] = "Stopped by the memory limit",
                                           [PANNIER_INTERRUPTED] = "Interrupted"};
    const pannier_result *r = a->result;
    total_text room;
    const char *bound = answer_bound(a, &room);
    g_autofree char *claim =
        a->in->valueless
            ? g_strdup_printf("no selection has fewer items than %s", bound)
            : g_strdup_printf("no selection is worth %s than %s",
                              a->in->rules.flags & PANNIER_MINIMIZE ? "less" : "more", bound);
    const char *verdict =
        r->status == PANNIER_GAP_LIMIT && (r->weight_unit.rounded || r->value_unit.rounded)
            ? "Within the gap or the rounding"
            : verdicts[r->status];
    if (r->status == PANNIER_OPTIMAL)
        return g_strdup_printf("Proven optimal: %s.", claim);
    if (r->selection_count == 0)
        return g_strdup_printf(
            "%s; %s.", *r->message ? "The numbers have too many digits to decide" : verdict, claim);
    if (answer_attains_bound(a))
        return g_strdup_printf("%s: the best is proven, since %s, but not the runners-up.", verdict,
                               claim);
    if (r->bound == 0 || r->bound == r->value)
        return g_strdup_printf("%s, not proven optimal: %s.", verdict, claim);
    return g_strdup_printf("%s, not proven optimal: %s (gap %.2g%%).", verdict, claim,
                           100 * fabs((double)((wide)r->bound - r->value) / (double)r->bound));
}

char *describe_runner_up(const answer *a, const pannier_other *other) {
    GString *text = g_string_new(NULL);
    size_t listed = 0;
    for (int taking = 0; taking < 2; taking++) {
        for (size_t i = 0; i < other->change_count && listed < LISTED_CHANGES; i++) {
            pannier_change change = other->changes[i];
            if ((change.count > 0) != taking)
                continue;
            item_label room;
            const char *name = answer_item_name(a, change.item, &room);
            g_string_append(text, listed++ ? ", " : "");
            if (taking && a->result->counts)
                g_string_append_printf(text, "%" G_GINT64_FORMAT " of %s", change.count, name);
            else
                g_string_append_printf(text, "%s %s", taking ? "with" : "without", name);
        }
    }
    if (listed < other->change_count)
        g_string_append_printf(text, ", and %zu more", other->change_count - listed);
    return g_string_free(text, false);
}
