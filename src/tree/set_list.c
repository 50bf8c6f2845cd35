/* Estimates a list's length, builds it by merging, and reads its sets. */
#include "tree/set_list.h"

#include "runtime/workspace.h"

#include <string.h>

enum { LENGTH_MARGIN = 2 }; /* a list that outgrows its plan by this factor is cut short */

void pn_begin_set_list(pn_set_list *list, const pn_binaries *binaries, int32_t most_cost,
                       uint32_t *variables) {
    *list =
        (pn_set_list){.binaries = binaries, .most_cost = most_cost, .expected = 1, .by_cost = {1}};
    list->variables = variables;
}

static const pn_binary *binary_at(const pn_set_list *list, size_t place) {
    return &list->binaries->list[list->variables[place]];
}

/* A cost between two levels is shared between them. Pieces are counted as if any set could take
 * them. */
bool pn_plan_variable(pn_set_list *list, uint32_t variable, double most_sets) {
    const pn_binary *binary = &list->binaries->list[variable];
    if (list->count == 0 || binary_at(list, list->count - 1)->group_from != binary->group_from)
        memcpy(list->before_group, list->by_cost, sizeof list->by_cost);
    if (pn_binary_cost(binary) > list->most_cost)
        return true;
    const double *extended = binary->times > 0 ? list->by_cost : list->before_group;
    double level = (double)pn_binary_cost(binary) / (list->most_cost + 1.0) * (PN_COST_LEVELS - 1);
    size_t shift = (size_t)level;
    double above = level - (double)shift;
    double added[PN_COST_LEVELS];
    double total = 0;
    for (size_t k = shift; k < PN_COST_LEVELS; k++) {
        added[k] =
            (1 - above) * extended[k - shift] + (k > shift ? above * extended[k - shift - 1] : 0);
        total += added[k];
    }
    if (list->expected + total > most_sets)
        return false;
    for (size_t k = shift; k < PN_COST_LEVELS; k++)
        list->by_cost[k] += added[k];
    list->expected += total;
    list->variables[list->count++] = variable;
    return true;
}

/* The sets have half as much room again, where the extended ones wait during a merge. */
static bool make_room(pn_set_list *list, size_t length) {
    if (length <= list->room)
        return true;
    pn_run *run = list->binaries->core->model->run;
    pn_set_list grown = *list;
    grown.room = pn_max_size(length + length / 2, (size_t)(1.25 * list->expected));
    grown.links = NULL;
    bool done = PN_NEW(run, grown.sets, grown.room + grown.room / 2 + 1) &&
                PN_NEW(run, grown.links, grown.room);
    if (done && list->length > 0) {
        memcpy(grown.sets, list->sets, list->length * sizeof *list->sets);
        memcpy(grown.links, list->links, list->length * sizeof *list->links);
    }
    pn_set_list_end(done ? list : &grown);
    if (done)
        *list = grown;
    return done;
}

/* A set can take a piece that has a head only if it has that flip already. It can take any other
 * variable if it has nothing of the group, and a piece also if it has that flip. The sets with
 * something of the group are those whose links come from `group_links` on. */
static inline bool can_take(const pn_set_list *list, pn_set set, const pn_binary *binary,
                            size_t group_links) {
    if (set.link < group_links)
        return binary->times == 0 || binary->head == PN_NOTHING;
    return binary->times > 0 &&
           list->binaries->list[list->links[set.link].variable].flip == binary->flip;
}

