/* The command states some of the user's rules in several parts, and the library's irreducible set
 * may hold only some of those. With the other parts, another rule of the set may be needless. A
 * deletion filter (Chinneck and Dravnieks, 1991) over the user's whole rules then removes it. */
#include "cli/command/clash.h"

#include "cli/command/solve.h"

#include <math.h>

/* Without --explain, the filter takes at most this long, or as long as the solve did if that is
 * more. */
static const double LEAST_SECONDS = 0.05;

/* A problem with only some of an instance's rules. */
typedef struct subproblem {
    library_problem whole, own;
    GArray *groups, *required, *excluded, *constraints, *needs, *conflicts;
} subproblem;

static void add_group(subproblem *p, int64_t group) {
    for (size_t i = 0; i < p->whole.problem.n; i++)
        if (p->whole.rules.groups[i] == group)
            g_array_index(p->groups, int64_t, i) = group;
    p->own.rules.groups = (const int64_t *)p->groups->data;
    p->own.rules.flags |= p->whole.rules.flags & PANNIER_ONE_PER_GROUP;
}

static void add_part(subproblem *p, pannier_rule part) {
    const pannier_rules *whole = &p->whole.rules;
    pannier_rules *own = &p->own.rules;
    size_t k = (size_t)part.index;
    switch (part.kind) {
    case PANNIER_RULE_CAPACITY:
        if (k == 0)
            own->flags &= ~(uint64_t)PANNIER_NO_CAPACITY;
        else
            p->own.capacities[own->capacity_count++] = whole->capacities[k - 1];
        break;
    case PANNIER_RULE_EXACT:
        own->min_weight = (pannier_number){.whole = p->whole.problem.capacity,
                                           .decimal = p->whole.problem.decimal_capacity};
        own->flags |= PANNIER_MIN_WEIGHT;
        break;
    case PANNIER_RULE_MIN_WEIGHT:
        own->flags |= PANNIER_MIN_WEIGHT;
        break;
    case PANNIER_RULE_MIN_ITEMS:
        own->min_items = whole->min_items;
        break;
    case PANNIER_RULE_MAX_ITEMS:
        own->flags |= PANNIER_MAX_ITEMS;
        break;
    case PANNIER_RULE_CUTOFF:
        own->flags |= PANNIER_CUTOFF;
        break;
    case PANNIER_RULE_GROUP:
        add_group(p, part.index);
        break;
    case PANNIER_RULE_REQUIRED:
        g_array_append_val(p->required, whole->required[k]);
        break;
    case PANNIER_RULE_EXCLUDED:
        g_array_append_val(p->excluded, whole->excluded[k]);
        break;
    case PANNIER_RULE_CONSTRAINT:
        g_array_append_val(p->constraints, whole->constraints[k]);
        break;
    case PANNIER_RULE_NEED:
        g_array_append_val(p->needs, whole->needs[k]);
        break;
    case PANNIER_RULE_CONFLICT:
        g_array_append_val(p->conflicts, whole->conflicts[k]);
        break;
    }
}

/* Starts with no rule in force. */
static void subproblem_begin(subproblem *p, instance *in) {
    *p = (subproblem){.groups = g_array_new(false, false, sizeof(int64_t)),
                      .required = g_array_new(false, false, sizeof(size_t)),
                      .excluded = g_array_new(false, false, sizeof(size_t)),
                      .constraints = g_array_new(false, false, sizeof(pannier_constraint)),
                      .needs = g_array_new(false, false, sizeof(pannier_pair)),
                      .conflicts = g_array_new(false, false, sizeof(pannier_pair))};
    instance_to_problem(in, false, &p->whole);
    const pannier_rules *whole = &p->whole.rules;
    p->own.rules = (pannier_rules){
        .size = sizeof(pannier_rules),
        .flags = PANNIER_NO_CAPACITY | (whole->flags & (PANNIER_MINIMIZE | PANNIER_ALLOW_NEGATIVE)),
        .min_weight = whole->min_weight,
        .cutoff = whole->cutoff,
        .max_items = whole->max_items,
        .capacities = p->own.capacities};
    p->own.problem = p->whole.problem;
    p->own.problem.rules = &p->own.rules;
    for (size_t i = 0; whole->groups && i < instance_size(in); i++)
        g_array_append_vals(p->groups, &(int64_t){NO_GROUP}, 1);
}

