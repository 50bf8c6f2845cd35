/* Lays out the columns of --output. An earlier run's `chosen` columns are filled again, or dropped
 * if this run has fewer selections. Its explanation is replaced, or dropped. */
#include "cli/write/output_columns.h"

typedef struct inspection {
    const instance *in;
    size_t *ranks; /* the rank that each column's title names; 0 for the user's own */
    size_t item;   /* the next item */
} inspection;

/* Returns the title of a column that an earlier run may have added, and otherwise "". */
static const char *spare_title(const instance *in, size_t i) {
    const sheet_column *own = i < in->columns->len ? instance_column(in, i) : NULL;
    bool is_data = !own || own->use == COLUMN_LABELS || own->use == COLUMN_NUMBERS;
    return is_data ? "" : own->title;
}

/* Whether an earlier run could have written this cell: 0 or 1, or more if the items have counts. */
static bool could_be_copies(const instance *in, slice cell) {
    return slice_is_digits(cell) && (column_length(&in->counts) > 0 || cell.length == 0 ||
                                     slice_is(cell, "0") || slice_is(cell, "1"));
}

static bool inspect_row(void *context, const row *r, GError **error) {
    inspection *look = context;
    const instance *in = look->in;
    (void)error;
    if (look->item == instance_size(in) || r->line != instance_line(in, look->item))
        return true;
    look->item++;
    for (size_t i = 0; i < in->sheet.width; i++)
        if (look->ranks[i] > 0 && !could_be_copies(in, row_cell(r, i)))
            look->ranks[i] = 0;
    return true;
}

static bool has_rank(const inspection *look, size_t least, size_t most) {
    for (size_t i = 0; i < look->in->sheet.width; i++)
        if (look->ranks[i] >= least && look->ranks[i] <= most)
            return true;
    return false;
}

static bool has_part(const instance *in, reversed_part part) {
    for (size_t i = 0; i < in->sheet.width; i++)
        if (title_reversed_part(spare_title(in, i)) == part)
            return true;
    return false;
}

static GArray *arrange(const inspection *look, size_t selections) {
    const size_t *ranks = look->ranks;
    /* An earlier run's ranks go up from 1 with no gap, so chosen_2024 is the user's own. */
    size_t earlier = 0;
    while (has_rank(look, earlier + 1, earlier + 1))
        earlier++;
    /* Likewise a column of an explanation is the user's own unless the others are there too. */
    bool explained =
        earlier > 0 && has_part(look->in, REVERSED_VALUE) && has_part(look->in, REVERSED_LOSS);
    bool *placed = g_new0(bool, selections + 1);
    GArray *columns = g_array_new(false, false, sizeof(output_column));
    for (size_t i = 0; i < look->in->sheet.width; i++) {
        if ((ranks[i] > selections && ranks[i] <= earlier) ||
            (explained && title_reversed_part(spare_title(look->in, i))))
            continue;
        bool refilled = ranks[i] <= selections && !placed[ranks[i]];
        output_column kept = {.from = i, .rank = refilled ? ranks[i] : 0};
        placed[kept.rank] = true;
        g_array_append_val(columns, kept);
    }
    for (size_t rank = 1; rank <= selections; rank++) {
        output_column added = {.from = NO_COLUMN, .rank = rank};
        if (!placed[rank])
            g_array_append_val(columns, added);
    }
    g_free(placed);
    return columns;
}

GArray *output_columns(const instance *in, const row_source *rows, size_t selections,
                       reversed_part last_part, GError **error) {
    inspection look = {.in = in, .ranks = g_new(size_t, in->sheet.width)};
    for (size_t i = 0; i < in->sheet.width; i++)
        look.ranks[i] = title_chosen_rank(spare_title(in, i));
    bool ok = !has_rank(&look, 1, SIZE_MAX) || rows->visit(rows, false, inspect_row, &look, error);
    GArray *columns = ok ? arrange(&look, selections) : NULL;
    for (reversed_part part = REVERSED_VALUE; ok && part <= last_part; part++) {
        output_column added = {.from = NO_COLUMN, .part = part};
        g_array_append_val(columns, added);
    }
    g_free(look.ranks);
    return columns;
}
