/* Sorts the items into groups, applies the required and excluded ones, and removes items. */
#include "api/index_map.h"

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

static bool gather_groups(pn_index_map *map) {
    const pn_input *input = map->input;
    member *members = NULL;
    bool done =
        PN_NEW(input->run, map->positions, input->n) && PN_NEW(input->run, members, input->n);
    for (uint32_t i = 0; i < input->n && done; i++)
        members[i] = (member){.label = (uint64_t)pn_max(input->rules.groups[i], -1), .position = i};
    done = done && sort_members(input->run, members, input->n);
    for (size_t i = 0; i < input->n && done; i++)
        map->positions[i] = members[i].position;
    PN_DELETE(input->run, members, input->n);
    return done;
}

static int64_t label_of(const pn_index_map *map, size_t item) {
    return map->input->rules.groups ? map->input->rules.groups[pn_position(map, item)] : -1;
}

static bool find_groups(pn_index_map *map) {
    const pn_input *input = map->input;
    bool one_each = input->rules.flags & PANNIER_ONE_PER_GROUP;
    size_t groups = 0;
    if (!PN_NEW(input->run, map->starts, input->n + 1) ||
        !PN_NEW(input->run, map->exactly_one, input->n + 1))
        return false;
    for (uint32_t i = 0; i < input->n;) {
        int64_t label = label_of(map, i);
        if (pn_stopped_at(input->run, groups))
            return false;
        map->starts[groups] = i++;
        map->exactly_one[groups++] = one_each && label >= 0;
        while (label >= 0 && i < input->n && label_of(map, i) == label)
            i++;
    }
    map->starts[groups] = (uint32_t)input->n;
    map->model = (pn_model){.run = input->run,
                            .n = input->n,
                            .groups = groups,
                            .starts = map->starts,
                            .exactly_one = map->exactly_one};
    return true;
}

/* Drops the items that are excluded, have no copies, or share a group with a required one. */
static bool mark_group(pn_index_map *map, size_t group) {
    const pn_input *input = map->input;
    size_t required = SIZE_MAX;
    for (size_t i = map->starts[group]; i < map->starts[group + 1]; i++) {
        size_t position = pn_position(map, i);
        uint8_t mark = pn_marks_of(map, position);
        if (map->most)
            map->most[i] = input->counts[position];
        map->dropped[i] = mark & PN_EXCLUDED || (map->most && map->most[i] == 0);
        if (!(mark & PN_REQUIRED))
            continue;
        if (map->dropped[i])
            return pn_rule_out(map->input,
                               PN_CAUSE(mark & PN_EXCLUDED ? "it is both required and excluded"
                                                           : "it is required, but its count is 0"),
                               position, false);
        if (required != SIZE_MAX)
            return pn_rule_out(map->input, PN_CAUSE("more than one of its items is required"),
                               position, true);
        required = i;
    }
    for (size_t i = map->starts[group]; i < map->starts[group + 1] && required != SIZE_MAX; i++)
        map->dropped[i] = i != required;
    map->exactly_one[group] |= required != SIZE_MAX;
    return true;
}

static bool apply_marks(pn_index_map *map) {
    const pn_input *input = map->input;
    const pannier_rules *rules = &input->rules;
    bool marked = rules->required_count > 0 || rules->excluded_count > 0;
    if (!marked && !input->counts)
        return pn_clear(input->run, map->dropped, input->n);
    bool done = !marked || (PN_NEW(input->run, map->marks, input->n) &&
                            pn_clear(input->run, map->marks, input->n));
    for (size_t i = 0; i < rules->required_count && done; i++)
        map->marks[rules->required[i]] |= PN_REQUIRED;
    for (size_t i = 0; i < rules->excluded_count && done; i++)
        map->marks[rules->excluded[i]] |= PN_EXCLUDED;
    for (size_t group = 0; group < map->model.groups && done; group++)
        done = !pn_stopped_at(input->run, group) && mark_group(map, group);
    return done && pn_remove_dropped(map, "", "none of its items may be taken");
}

bool pn_index_map_begin(pn_input *input, pn_index_map *map) {
    *map = (pn_index_map){.input = input};
    if ((!input->ordered && !gather_groups(map)) || !find_groups(map) ||
        !PN_NEW(input->run, map->dropped, input->n) ||
        (input->counts && !PN_NEW(input->run, map->most, input->n)))
        return false;
    map->model.most = map->most;
    return apply_marks(map);
}

bool pn_remove_dropped(pn_index_map *map, const char *item_cause, const char *group_cause) {
    const pn_input *input = map->input;
    if (!memchr(map->dropped, 1, map->model.n))
        return true;
    bool placed = map->positions;
    if (!placed && !PN_NEW(input->run, map->positions, input->n))
        return false;
    uint32_t n = 0;
    size_t groups = 0;
    for (uint32_t group = 0, i = 0; group < map->model.groups; group++) {
        uint32_t first = n;
        if (pn_stopped_at(input->run, group))
            return false;
        for (; i < map->starts[group + 1]; i++) {
            map->positions[n] = placed ? map->positions[i] : i;
            if (map->most)
                map->most[n] = map->most[i];
            n += !map->dropped[i];
            map->dropped[i] = false;
        }
        if (n == first && map->exactly_one[group]) {
            bool own = pn_marks_of(map, map->positions[n]) & PN_REQUIRED;
            return pn_rule_out(map->input, PN_CAUSE(own ? item_cause : group_cause),
                               map->positions[n], !own);
        }
        map->starts[groups] = first;
        map->exactly_one[groups] = map->exactly_one[group];
        groups += n > first;
    }
    map->starts[groups] = n;
    map->model.n = n;
    map->model.groups = groups;
    return true;
}

void pn_index_map_end(pn_index_map *map) {
    const pn_input *input = map->input;
    for (size_t i = 0; i <= input->capacities; i++) {
        pn_model_column *column = i < input->capacities ? &map->weights[i] : &map->value;
        PN_DELETE(input->run, column->owned[0], input->n);
        PN_DELETE(input->run, column->owned[1], input->n);
    }
    PN_DELETE(input->run, map->positions, input->n);
    PN_DELETE(input->run, map->marks, input->n);
    PN_DELETE(input->run, map->most, input->n);
    PN_DELETE(input->run, map->dropped, input->n);
    PN_DELETE(input->run, map->starts, input->n + 1);
    PN_DELETE(input->run, map->exactly_one, input->n + 1);
}
