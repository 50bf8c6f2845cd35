/* Let x[j] be the copies of item j, a[j] its cell, or 1 for a count, and M the members. Then
 *
 *     a count or a sum of at most t     is   sum over M of    a[j] x[j]                     <= t
 *     an average of at most t           is   sum over M of    (a[j] - t) x[j]               <= 0
 *     a share of at most t percent      is   sum over all of  a[j] ([j in M] - t/100) x[j]  <= 0
 *
 * and likewise for at least. The last two have t in their coefficients, so two different limits
 * make two constraints. Excluded items need no numbers, so they are left out if theirs are
 * missing or long. */
#include "cli/linear/quota.h"

#include "cli/text/failure.h"

static bool is_ratio(const quota_form *form) {
    return form->limits.share || form->statement->measure == MEASURE_AVERAGE;
}

static size_t constraints_per_quota(const quota_form *form) {
    const statement *s = form->statement;
    return is_ratio(form) && s->min.text && s->max.text && strcmp(s->min.text, s->max.text) != 0
               ? 2
               : 1;
}

bool quota_check_room(const builder *b, const quota_form *form, size_t quotas, size_t members,
                      GError **error) {
    size_t each = constraints_per_quota(form);
    size_t entries = form->limits.share ? quotas * instance_size(b->in) : members;
    if (builder_check_room(b, each * quotas, each * entries, error))
        return true;
    g_prefix_error(error, "with '%.200s', ", form->statement->text);
    if (form->limits.share && quotas > 1)
        add_advice(error, "a share lists every item once for each of the %zu labels", quotas);
    return false;
}

static pannier_decimal amount_of(const quota_form *form, size_t item) {
    return form->summed ? column_at(form->summed->numbers, item) : (pannier_decimal){.digits = 1};
}

static bool is_listed(const builder *b, const quota_form *form, size_t item) {
    return !b->excluded[item] || !form->summed ||
           (!form->summed->unread[item] && is_short(amount_of(form, item)));
}

static void add_entry(constraint_draft *draft, size_t item, pannier_decimal coefficient) {
    draft_add_item(draft, item);
    column_add(&draft->coefficients, coefficient);
}

static void draft_sum(const builder *b, const quota_form *form, const GArray *members,
                      constraint_draft *draft) {
    draft->min = form->limits.min;
    draft->max = form->limits.max;
    for (unsigned k = 0; k < members->len; k++) {
        size_t item = g_array_index(members, size_t, k);
        if (is_listed(b, form, item))
            add_entry(draft, item, amount_of(form, item));
    }
}

/* These two return false if some number has too many digits. */
static bool draft_average(const builder *b, const quota_form *form, const GArray *members,
                          pannier_decimal limit, constraint_draft *draft) {
    for (unsigned k = 0; k < members->len; k++) {
        size_t item = g_array_index(members, size_t, k);
        pannier_decimal excess;
        if (!is_listed(b, form, item))
            continue;
        if (!numeral_subtract(amount_of(form, item), limit, &excess))
            return false;
        add_entry(draft, item, excess);
    }
    return true;
}

static bool draft_share(const builder *b, const quota_form *form, const GArray *members,
                        pannier_decimal percent, constraint_draft *draft) {
    pannier_decimal factors[2] = {percent}; /* in percent: for the others, and for the members */
    factors[0].digits = -percent.digits;
    if (!numeral_subtract((pannier_decimal){.digits = 100}, percent, &factors[1]))
        return false;
    for (size_t item = 0, k = 0; item < instance_size(b->in); item++) {
        bool member = k < members->len && g_array_index(members, size_t, k) == item;
        pannier_decimal coefficient;
        k += member;
        if (!is_listed(b, form, item))
            continue;
        if (!numeral_multiply(amount_of(form, item), factors[member], -2, &coefficient))
            return false;
        add_entry(draft, item, coefficient);
    }
    return true;
}

/* Adds the constraint for one of the limits, or for both. */
static bool add_constraint(builder *b, const quota_form *form, const GArray *members,
                           uint64_t flags, const char *name, GError **error) {
    constraint_draft draft = {.flags = flags, .name = name};
    pannier_decimal limit = flags & PANNIER_MIN ? form->limits.min : form->limits.max;
    if (!is_ratio(form)) {
        draft_sum(b, form, members, &draft);
    } else if (!(form->limits.share ? draft_share : draft_average)(b, form, members, limit,
                                                                   &draft)) {
        draft_clear(&draft);
        return fail(error, "'%.200s' needs numbers of at most 18 digits; round them", name);
    }
    linear_add_constraint(&b->in->linear, &draft, true);
    return true;
}

static bool require_numbers(builder *b, const quota_form *form, const GArray *members,
                            GError **error) {
    size_t count = !form->summed ? 0 : form->limits.share ? instance_size(b->in) : members->len;
    for (size_t k = 0; k < count; k++)
        if (!summed_column_require(
                b, form->summed, form->limits.share ? k : g_array_index(members, size_t, k), error))
            return false;
    return true;
}

static const char *labelled(instance *in, const char *text, const char *label_text) {
    g_autofree char *name = label_text ? g_strdup_printf("%.1000s: %s", text, label_text) : NULL;
    return g_string_chunk_insert(in->strings, name ? name : text);
}

bool quota_add(builder *b, const quota_form *form, const char *label_text, const GArray *members,
               GError **error) {
    const statement *s = form->statement;
    linear_rules *rules = &b->in->linear;
    const char *name = labelled(b->in, s->text, label_text);
    quota added = {.statement = s,
                   .subject = labelled(b->in, form->subject, label_text),
                   .share = form->limits.share,
                   .percent = form->limits.share || (form->summed && form->summed->percent),
                   .min = form->limits.min,
                   .max = form->limits.max,
                   .first_constraint = rules->constraints->len,
                   .constraint_count = constraints_per_quota(form),
                   .amounts = form->summed ? form->summed->numbers : NULL};
    bool ok = require_numbers(b, form, members, error) &&
              (added.constraint_count == 1
                   ? add_constraint(b, form, members, s->flags, name, error)
                   : add_constraint(b, form, members, PANNIER_MIN, name, error) &&
                         add_constraint(b, form, members, PANNIER_MAX, name, error));
    if (ok)
        linear_add_quota(rules, added, members);
    return ok;
}