/* Solves the subproblem and frees it. Any selection will do, so only a cutoff needs the values. */
static pannier_result *solve_and_free(subproblem *p, pannier_options options) {
    pannier_rules *own = &p->own.rules;
    g_autofree int64_t *zeros = g_new0(int64_t, p->own.problem.n + 1);
    if (!(own->flags & PANNIER_CUTOFF)) {
        p->own.problem.values = zeros;
        p->own.problem.decimal_values = NULL;
    }
    own->required = (const size_t *)p->required->data;
    own->required_count = p->required->len;
    own->excluded = (const size_t *)p->excluded->data;
    own->excluded_count = p->excluded->len;
    own->constraints = (const pannier_constraint *)p->constraints->data;
    own->constraint_count = p->constraints->len;
    own->needs = (const pannier_pair *)p->needs->data;
    own->need_count = p->needs->len;
    own->conflicts = (const pannier_pair *)p->conflicts->data;
    own->conflict_count = p->conflicts->len;
    pannier_result *result = solve_problem(pannier_solve, &p->own.problem, options);
    GArray *arrays[] = {p->groups,      p->required, p->excluded,
                        p->constraints, p->needs,    p->conflicts};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    return result;
}

static pannier_result *solve_without(const rule_clash *clash, unsigned left_out, instance *in,
                                     pannier_options options) {
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(pannier_rule));
    for (unsigned k = 0; k < clash->rules->len; k++)
        if (k != left_out)
            linear_list_parts(&in->linear, g_array_index(clash->rules, pannier_rule, k), parts);
    subproblem p;
    subproblem_begin(&p, in);
    for (unsigned k = 0; k < parts->len; k++)
        add_part(&p, g_array_index(parts, pannier_rule, k));
    return solve_and_free(&p, options);
}

static void remove_needless(rule_clash *clash, instance *in, const settings *s, double spent) {
    double allowed = s->options.flags & PANNIER_EXPLAIN ? INFINITY : MAX(LEAST_SECONDS, spent);
    if (s->options.time_limit > 0)
        allowed = MIN(allowed, s->options.time_limit - spent);
    gint64 start = g_get_monotonic_time();
    pannier_options options = s->options;
    options.flags = PANNIER_NO_INFEASIBLE_RULES;
    for (unsigned k = clash->rules->len; k-- > 0 && clash->minimal;) {
        options.time_limit = allowed - 1e-6 * (double)(g_get_monotonic_time() - start);
        pannier_result *rest = options.time_limit > 0 ? solve_without(clash, k, in, options) : NULL;
        if (rest && rest->status == PANNIER_INFEASIBLE)
            g_array_remove_index(clash->rules, k);
        else
            clash->minimal = rest && rest->selection_count > 0;
        pannier_result_free(rest);
    }
}

rule_clash clash_find(const pannier_result *result, instance *in, const settings *s) {
    const pannier_infeasible_rules *found = result->infeasible_rules;
    if (!found)
        return (rule_clash){0};
    rule_clash clash = {.rules = g_array_new(false, false, sizeof(pannier_rule)),
                        .minimal = found->minimal};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(pannier_rule));
    for (size_t k = 0; k < found->count; k++) {
        const char *whole = linear_whole_rule(&in->linear, found->rules[k]);
        if (whole && !g_hash_table_add(seen, (gpointer)whole))
            continue;
        g_array_append_val(clash.rules, found->rules[k]);
        linear_list_parts(&in->linear, found->rules[k], parts);
    }
    bool saw_only_parts = parts->len > found->count; /* of some rule of the user's */
    if (saw_only_parts && clash.rules->len > 1)
        remove_needless(&clash, in, s, 1e-9 * (double)result->nanoseconds);
    return clash;
}
