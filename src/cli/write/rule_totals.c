/* Takes a constraint's total from the result, unless the library had to round. A quota's is added
 * up from the sheet's own numbers, since its constraints may have other coefficients. */
#include "cli/write/rule_totals.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

rule_cursor rule_cursor_begin(const answer *a) {
    bool selected = a->result->selection_count > 0;
    assert(!selected || a->result->activity_count == a->in->linear.constraints->len);
    return (rule_cursor){.answer = a, .copies = selected ? answer_copies(a) : NULL};
}

void rule_cursor_end(rule_cursor *c) { g_free(c->copies); }

/* Returns the cursor's next quota, or the one `skipped` places after it; NULL if there is none. */
static const quota *quota_ahead(const rule_cursor *c, size_t skipped) {
    const GArray *quotas = c->answer->in->linear.quotas;
    size_t k = c->next_quota + skipped;
    return k < quotas->len ? &g_array_index(quotas, quota, k) : NULL;
}

size_t rule_cursor_series(const rule_cursor *c) {
    const quota *first = quota_ahead(c, 0);
    size_t others = (first ? first->first_constraint : c->answer->in->linear.constraints->len) -
                    c->next_constraint;
    if (others > 0 || !first)
        return others;
    size_t length = 1;
    while (quota_ahead(c, length) && quota_ahead(c, length)->statement == first->statement)
        length++;
    return length;
}

static bool takes_a_member(const rule_cursor *c) {
    for (size_t k = 0; k < c->quota->member_count; k++)
        if (c->copies[c->quota->members[k]] > 0)
            return true;
    return false;
}

/* Moves past a constraint, and returns whether it binds. */
static bool pass_constraint(rule_cursor *c) {
    size_t k = c->next_constraint++;
    return c->copies && c->answer->result->activities[k].binding;
}

static void enter_quota(rule_cursor *c) {
    const quota *own = c->quota;
    c->flags = own->statement->flags;
    c->min = own->min;
    c->max = own->max;
    for (size_t k = 1; k < own->constraint_count; k++)
        c->binding |= pass_constraint(c);
    /* The constraint of an average over no items is at its limit of 0, which means nothing. */
    c->binding = c->binding && (own->statement->measure != MEASURE_AVERAGE || takes_a_member(c));
    c->next_quota++;
}

bool rule_cursor_next(rule_cursor *c) {
    const linear_rules *rules = &c->answer->in->linear;
    size_t k = c->next_constraint;
    if (k == rules->constraints->len)
        return false;
    const pannier_constraint *own = linear_constraint(rules, k);
    if (!own->name)
        g_snprintf(c->unnamed, sizeof c->unnamed, "constraints[%zu]", k);
    c->name = own->name ? own->name : c->unnamed;
    c->flags = own->flags;
    c->min = constraint_limit(own, own->min);
    c->max = constraint_limit(own, own->max);
    c->binding = pass_constraint(c);
    c->quota = quota_ahead(c, 0);
    if (c->quota && c->quota->first_constraint == k)
        enter_quota(c);
    else
        c->quota = NULL;
    return true;
}

static const char *constraint_total(const rule_cursor *c, total_text *room) {
    size_t position = c->next_constraint - 1;
    const pannier_constraint *own = linear_constraint(&c->answer->in->linear, position);
    const pannier_activity *activity = &c->answer->result->activities[position];
    if (!activity->unit.rounded)
        return numeral_write(room->text, activity->total, activity->unit.exponent);
    exact_sum sum = exact_sum_begin();
    for (size_t k = 0; k < own->count; k++)
        exact_sum_add(&sum, constraint_coefficient(own, k), c->copies[own->items[k]]);
    return exact_sum_end(&sum, room);
}

/* Writes the exact total of the amounts over the copies of these items. NULL amounts are all 1. */
static const char *add_up(const rule_cursor *c, const size_t *items, size_t count,
                          const number_column *amounts, total_text *room) {
    exact_sum sum = exact_sum_begin();
    for (size_t k = 0; k < count; k++)
        exact_sum_add(&sum, amounts ? column_at(amounts, items[k]) : (pannier_decimal){.digits = 1},
                      c->copies[items[k]]);
    return exact_sum_end(&sum, room);
}

const char *rule_cursor_total(const rule_cursor *c, int digits, total_text *room) {
    const quota *own = c->quota;
    const pannier_result *r = c->answer->result;
    if (!own)
        return constraint_total(c, room);
    add_up(c, own->members, own->member_count, own->amounts, room);
    if (!own->share && own->statement->measure != MEASURE_AVERAGE)
        return room->text;
    long double part = strtold(room->text, NULL) * (own->share ? 100 : 1);
    long double whole = strtold(own->share ? add_up(c, r->items, r->item_count, own->amounts, room)
                                           : add_up(c, own->members, own->member_count, NULL, room),
                                NULL);
    if (whole == 0 || !isfinite(part / whole))
        return NULL;
    /* A large number keeps all the digits before its point. */
    long double ratio = part == 0 ? 0 : part / whole;
    int before_point = fabsl(ratio) < 1 ? 0 : 1 + (int)log10l(fabsl(ratio));
    (void)snprintf(room->text, sizeof room->text, "%.*Lg",
                   MAX(digits, MIN(before_point, PLAIN_DIGITS)), ratio);
    return room->text;
}
