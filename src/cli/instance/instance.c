/* Stores an instance's items compactly, and presents them to the library as a problem. */
#include "cli/instance/instance.h"

#include "cli/instance/growth.h"
#include "cli/text/failure.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

/* From item `first` up to the next run, item i starts on line + (i - first) * step. */
typedef struct line_run {
    unsigned first, line, step;
} line_run;

enum { EMPTY_BYTES = 2048 /* the approximate size of an instance with no items */ };

instance *instance_new(void) {
    instance *in = g_new(instance, 1);
    *in = (instance){.line_runs = g_array_new(false, false, sizeof(line_run)),
                     .strings = g_string_chunk_new(1024),
                     .titles = {"value", "weight", "name", "count"},
                     .group_title = "group",
                     .columns = g_array_new(false, false, sizeof(sheet_column)),
                     .notes = g_ptr_array_new_with_free_func(g_free),
                     .required = g_array_new(false, false, sizeof(size_t)),
                     .excluded = g_array_new(false, false, sizeof(size_t)),
                     .linear = linear_new()};
    return in;
}

void instance_free(gpointer freed) {
    instance *in = freed;
    g_free(in->name);
    g_free(in->reading);
    g_free(in->capacity_hint);
    g_ptr_array_unref(in->notes);
    g_free(in->unused);
    g_array_unref(in->columns);
    g_clear_pointer(&in->groups, groups_free);
    g_array_unref(in->required);
    g_array_unref(in->excluded);
    for (size_t r = 0; r < in->more_count; r++)
        column_clear(&in->more[r].weights);
    g_free(in->more);
    linear_clear(&in->linear);
    g_clear_pointer(&in->kept, kept_cells_free);
    column_clear(&in->values);
    column_clear(&in->weights);
    column_clear(&in->counts);
    g_array_unref(in->line_runs);
    column_clear(&in->names);
    g_free(in->name_text);
    g_string_chunk_free(in->strings);
    g_free(in);
}

size_t instance_bytes(const instance *in) {
    size_t bytes = EMPTY_BYTES + column_bytes(&in->values) + column_bytes(&in->weights) +
                   column_bytes(&in->counts) + in->line_runs->len * sizeof(line_run) +
                   column_bytes(&in->names) + in->name_bytes +
                   (in->groups ? in->groups->bytes : 0) + in->linear.bytes +
                   (in->kept ? kept_cells_bytes(in->kept) : 0) +
                   (in->required->len + in->excluded->len) * sizeof(size_t) +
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
    line_run *last =
        item > 0 ? &g_array_index(in->line_runs, line_run, in->line_runs->len - 1) : NULL;
    if (last && item == last->first + 1)
        last->step = line - last->line;
    else if (!last || line != last->line + (item - last->first) * last->step)
        g_array_append_vals(in->line_runs, &(line_run){.first = item, .line = line}, 1);
}

unsigned instance_line(const instance *in, size_t i) {
    assert(i < instance_size(in));
    const line_run *all = (const line_run *)in->line_runs->data;
    size_t low = 0;
    for (size_t high = in->line_runs->len; high - low > 1;)
        *(all[(low + high) / 2].first <= i ? &low : &high) = (low + high) / 2;
    return all[low].line + ((unsigned)i - all[low].first) * all[low].step;
}

place_name instance_place(const instance *in, unsigned line) {
    place_name place;
    if (in->sheet.places != PLACES_COLUMNS) {
        bool record = in->sheet.places == PLACES_RECORDS; /* The keys are line 1. */
        (void)snprintf(place.text, sizeof place.text, "%s %u", record ? "record" : "line",
                       line - record);
        return place;
    }
    char letters[8] = "";
    char *first = letters + sizeof letters - 1;
    for (; line > 0; line = (line - 1) / 26)
        *--first = (char)('A' + (line - 1) % 26);
    (void)snprintf(place.text, sizeof place.text, "column %s", first);
    return place;
}

static void add_name(instance *in, slice name) {
    size_t start = in->name_bytes;
    in->name_bytes += name.length + 1;
    if (in->name_bytes > in->name_room) {
        in->name_room = room_beyond(in->name_bytes);
        in->name_text = move_to_larger(in->name_text, start, in->name_room);
    }
    column_add(&in->names, (pannier_decimal){.digits = (int64_t)start});
    *(char *)mempcpy(in->name_text + start, name.at, name.length) = '\0';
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
    if (item->grouped)
        groups_add_item(in->groups, item->group);
    if (item->required)
        g_array_append_vals(in->required, &(size_t){before}, 1);
    if (item->excluded)
        g_array_append_vals(in->excluded, &(size_t){before}, 1);
    while ((item->counted || column_length(&in->counts) > 0) &&
           column_length(&in->counts) <= before)
        column_add(&in->counts,
                   (pannier_decimal){.digits = item->counted && column_length(&in->counts) == before
                                                   ? item->count
                                                   : 1});
    /* Once any item has a name, every item has one, which may be empty. */
    while ((item->name.at || in->names.length > 0) && in->names.length <= before)
        add_name(in, item->name.at && in->names.length == before ? item->name : slice_of(""));
    return true;
}

