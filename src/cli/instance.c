#include "cli/instance.h"

#include "cli/failure.h"

#include <string.h>

typedef struct stretch {
    unsigned first, line, step;
} stretch;

enum { EMPTY_BYTES = 2048 /* about what an instance takes with no items */ };

instance *instance_new(void) {
    instance *in = g_new(instance, 1);
    *in = (instance){.stretches = g_array_new(false, false, sizeof(stretch)),
                     .strings = g_string_chunk_new(64),
                     .titles = {"value", "weight", "name", "count", "group"},
                     .notes = g_ptr_array_new_with_free_func(g_free),
                     .lists = rule_lists_new()};
    return in;
}

void instance_free(gpointer freed) {
    instance *in = freed;
    g_free(in->name);
    g_free(in->reading);
    g_free(in->capacity_hint);
    g_ptr_array_unref(in->notes);
    rule_lists_clear(&in->lists);
    for (size_t r = 0; r < in->more_count; r++)
        column_clear(&in->more[r].weights);
    g_free(in->more);
    column_clear(&in->values);
    column_clear(&in->weights);
    column_clear(&in->counts);
    g_array_unref(in->stretches);
    names_clear(&in->names);
    g_string_chunk_free(in->strings);
    g_free(in);
}

size_t instance_bytes(const instance *in) {
    size_t bytes = EMPTY_BYTES + column_bytes(&in->values) + column_bytes(&in->weights) +
                   column_bytes(&in->counts) + in->stretches->len * sizeof(stretch) +
                   in->names.starts.room + in->names.bytes + in->lists.bytes +
                   (in->lists.required->len + in->lists.excluded->len) * sizeof(size_t) +
                   (in->name ? strlen(in->name) : 0);
    for (size_t r = 0; r < in->more_count; r++)
        bytes += column_bytes(&in->more[r].weights);
    return bytes;
}

void instance_note(instance *in, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(in->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void add_line(instance *in, unsigned item, unsigned line) {
    stretch *last =
        item > 0 ? &g_array_index(in->stretches, stretch, in->stretches->len - 1) : NULL;
    if (last && item == last->first + 1)
        last->step = line - last->line;
    else if (!last || line != last->line + (item - last->first) * last->step)
        g_array_append_vals(in->stretches, &(stretch){item, line}, 1);
}

unsigned instance_line(const instance *in, size_t i) {
    const stretch *all = (const stretch *)in->stretches->data;
    size_t low = 0;
    for (size_t high = in->stretches->len; high - low > 1;)
        *(all[(low + high) / 2].first <= i ? &low : &high) = (low + high) / 2;
    return all[low].line + ((unsigned)i - all[low].first) * all[low].step;
}

bool instance_add(instance *in, const instance_item *item, GError **error) {
    unsigned before = (unsigned)instance_size(in);
    if (before == MOST_ITEMS)
        return fail_at(error, item->line, "there are more items than the limit of %d", MOST_ITEMS);
    column_add(&in->values, item->value);
    column_add(&in->weights, item->weight);
    add_line(in, before, item->line);
    for (size_t r = 0; r < in->more_count && item->more; r++)
        column_add(&in->more[r].weights, item->more[r]);
    if (item->group.at)
        rule_lists_add_group(&in->lists, item->group);
    if (item->required)
        g_array_append_vals(in->lists.required, &(size_t){before}, 1);
    if (item->excluded)
        g_array_append_vals(in->lists.excluded, &(size_t){before}, 1);
    while ((item->counted || in->counts.length > 0) && in->counts.length <= before)
        column_add(
            &in->counts,
            (pannier_decimal){item->counted && in->counts.length == before ? item->count : 1});
    while ((item->name.at || in->names.count > 0) && in->names.count <= before)
        names_add(&in->names,
                  item->name.at && in->names.count == before ? item->name : slice_of(""));
    return true;
}

further_capacity *instance_add_capacity(instance *in, const char *title) {
    g_autofree char *numbered = g_strdup_printf("weight %zu", in->more_count + 2);
    in->titles[ROLE_MORE + in->more_count] =
        g_string_chunk_insert(in->strings, title ? title : numbered);
    in->more = g_renew(further_capacity, in->more, in->more_count + 1);
    in->more[in->more_count] = (further_capacity){0};
    return &in->more[in->more_count++];
}

void instance_remove(instance *in, size_t i) {
    for (size_t r = 0; r < in->more_count; r++)
        column_remove(&in->more[r].weights, i);
    column_remove(&in->values, i);
    column_remove(&in->weights, i);
    for (unsigned k = 0; k < in->stretches->len && i == 0; k++) {
        stretch *own = &g_array_index(in->stretches, stretch, k);
        own->line += k == 0 ? own->step : 0;
        own->first -= k > 0;
    }
    rule_lists_remove(&in->lists, i);
    if (in->counts.length > 0)
        column_remove(&in->counts, i);
    in->names.dropped += i == 0;
}

/* Integers go in as integers, which the library reads fastest. Under rules, its messages have
 * numbers, and with counts, totals are larger; there the unit stays 1. */
void instance_pose(instance *in, bool scaled, posed *p) {
    const rule_terms *terms = &in->terms;
    const rule_lists *lists = &in->lists;
    scaled = scaled && !terms->flags && !terms->min_items && !lists->groups &&
             lists->required->len == 0 && in->counts.length == 0 && in->more_count == 0;
    for (size_t r = 0; r < in->more_count; r++) {
        further_capacity *own = &in->more[r];
        column_match(&own->weights, own->capacity, false);
        p->capacities[r] =
            (pannier_capacity){column_integers(&own->weights), NULL, column_decimals(&own->weights),
                               column_limit(&own->weights, own->capacity)};
    }
    column_match(&in->values, terms->cutoff, scaled);
    column_match(&in->weights, in->capacity, scaled);
    column_match(&in->weights, terms->min_weight, scaled);
    pannier_number capacity = column_limit(&in->weights, in->capacity);
    p->rules = (pannier_rules){sizeof p->rules,
                               terms->flags | (in->has_capacity ? 0 : PANNIER_NO_CAPACITY),
                               column_limit(&in->weights, terms->min_weight),
                               column_limit(&in->values, terms->cutoff),
                               terms->min_items,
                               terms->max_items,
                               lists->groups ? (const int64_t *)lists->groups->data : NULL,
                               (const size_t *)lists->required->data,
                               lists->required->len,
                               (const size_t *)lists->excluded->data,
                               lists->excluded->len,
                               terms->best,
                               p->capacities,
                               in->more_count};
    p->problem = (pannier_problem){sizeof p->problem,
                                   instance_size(in),
                                   column_integers(&in->values),
                                   column_integers(&in->weights),
                                   capacity.whole,
                                   in->counts.length > 0 ? column_integers(&in->counts) : NULL,
                                   .decimal_values = column_decimals(&in->values),
                                   .decimal_weights = column_decimals(&in->weights),
                                   .decimal_capacity = capacity.decimal,
                                   .rules = &p->rules};
}
