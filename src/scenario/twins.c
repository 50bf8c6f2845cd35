/* Finds twins in a hash table, and copies reversals between them. */
#include "scenario/twins.h"

#include "api/linear_input.h"
#include "runtime/pass.h"
#include "runtime/workspace.h"
#include "scenario/columns.h"

/* The status of a reversal that will be copied. Any but PN_OPEN_SCENARIO would do. */
#define WAITING PANNIER_FAILED

/* What twins agree in, as words. Each number takes two. */
enum { MOST_WORDS = 3 + 2 * (1 + PANNIER_MOST_CAPACITIES) };

typedef struct signature {
    size_t length;
    int64_t words[MOST_WORDS];
} signature;

/* False if it has lost digits, so that it may differ from one that looks the same. */
static bool add_number(signature *own, pn_column column, size_t item) {
    pn_number number = pn_given_number(&column, item);
    own->words[own->length++] = number.digits;
    own->words[own->length++] = number.exponent;
    return !number.truncated;
}

static bool read_signature(const pn_explainer *explainer, size_t item, signature *own) {
    const pannier_problem *problem = &explainer->scenarios->problem;
    const pannier_rules *rules = problem->rules;
    own->length = 3;
    own->words[0] = pn_listed_copies(explainer->result, item);
    own->words[1] = problem->counts ? problem->counts[item] : 1;
    own->words[2] = rules->groups ? pn_max(rules->groups[item], -1) : -1;
    bool exact = add_number(own, pn_values_of(problem), item);
    exact &= add_number(own, pn_weights_of(problem), item);
    for (const pannier_capacity *more = rules->capacities;
         more && more < rules->capacities + rules->capacity_count; more++)
        exact &= add_number(own, pn_further_weights(more), item);
    return exact;
}

static uint64_t hash_of(const signature *own) {
    uint64_t hash = 0;
    for (size_t k = 0; k < own->length; k++)
        hash = (hash + (uint64_t)own->words[k]) * UINT64_C(0x9e3779b97f4a7c15);
    return pn_mix(hash);
}

/* Makes each item that a rule lists its own first twin, and the others PN_NOTHING. */
static void set_listed_apart(const pannier_problem *problem, uint32_t *firsts) {
    const pannier_rules *rules = problem->rules;
    memset(firsts, UINT8_MAX, problem->n * sizeof *firsts);
    for (size_t k = 0; k < rules->required_count; k++)
        firsts[rules->required[k]] = (uint32_t)rules->required[k];
    for (size_t k = 0; k < rules->excluded_count; k++)
        firsts[rules->excluded[k]] = (uint32_t)rules->excluded[k];
    for (size_t rule = 0; rule < pn_rule_count(rules); rule++)
        for (size_t k = 0; k < pn_entry_count(rules, rule); k++)
            firsts[pn_entry_item(rules, rule, k)] = (uint32_t)pn_entry_item(rules, rule, k);
}

/* A slot has the high half of an item's hash, and then its position plus 1; or 0. */
typedef struct table {
    uint64_t *slots;
    size_t size; /* a power of 2 */
} table;

static uint32_t find_or_add(const pn_explainer *explainer, table items, uint32_t item) {
    signature own;
    signature other;
    if (!read_signature(explainer, item, &own))
        return item;
    uint64_t hash = hash_of(&own);
    size_t place = hash & (items.size - 1);
    for (; items.slots[place]; place = (place + 1) & (items.size - 1)) {
        uint32_t earlier = (uint32_t)items.slots[place] - 1;
        if (items.slots[place] >> 32 == hash >> 32 && read_signature(explainer, earlier, &other) &&
            memcmp(own.words, other.words, own.length * sizeof *own.words) == 0)
            return earlier;
    }
    items.slots[place] = hash >> 32 << 32 | (item + 1);
    return item;
}

uint32_t *pn_find_twins(pn_explainer *explainer) {
    pn_run *run = &explainer->scenarios->run;
    size_t n = explainer->scenarios->problem.n;
    table items = {.size = (size_t)2 << pn_bit_length(n)};
    uint32_t *firsts = NULL;
    bool going = n > 1 && !pn_stopped(run) && PN_NEW(run, firsts, n) &&
                 PN_NEW(run, items.slots, items.size) &&
                 pn_clear(run, items.slots, items.size * sizeof *items.slots);
    if (going)
        set_listed_apart(&explainer->scenarios->problem, firsts);
    for (uint32_t j = 0; j < n && going; j++) {
        firsts[j] = firsts[j] == PN_NOTHING ? find_or_add(explainer, items, j) : j;
        going = !pn_stopped_at(run, j);
    }
    PN_DELETE(run, items.slots, items.size);
    for (size_t j = 0; j < n && going; j++)
        if (firsts[j] != j)
            explainer->reversed[j].status = WAITING;
    if (!going)
        PN_DELETE(run, firsts, n);
    return going ? firsts : NULL;
}

/* Exchanges two items in a list of changes, and moves them to where they then belong. */
static void exchange(pannier_change *changes, size_t count, size_t first, size_t second) {
    for (size_t k = 0; k < count; k++) {
        pannier_change own = changes[k];
        own.item = own.item == first ? second : own.item == second ? first : own.item;
        size_t place = k;
        for (; place > 0 && changes[place - 1].item > own.item; place--)
            changes[place] = changes[place - 1];
        changes[place] = own;
    }
}

/* A stop waits a moment for this, and leaves the other twins open. */
void pn_copy_to_twins(pn_explainer *explainer, uint32_t *firsts) {
    pn_run *run = &explainer->scenarios->run;
    size_t n = explainer->scenarios->problem.n;
    int64_t deferral = pn_defer_stop(run, n);
    for (size_t j = 0; j < n && firsts; j++) {
        pannier_scenario *own = &explainer->reversed[j];
        bool halted = run->halted || pn_stopped_at(run, j);
        if (firsts[j] == j)
            continue;
        *own = halted ? pn_open_reversal(explainer->result)
                      : pn_store_answer(explainer, explainer->reversed[firsts[j]]);
        if (own->changes)
            exchange((pannier_change *)own->changes, own->change_count, firsts[j], j);
    }
    pn_end_deferral(run, deferral);
    PN_DELETE(run, firsts, n);
}