further_capacity *instance_add_capacity(instance *in, const char *title) {
    assert(in->more_count + 1 < PANNIER_MOST_CAPACITIES);
    g_autofree char *numbered = g_strdup_printf("weight %zu", in->more_count + 2);
    in->titles[ROLE_MORE + in->more_count] =
        g_string_chunk_insert(in->strings, title ? title : numbered);
    in->more = g_renew(further_capacity, in->more, in->more_count + 1);
    in->more[in->more_count] = (further_capacity){.named = title != NULL};
    return &in->more[in->more_count++];
}

void instance_clear_item(instance *in, size_t i) {
    for (size_t r = 0; r < in->more_count; r++)
        if (i < column_length(&in->more[r].weights))
            column_zero(&in->more[r].weights, i);
    column_zero(&in->values, i);
    column_zero(&in->weights, i);
    if (column_length(&in->counts) > 0 && column_at(&in->counts, i).digits < 0)
        column_zero(&in->counts, i);
}

/* Removes the dropped items from an ascending list of positions, and renumbers the others. */
static void drop_positions(GArray *positions, const uint8_t *dropped) {
    size_t *at = (size_t *)positions->data;
    unsigned kept = 0;
    for (size_t k = 0, i = 0, gone = 0; k < positions->len; k++) {
        for (; i < at[k]; i++)
            gone += dropped[i];
        if (!dropped[i])
            at[kept++] = i - gone;
    }
    g_array_set_size(positions, kept);
}

void instance_drop_items(instance *in, const uint8_t *dropped) {
    instance kept = {.line_runs = g_array_new(false, false, sizeof(line_run))};
    int64_t *groups = in->groups ? (int64_t *)in->groups->of_items->data : NULL;
    unsigned count = 0;
    for (size_t i = 0; i < instance_size(in); i++) {
        if (dropped[i])
            continue;
        if (groups)
            groups[count] = groups[i];
        add_line(&kept, count++, instance_line(in, i));
    }
    g_array_unref(in->line_runs);
    in->line_runs = kept.line_runs;
    if (groups)
        g_array_set_size(in->groups->of_items, count);
    drop_positions(in->required, dropped);
    drop_positions(in->excluded, dropped);
    column_drop(&in->values, dropped);
    column_drop(&in->weights, dropped);
    column_drop(&in->counts, dropped);
    column_drop(&in->names, dropped);
    for (size_t r = 0; r < in->more_count; r++)
        column_drop(&in->more[r].weights, dropped);
}

/* Columns stay integers where they can, since the library reads those fastest. A unit other than 1
 * is used only for a plain problem: with rules the library's messages may quote numbers, and with
 * counts the totals may overflow. */
void instance_to_problem(instance *in, bool scaled, library_problem *p) {
    assert(column_length(&in->weights) == instance_size(in));
    assert(!in->groups || in->groups->of_items->len == instance_size(in));
    const rule_set *rules = &in->rules;
    const linear_rules *linear = &in->linear;
    scaled = scaled && !rules->flags && !rules->min_items && !in->groups &&
             in->required->len == 0 && column_length(&in->counts) == 0 && in->more_count == 0 &&
             linear_count(linear) == 0;
    for (size_t r = 0; r < in->more_count; r++) {
        further_capacity *own = &in->more[r];
        assert(column_length(&own->weights) == instance_size(in));
        column_match(&own->weights, own->capacity, false);
        p->capacities[r] =
            (pannier_capacity){.weights = column_integers(&own->weights),
                               .real_weights = NULL,
                               .decimal_weights = column_decimals(&own->weights),
                               .capacity = column_limit(&own->weights, own->capacity)};
    }
    column_match(&in->values, rules->cutoff, scaled);
    column_match(&in->weights, in->capacity, scaled);
    column_match(&in->weights, rules->min_weight, scaled);
    pannier_number capacity = column_limit(&in->weights, in->capacity);
    p->rules =
        (pannier_rules){.size = sizeof p->rules,
                        .flags = rules->flags | (in->has_capacity ? 0 : PANNIER_NO_CAPACITY),
                        .min_weight = column_limit(&in->weights, rules->min_weight),
                        .cutoff = column_limit(&in->values, rules->cutoff),
                        .min_items = rules->min_items,
                        .max_items = rules->max_items,
                        .groups = in->groups ? (const int64_t *)in->groups->of_items->data : NULL,
                        .required = (const size_t *)in->required->data,
                        .required_count = in->required->len,
                        .excluded = (const size_t *)in->excluded->data,
                        .excluded_count = in->excluded->len,
                        .best = (size_t)rules->best,
                        .capacities = p->capacities,
                        .capacity_count = in->more_count,
                        .constraints = (const pannier_constraint *)linear->constraints->data,
                        .constraint_count = linear->constraints->len,
                        .needs = (const pannier_pair *)linear->needs->data,
                        .need_count = linear->needs->len,
                        .conflicts = (const pannier_pair *)linear->conflicts->data,
                        .conflict_count = linear->conflicts->len,
                        .differ_by = (size_t)rules->differ_by};
    p->problem = (pannier_problem){
        .size = sizeof p->problem,
        .n = instance_size(in),
        .values = column_integers(&in->values),
        .weights = column_integers(&in->weights),
        .capacity = capacity.whole,
        .counts = column_length(&in->counts) > 0 ? column_integers(&in->counts) : NULL,
        .decimal_values = column_decimals(&in->values),
        .decimal_weights = column_decimals(&in->weights),
        .decimal_capacity = capacity.decimal,
        .rules = &p->rules};
}
