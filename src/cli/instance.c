#include "cli/instance.h"

#include "cli/failure.h"

instance *instance_new(void) {
    instance *in = g_new(instance, 1);
    *in = (instance){.values = g_array_new(false, false, sizeof(pannier_decimal)),
                     .weights = g_array_new(false, false, sizeof(pannier_decimal)),
                     .lines = g_array_new(false, false, sizeof(unsigned)),
                     .counts = g_array_new(false, false, sizeof(int64_t)),
                     .names = g_ptr_array_new(),
                     .strings = g_string_chunk_new(1 << 12),
                     .titles = {"value", "weight", "name", "count", "group"},
                     .notes = g_ptr_array_new_with_free_func(g_free),
                     .lists = rule_lists_new()};
    return in;
}

void instance_free(gpointer freed) {
    instance *in = freed;
    g_free(in->name);
    g_ptr_array_unref(in->notes);
    rule_lists_clear(&in->lists);
    for (size_t r = 0; r < in->more_count; r++)
        g_array_unref(in->more[r].weights);
    g_free(in->more);
    g_array_unref(in->values);
    g_array_unref(in->weights);
    g_array_unref(in->lines);
    g_array_unref(in->counts);
    g_ptr_array_unref(in->names);
    g_string_chunk_free(in->strings);
    g_free(in);
}

bool instance_add(instance *in, const instance_item *item, GError **error) {
    const int64_t one = 1;
    unsigned before = in->values->len;
    if (before == MOST_ITEMS)
        return fail_at(error, item->line, "there are more items than the limit of %d", MOST_ITEMS);
    g_array_append_val(in->values, item->value);
    g_array_append_val(in->weights, item->weight);
    g_array_append_val(in->lines, item->line);
    for (size_t r = 0; r < in->more_count && item->more; r++)
        g_array_append_val(in->more[r].weights, item->more[r]);
    if (item->group.at)
        rule_lists_add_group(&in->lists, item->group);
    if (item->required)
        g_array_append_vals(in->lists.required, &(size_t){before}, 1);
    if (item->excluded)
        g_array_append_vals(in->lists.excluded, &(size_t){before}, 1);
    if (item->counted || in->counts->len > 0) {
        while (in->counts->len < before)
            g_array_append_val(in->counts, one);
        g_array_append_vals(in->counts, item->counted ? &item->count : &one, 1);
    }
    if (item->name.at || in->names->len > 0) {
        while (in->names->len < before)
            g_ptr_array_add(in->names, "");
        g_ptr_array_add(in->names, item->name.at
                                       ? g_string_chunk_insert_len(in->strings, item->name.at,
                                                                   (gssize)item->name.length)
                                       : "");
    }
    return true;
}

further_capacity *instance_add_capacity(instance *in, const char *title) {
    g_autofree char *numbered = g_strdup_printf("weight %zu", in->more_count + 2);
    in->titles[ROLE_MORE + in->more_count] =
        g_string_chunk_insert(in->strings, title ? title : numbered);
    in->more = g_renew(further_capacity, in->more, in->more_count + 1);
    in->more[in->more_count] =
        (further_capacity){g_array_new(false, false, sizeof(pannier_decimal))};
    return &in->more[in->more_count++];
}

void instance_remove(instance *in, unsigned i) {
    for (size_t r = 0; r < in->more_count; r++)
        g_array_remove_index(in->more[r].weights, i);
    g_array_remove_index(in->values, i);
    g_array_remove_index(in->weights, i);
    g_array_remove_index(in->lines, i);
    rule_lists_remove(&in->lists, i);
    if (in->counts->len > 0)
        g_array_remove_index(in->counts, i);
    if (in->names->len > 0)
        g_ptr_array_remove_index(in->names, i);
}

static bool is_whole(pannier_decimal number) { return number.exponent == 0 && !number.truncated; }

/* Copies a column's digits; false if any number has an exponent. */
static bool copy_whole(const GArray *column, int64_t *whole) {
    for (unsigned i = 0; i < column->len; i++) {
        pannier_decimal number = g_array_index(column, pannier_decimal, i);
        if (!is_whole(number))
            return false;
        whole[i] = number.digits;
    }
    return true;
}

static pannier_number typed_as(pannier_decimal number, bool whole) {
    return whole ? (pannier_number){number.digits} : (pannier_number){.decimal = number};
}

/* Integers go in as integers, which the library reads fastest. */
void instance_pose(const instance *in, posed *p) {
    const rule_terms *terms = &in->terms;
    const rule_lists *lists = &in->lists;
    size_t n = in->values->len;
    int64_t *whole = p->storage = g_new(int64_t, (2 + in->more_count) * n + 1);
    for (size_t r = 0; r < in->more_count; r++) {
        const further_capacity *own = &in->more[r];
        bool plain = is_whole(own->capacity) && copy_whole(own->weights, whole + (2 + r) * n);
        p->capacities[r] =
            (pannier_capacity){plain ? whole + (2 + r) * n : NULL, NULL,
                               plain ? NULL : (const pannier_decimal *)own->weights->data,
                               typed_as(own->capacity, plain)};
    }
    bool whole_values = is_whole(terms->cutoff) && copy_whole(in->values, whole);
    bool whole_weights =
        is_whole(in->capacity) && is_whole(terms->min_weight) && copy_whole(in->weights, whole + n);
    pannier_number capacity = typed_as(in->capacity, whole_weights);
    p->rules = (pannier_rules){sizeof p->rules,
                               terms->flags | (in->has_capacity ? 0 : PANNIER_NO_CAPACITY),
                               typed_as(terms->min_weight, whole_weights),
                               typed_as(terms->cutoff, whole_values),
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
    p->problem = (pannier_problem){
        sizeof p->problem,
        n,
        whole_values ? whole : NULL,
        whole_weights ? whole + n : NULL,
        capacity.whole,
        in->counts->len > 0 ? (const int64_t *)in->counts->data : NULL,
        .decimal_values = whole_values ? NULL : (const pannier_decimal *)in->values->data,
        .decimal_weights = whole_weights ? NULL : (const pannier_decimal *)in->weights->data,
        .decimal_capacity = capacity.decimal,
        .rules = &p->rules};
}

void posed_clear(posed *p) { g_free(p->storage); }
