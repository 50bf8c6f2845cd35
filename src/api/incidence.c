/* A counting sort of the entries by their items. */
#include "api/incidence.h"

#include "runtime/workspace.h"

bool pn_incidence_begin(const pn_input *input, pn_incidence *incidence) {
    const pannier_rules *rules = &input->rules;
    pn_run *run = input->run;
    size_t read = 0;
    *incidence = (pn_incidence){0};
    if (!PN_NEW(run, incidence->starts, input->n + 1) ||
        !PN_NEW(run, incidence->entries, input->entries) ||
        !pn_clear(run, incidence->starts, (input->n + 1) * sizeof *incidence->starts))
        return false;
    uint32_t *ends = incidence->starts; /* each falls to its start as the entries are placed */
    for (size_t rule = 0; rule < pn_rule_count(rules); rule++) {
        size_t count = pn_entry_count(rules, rule);
        if (pn_stopped_after(run, &read, count))
            return false;
        for (size_t place = 0; place < count; place++)
            ends[pn_entry_item(rules, rule, place)]++;
    }
    for (size_t position = 0; position < input->n; position++)
        ends[position + 1] += ends[position];
    for (size_t rule = pn_rule_count(rules); rule-- > 0;) {
        size_t count = pn_entry_count(rules, rule);
        if (pn_stopped_after(run, &read, count))
            return false;
        for (size_t place = 0; place < count; place++)
            incidence->entries[--ends[pn_entry_item(rules, rule, place)]] =
                (pn_entry){.rule = (uint32_t)rule, .place = (uint32_t)place};
    }
    return true;
}

void pn_incidence_end(const pn_input *input, pn_incidence *incidence) {
    PN_DELETE(input->run, incidence->starts, input->n + 1);
    PN_DELETE(input->run, incidence->entries, input->entries);
    *incidence = (pn_incidence){0};
}
