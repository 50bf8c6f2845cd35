/* Visits the sheet's first rows again, where that can be done. The kept columns are sampled in
 * full. */
#include "cli/linear/sample.h"

#include "cli/sheet/titles.h"
#include "cli/text/labels.h"

enum { SAMPLED_ITEMS = 5000, SAMPLED_COLUMNS = 200, MOST_LABELS = 100000 };

static void free_sample(gpointer freed) {
    column_sample *own = freed;
    g_ptr_array_unref(own->labels);
    g_hash_table_unref(own->seen);
    g_free(own);
}

static column_sample *add_sample(GPtrArray *samples, const char *title) {
    column_sample *own = g_new(column_sample, 1);
    *own = (column_sample){.title = title,
                           .labels = g_ptr_array_new(),
                           .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_ptr_array_add(samples, own);
    return own;
}

static void add_cell(column_sample *own, slice cell, bool excluded) {
    numeral n;
    bool percent = numeral_read_percent(cell, 0, &n);
    own->has_percent |= percent;
    own->has_gaps |= !excluded && !percent && !numeral_read(cell.at, cell.length, 0, &n);
    bool seen = g_hash_table_contains(own->seen, cell.at);
    own->repeats |= seen;
    if (seen || own->labels->len == MOST_LABELS)
        return;
    char *text = g_strdup(cell.at);
    g_hash_table_add(own->seen, text);
    if (!cell_is_placeholder(cell))
        g_ptr_array_add(own->labels, text);
}

typedef struct sampler {
    const builder *b;
    column_sample *of_columns[SAMPLED_COLUMNS]; /* NULL for one that a rule cannot name */
    size_t item;                                /* the next */
} sampler;

static bool sample_row(void *context, const row *r, GError **error) {
    sampler *s = context;
    (void)error;
    if (r->line == instance_line(s->b->in, s->item)) {
        for (size_t i = 0; i < SAMPLED_COLUMNS; i++)
            if (s->of_columns[i])
                add_cell(s->of_columns[i], row_cell(r, i), s->b->excluded[s->item]);
        s->item++;
    }
    return s->item < MIN(instance_size(s->b->in), SAMPLED_ITEMS);
}

static bool has_own_title(const instance *in, size_t i) {
    g_autofree char *own = title_word(instance_column(in, i)->title, false);
    for (size_t k = 0; k < MIN(in->columns->len, SAMPLED_COLUMNS); k++) {
        g_autofree char *other = title_word(instance_column(in, k)->title, false);
        if (k != i && strcmp(own, other) == 0)
            return false;
    }
    return *own;
}

static void sample_rows(const builder *b, GPtrArray *samples) {
    g_autoptr(GError) ignored = NULL; /* A long pipe cannot be read again. */
    sampler s = {.b = b};
    for (size_t i = 0; i < MIN(b->in->columns->len, SAMPLED_COLUMNS); i++)
        if (has_own_title(b->in, i))
            s.of_columns[i] = add_sample(samples, instance_column(b->in, i)->title);
    b->rows->visit(b->rows, false, sample_row, &s, &ignored);
}

/* Without rows, the value and the weight are still known to be columns of numbers. */
static void sample_roles(const instance *in, GPtrArray *samples) {
    for (int role = ROLE_VALUE; role <= ROLE_WEIGHT; role++) {
        char text[NUMERAL_BYTES];
        pannier_decimal first = role == ROLE_VALUE ? instance_value(in, 0) : instance_weight(in, 0);
        if (!(role == ROLE_VALUE ? in->valueless : in->weightless))
            add_cell(add_sample(samples, in->titles[role]),
                     slice_of(numeral_write(text, first.digits, first.exponent)), false);
    }
}

static void sample_kept(const builder *b, const kept_column *column, GPtrArray *samples) {
    column_sample *own = NULL;
    for (unsigned i = 0; i < samples->len && !own; i++)
        if (strcmp(((column_sample *)samples->pdata[i])->title, column->title) == 0)
            own = samples->pdata[i];
    own = own ? own : add_sample(samples, column->title);
    for (size_t r = 0, offset = 0; r < b->row_count; r++) {
        slice cell = slice_queue_read(&column->cells, &offset);
        if (b->item_of_row[r] != NO_ITEM)
            add_cell(own, cell, b->excluded[b->item_of_row[r]]);
    }
}

GPtrArray *sample_columns(const builder *b) {
    GPtrArray *samples = g_ptr_array_new_with_free_func(free_sample);
    if (b->rows && instance_size(b->in) > 0)
        sample_rows(b, samples);
    else if (instance_size(b->in) > 0)
        sample_roles(b->in, samples);
    for (unsigned i = 0; i < b->in->kept->columns->len; i++) {
        const kept_column *column = b->in->kept->columns->pdata[i];
        if (column->title)
            sample_kept(b, column, samples);
    }
    return samples;
}
