/* Builds the model from the caller's arrays. */
#include "api/rules/layout.h"

#include "runtime/workspace.h"

typedef struct member {
    uint64_t label; /* items in no group come last */
    uint32_t position;
} member;

#define SORT_NAME(verb) verb##_members
#define SORT_TYPE member
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->label != (b)->label ? (a)->label < (b)->label : (a)->position < (b)->position)
#include "runtime/sort_template.h"

static bool gather_groups(pn_layout *l) {
    const pn_terms *t = l->terms;
    member *members = NULL;
    bool done = PN_NEW(t->run, l->positions, t->n) && PN_NEW(t->run, members, t->n);
    for (uint32_t i = 0; i < t->n && done; i++)
        members[i] = (member){(uint64_t)pn_max(t->rules.groups[i], -1), i};
    done = done && sort_members(t->run, members, t->n);
    for (size_t i = 0; i < t->n && done; i++)
        l->positions[i] = members[i].position;
    PN_DELETE(t->run, members, t->n);
    return done;
}

static int64_t label_of(const pn_layout *l, size_t item) {
    return l->terms->rules.groups ? l->terms->rules.groups[pn_position(l, item)] : -1;
}

static bool find_groups(pn_layout *l) {
    const pn_terms *t = l->terms;
    bool one_each = t->rules.flags & PANNIER_ONE_PER_GROUP;
    size_t groups = 0;
    l->group_room = t->n + 1;
    if (!PN_NEW(t->run, l->starts, l->group_room) || !PN_NEW(t->run, l->exactly_one, l->group_room))
        return false;
    for (uint32_t i = 0; i < t->n;) {
        int64_t label = label_of(l, i);
        if (pn_stopped_at(t->run, groups))
            return false;
        l->starts[groups] = i++;
        l->exactly_one[groups++] = one_each && label >= 0;
        while (label >= 0 && i < t->n && label_of(l, i) == label)
            i++;
    }
    l->starts[groups] = (uint32_t)t->n;
    l->c = (pn_model){t->run, t->n, groups, .starts = l->starts, .exactly_one = l->exactly_one};
    return true;
}

static bool mark_group(pn_layout *l, size_t group) {
    const pn_terms *t = l->terms;
    size_t required = SIZE_MAX;
    for (size_t i = l->starts[group]; i < l->starts[group + 1]; i++) {
        size_t position = pn_position(l, i);
        uint8_t mark = pn_marks_of(l, position);
        if (l->most)
            l->most[i] = t->counts[position];
        l->dropped[i] = mark & PN_EXCLUDED || (l->most && l->most[i] == 0);
        if (!(mark & PN_REQUIRED))
            continue;
        if (l->dropped[i])
            return pn_rule_out(l->setback,
                               mark & PN_EXCLUDED ? "it is both required and excluded"
                                                  : "it is required, but its count is 0",
                               position, false);
        if (required != SIZE_MAX)
            return pn_rule_out(l->setback, "more than one of its items is required", position,
                               true);
        required = i;
    }
    for (size_t i = l->starts[group]; i < l->starts[group + 1] && required != SIZE_MAX; i++)
        l->dropped[i] = i != required;
    l->exactly_one[group] |= required != SIZE_MAX;
    return true;
}

static bool apply_marks(pn_layout *l) {
    const pn_terms *t = l->terms;
    const pannier_rules *r = &t->rules;
    bool marked = r->required_count > 0 || r->excluded_count > 0;
    if (!marked && !t->counts)
        return pn_clear(t->run, l->dropped, t->n);
    bool done = !marked || (PN_NEW(t->run, l->marks, t->n) && pn_clear(t->run, l->marks, t->n));
    for (size_t i = 0; i < r->required_count && done; i++)
        l->marks[r->required[i]] |= PN_REQUIRED;
    for (size_t i = 0; i < r->excluded_count && done; i++)
        l->marks[r->excluded[i]] |= PN_EXCLUDED;
    for (size_t group = 0; group < l->c.groups && done; group++)
        done = !pn_stopped_at(t->run, group) && mark_group(l, group);
    return done && pn_close_gaps(l, "", "none of its items may be taken");
}

bool pn_lay_out(pn_terms *t, pn_setback *setback, pn_layout *l) {
    *l = (pn_layout){t, setback};
    if ((!t->ordered && !gather_groups(l)) || !find_groups(l) ||
        !PN_NEW(t->run, l->dropped, t->n) || (t->counts && !PN_NEW(t->run, l->most, t->n)))
        return false;
    l->c.most = l->most;
    return apply_marks(l);
}

bool pn_close_gaps(pn_layout *l, const char *item_cause, const char *group_cause) {
    const pn_terms *t = l->terms;
    if (!memchr(l->dropped, 1, l->c.n))
        return true;
    bool placed = l->positions;
    if (!placed && !PN_NEW(t->run, l->positions, t->n))
        return false;
    uint32_t n = 0;
    size_t groups = 0;
    for (uint32_t group = 0, i = 0; group < l->c.groups; group++) {
        uint32_t first = n;
        if (pn_stopped_at(t->run, group))
            return false;
        for (; i < l->starts[group + 1]; i++) {
            l->positions[n] = placed ? l->positions[i] : i;
            if (l->most)
                l->most[n] = l->most[i];
            n += !l->dropped[i];
            l->dropped[i] = false;
        }
        if (n == first && l->exactly_one[group]) {
            bool own = pn_marks_of(l, l->positions[n]) & PN_REQUIRED;
            return pn_rule_out(l->setback, own ? item_cause : group_cause, l->positions[n], !own);
        }
        l->starts[groups] = first;
        l->exactly_one[groups] = l->exactly_one[group];
        groups += n > first;
    }
    l->starts[groups] = n;
    l->c.n = n;
    l->c.groups = groups;
    return true;
}

void pn_layout_end(pn_layout *l) {
    const pn_terms *t = l->terms;
    if (!t)
        return;
    for (size_t r = 0; r <= t->capacities; r++) {
        pn_rounded *column = r < t->capacities ? &l->weights[r] : &l->value;
        PN_DELETE(t->run, column->owned[0], t->n);
        PN_DELETE(t->run, column->owned[1], t->n);
    }
    PN_DELETE(t->run, l->positions, t->n);
    PN_DELETE(t->run, l->marks, t->n);
    PN_DELETE(t->run, l->most, t->n);
    PN_DELETE(t->run, l->dropped, t->n);
    PN_DELETE(t->run, l->starts, l->group_room);
    PN_DELETE(t->run, l->exactly_one, l->group_room);
}
