/* Takes a constraint's total from the result, or adds it up again where the library had to round.
 */
#include "cli/write/rule_totals.h"

rule_cursor rule_cursor_begin(const answer *a) {
    assert(a->result->activity_count == a->in->linear.constraints->len);
    rule_cursor c = {.answer = a, .copies = g_new0(int64_t, instance_size(a->in))};
    pannier_change taken;
    for (selection_cursor chosen = answer_selection(a, 0); selection_next(&chosen, &taken);)
        c.copies[taken.item] = taken.count;
    return c;
}

void rule_cursor_end(rule_cursor *c) { g_free(c->copies); }

bool rule_cursor_next(rule_cursor *c) {
    const linear_rules *rules = &c->answer->in->linear;
    if (c->next == rules->constraints->len)
        return false;
    const pannier_constraint *own = linear_constraint(rules, c->next);
    if (!own->name)
        g_snprintf(c->unnamed, sizeof c->unnamed, "constraints[%zu]", c->next);
    c->name = own->name ? own->name : c->unnamed;
    c->flags = own->flags;
    c->min = constraint_limit(own, own->min);
    c->max = constraint_limit(own, own->max);
    c->binding = c->answer->result->activities[c->next++].binding;
    return true;
}

const char *rule_cursor_total(const rule_cursor *c, total_text *room) {
    const pannier_constraint *own = linear_constraint(&c->answer->in->linear, c->next - 1);
    const pannier_activity *activity = &c->answer->result->activities[c->next - 1];
    if (!activity->unit.rounded)
        return numeral_write(room->text, activity->total, activity->unit.exponent);
    g_autofree pannier_decimal *terms = g_new(pannier_decimal, own->count + 1);
    g_autofree int64_t *copies = g_new(int64_t, own->count + 1);
    for (size_t k = 0; k < own->count; k++) {
        terms[k] = constraint_coefficient(own, k);
        copies[k] = c->copies[own->items[k]];
    }
    pannier_decimal_total(terms, copies, own->count, room->text);
    return room->text;
}
