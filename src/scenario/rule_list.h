/* Every rule of a sound problem, in one list. A set of rules is an array of places in that list. */
#ifndef PN_SCENARIO_RULE_LIST_H
#define PN_SCENARIO_RULE_LIST_H

#include "api/number.h"
#include "scenario/scenarios.h"

/* As pannier_rule, but a group's index is the place of its first member. */
typedef struct pn_listed_rule {
    pannier_rule_kind kind;
    uint32_t index;
} pn_listed_rule;

typedef struct pn_group_member {
    int64_t label;
    uint32_t item;
} pn_group_member;

typedef struct pn_rule_list {
    pn_scenarios *scenarios;
    pn_listed_rule *rules; /* by kind and then by index */
    size_t count;
    pn_group_member *members; /* the items that are in groups, by label */
    size_t member_count;
} pn_rule_list;

/* False if memory runs out; end it either way. The run must not halt during it. */
bool pn_list_rules(pn_scenarios *scenarios, pn_rule_list *list);
void pn_rule_list_end(pn_rule_list *list);

/* Whether it limits a total over all the items. Any other rule lists the items that it concerns. */
static inline bool pn_is_dense(pn_listed_rule rule) { return rule.kind < PANNIER_RULE_GROUP; }

/* The items that a rule lists. */
size_t pn_length_of(const pn_rule_list *list, pn_listed_rule rule);
size_t pn_item_of(const pn_rule_list *list, pn_listed_rule rule, size_t place);

/* The rules that are `marked`, with their names, as a block for a result; NULL if memory runs out.
 */
pannier_infeasible_rules *pn_name_rules(const pn_rule_list *list, const bool *marked);

#endif
