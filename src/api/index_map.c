/* Sorts the items into groups, applies the required and excluded ones, and removes items. */
#include "api/index_map.h"

#include "runtime/workspace.h"

enum { LABELS_AT_ONCE = 8, GROUP_GROWTH = 16 };

typedef struct member {
    uint64_t label; /* items in no group come last */
    uint32_t position;
} member;

#define SORT_NAME(verb) verb##_members
#define SORT_TYPE member
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->label != (b)->label ? (a)->label < (b)->label : (a)->position < (b)->position)
#include "runtime/sort_template.h"

bool pn_make_positions(pn_index_map *map) {
    if (map->positions)
        return true;
    map->position_room = map->model.n;
    return PN_NEW(map->model.run, map->positions, map->position_room);
}

static bool gather_groups(pn_index_map *map) {
    const pn_input *input = map->input;
    member *members = NULL;
    bool done = pn_make_positions(map) && PN_NEW(input->run, members, input->n);
    for (uint32_t i = 0; i < input->n && done; i++)
        members[i] = (member){.label = (uint64_t)pn_max(input->rules.groups[i], -1), .position = i};
    done = done && sort_members(input->run, members, input->n);
    for (size_t i = 0; i < input->n && done; i++)
        map->positions[i] = members[i].position;
    PN_DELETE(input->run, members, input->n);
    return done;
}

static inline int64_t label_of(const pn_index_map *map, size_t item) {
    return map->input->rules.groups ? map->input->rules.groups[pn_position(map, item)] : -1;
}

/* The end of the run of items with this label. It looks at several at once. */
static inline uint32_t end_of_run(const pn_index_map *map, uint32_t item, int64_t label) {
    const size_t n = map->input->n;
    for (; item + LABELS_AT_ONCE <= n; item += LABELS_AT_ONCE) {
        int64_t differences = 0;
        for (size_t k = 0; k < LABELS_AT_ONCE; k++)
            differences |= label_of(map, item + k) ^ label;
        if (differences != 0)
            break;
    }
    while (item < n && label_of(map, item) == label)
        item++;
    return item;
}

/* There may be far fewer groups than items, and memory that is never used still costs time. */
static bool make_room_for_groups(pn_index_map *map) {
    pn_run *run = map->input->run;
    size_t held = map->group_room;
    size_t room =
        pn_min_size(pn_max_size(GROUP_GROWTH * held, pn_tuning.block_items), map->input->n + 1);
    uint32_t *starts = NULL;
    uint8_t *exactly_one = NULL;
    if (!PN_NEW(run, starts, room) || !PN_NEW(run, exactly_one, room)) {
        PN_DELETE(run, starts, room);
        return false;
    }
    if (held > 0) {
        memcpy(starts, map->starts, held * sizeof *starts);
        memcpy(exactly_one, map->exactly_one, held);
    }
    PN_DELETE(run, map->starts, held);
    PN_DELETE(run, map->exactly_one, held);
    map->starts = starts;
    map->exactly_one = exactly_one;
    map->group_room = room;
    return true;
}

/* Makes a group of each run of one label. Ascending labels show that no group has two runs.
 * PN_NONE if they do not ascend. */
static pn_outcome find_groups(pn_index_map *map) {
    const pn_input *input = map->input;
    bool one_each = input->rules.flags & PANNIER_ONE_PER_GROUP;
    size_t groups = 0;
    int64_t last = -1;
    for (uint32_t i = 0; i < input->n;) {
        int64_t label = label_of(map, i);
        if (pn_stopped_at(input->run, groups))
            return PN_STOPPED;
        if (label >= 0 && label <= last)
            return PN_NONE;
        last = pn_max(last, label);
        map->starts[groups] = i;
        map->exactly_one[groups++] = one_each && label >= 0;
        if (groups == map->group_room && !make_room_for_groups(map))
            return PN_NO_MEMORY;
        i = label >= 0 ? end_of_run(map, i + 1, label) : i + 1;
    }
    map->starts[groups] = (uint32_t)input->n;
    map->model.groups = groups;
    map->model.starts = map->starts;
    map->model.exactly_one = map->exactly_one;
    return PN_FOUND;
}

static bool arrange_groups(pn_index_map *map) {
    if (!make_room_for_groups(map))
        return false;
    pn_outcome outcome = find_groups(map);
    map->ordered = outcome != PN_NONE;
    if (!map->ordered && gather_groups(map))
        outcome = find_groups(map);
    return outcome == PN_FOUND;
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
        return true;
    if (!pn_begin_dropping(map))
        return false;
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
    *map = (pn_index_map){.input = input, .model = {.run = input->run, .n = input->n}};
    if (!arrange_groups(map) || (input->counts && !PN_NEW(input->run, map->most, input->n)))
        return false;
    map->model.most = map->most;
    return apply_marks(map);
}

bool pn_begin_dropping(pn_index_map *map) {
    if (map->dropped)
        return true;
    map->dropped_room = map->model.n;
    return PN_NEW(map->model.run, map->dropped, map->dropped_room) &&
           pn_clear(map->model.run, map->dropped, map->dropped_room);
}

bool pn_remove_dropped(pn_index_map *map, const char *item_cause, const char *group_cause) {
    const pn_input *input = map->input;
    if (!memchr(map->dropped, 1, map->model.n))
        return true;
    bool placed = map->positions;
    if (!pn_make_positions(map))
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

static void end_linear_arrays(pn_run *run, const pn_linear_arrays *arrays) {
    PN_DELETE(run, arrays->starts, arrays->room + 1);
    PN_DELETE(run, arrays->terms, arrays->term_room);
    PN_DELETE(run, arrays->low, arrays->room);
    PN_DELETE(run, arrays->high, arrays->room);
    PN_DELETE(run, arrays->origins, arrays->room);
    PN_DELETE(run, arrays->priced, arrays->room);
}

void pn_index_map_end(pn_index_map *map) {
    const pn_input *input = map->input;
    if (map->arrays.starts)
        end_linear_arrays(input->run, &map->arrays);
    PN_DELETE(input->run, input->units, input->rules.constraint_count);
    for (size_t i = 0; i <= input->capacities; i++) {
        pn_model_column *column = i < input->capacities ? &map->weights[i] : &map->value;
        PN_DELETE(input->run, column->owned[0], column->room);
        PN_DELETE(input->run, column->owned[1], column->room);
    }
    PN_DELETE(input->run, map->positions, map->position_room);
    PN_DELETE(input->run, map->marks, input->n);
    PN_DELETE(input->run, map->most, input->n);
    PN_DELETE(input->run, map->dropped, map->dropped_room);
    PN_DELETE(input->run, map->starts, map->group_room);
    PN_DELETE(input->run, map->exactly_one, map->group_room);
}