/* The merge runs from the back, in place. */
static bool extend(pn_set_list *list, uint32_t variable, int64_t key, size_t group_links) {
    const pn_binary *binary = &list->binaries->list[variable];
    int32_t cost = (int32_t)pn_binary_cost(binary);
    int32_t most_cost = list->most_cost - cost;
    size_t count = 0;
    for (size_t i = 0; i < list->length; i++)
        count += list->sets[i].cost <= most_cost;
    if (!make_room(list, list->length + count))
        return false;
    pn_set *sets = list->sets;
    pn_set *extended = sets + list->length + count;
    bool plain = binary->times == 0;
    count = 0;
    for (size_t i = 0; i < list->length; i++) {
        extended[count] = sets[i];
        count +=
            (sets[i].cost <= most_cost) &
            (plain ? sets[i].link < group_links : can_take(list, sets[i], binary, group_links));
    }
    for (size_t i = 0; i < count; i++) {
        list->links[list->length + i] =
            (pn_set_link){.parent = extended[i].link, .variable = variable};
        extended[i] = (pn_set){.key = extended[i].key + key,
                               .cost = extended[i].cost + cost,
                               .link = (uint32_t)(list->length + i)};
    }
    size_t kept = list->length;
    list->length += count;
    while (count > 0 && kept > 0) {
        bool old = sets[kept - 1].key > extended[count - 1].key;
        sets[kept + count - 1] = *(old ? &sets[kept - 1] : &extended[count - 1]);
        kept -= old;
        count -= !old;
    }
    memcpy(sets, extended, count * sizeof *sets);
    return true;
}

static inline size_t class_of(const pn_set_list *list, pn_set set) {
    return (uint32_t)set.cost / (uint32_t)pn_class_width(list);
}

/* A counting sort, which keeps the order of keys. */
static bool sort_into_classes(pn_set_list *list) {
    pn_run *run = list->binaries->core->model->run;
    size_t next[PN_COST_CLASSES] = {0};
    for (size_t i = 0; i < list->length; i++)
        next[class_of(list, list->sets[i])]++;
    for (size_t k = 0; k < PN_COST_CLASSES; k++) {
        list->class_starts[k + 1] = list->class_starts[k] + next[k];
        next[k] = list->class_starts[k];
    }
    pn_set *sorted = NULL;
    if (list->class_starts[1] == list->length)
        return true;
    if (!PN_NEW(run, sorted, list->length))
        return false;
    for (size_t i = 0; i < list->length; i++)
        sorted[next[class_of(list, list->sets[i])]++] = list->sets[i];
    memcpy(list->sets, sorted, list->length * sizeof *sorted);
    PN_DELETE(run, sorted, list->length);
    return true;
}

/* The last groups are the costliest, so they go first, while the list is short. */
bool pn_build_set_list(pn_set_list *list, const int64_t *keys, double *work) {
    pn_run *run = list->binaries->core->model->run;
    if (!make_room(list, 1))
        return false;
    list->sets[0] = (pn_set){.link = 0};
    list->links[list->length++] = (pn_set_link){.parent = 0};
    for (size_t end = list->count, first = end; end > 0; end = first) {
        while (first > 0 &&
               binary_at(list, first - 1)->group_from == binary_at(list, end - 1)->group_from)
            first--;
        size_t group_links = list->length;
        for (size_t k = first; k < end; k++) {
            list->cut_short = (double)list->length > LENGTH_MARGIN * list->expected;
            if (list->cut_short)
                return sort_into_classes(list);
            if (pn_stopped(run) ||
                !extend(list, list->variables[k], keys[list->variables[k]], group_links))
                return false;
            *work += (double)list->length * pn_tuning.set_work;
        }
    }
    return sort_into_classes(list);
}

void pn_set_list_end(pn_set_list *list) {
    pn_run *run = list->binaries->core->model->run;
    PN_DELETE(run, list->sets, list->room + list->room / 2 + 1);
    PN_DELETE(run, list->links, list->room);
}

/* The links lead from a group's last variable to its first, which pn_add_to_assignment needs first.
 * So the pieces' repeats are added up on the way. */
size_t pn_read_listed_set(const pn_set_list *list, pn_set set, pn_assignment *flips) {
    size_t count = 0;
    int64_t repeats = 0;
    for (uint32_t link = set.link; link != 0; link = list->links[link].parent) {
        const pn_binary *binary = &list->binaries->list[list->links[link].variable];
        uint32_t parent = list->links[link].parent;
        if (parent != 0 &&
            list->binaries->list[list->links[parent].variable].flip == binary->flip) {
            repeats += binary->times;
            continue;
        }
        pn_add_to_assignment(&flips[count], binary, true);
        flips[count++].copies += binary->flip->direction * repeats;
        repeats = 0;
    }
    return count;
}
