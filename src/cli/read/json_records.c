/* Visits each record as a row, with a cell for each key. */
#include "cli/read/json_records.h"

#include "cli/read/json_stream.h"
#include "cli/text/failure.h"

typedef struct sniffer {
    size_t depth, record_depth; /* the current depth, and that inside the first object */
    size_t objects;             /* the objects that have started at that depth */
    bool after_items;           /* The last event was that object's key "items". */
    bool records;
} sniffer;

static bool sniff(void *context, json_stream *stream, json_event event, slice text) {
    sniffer *s = context;
    (void)stream;
    if (s->after_items && event == JSON_ARRAY)
        return false;
    s->after_items = event == JSON_KEY && s->depth == s->record_depth && slice_is(text, "items");
    s->depth += (event == JSON_OBJECT || event == JSON_ARRAY) - (event == JSON_END);
    if (event == JSON_OBJECT && s->record_depth == 0)
        s->record_depth = s->depth;
    s->objects += event == JSON_OBJECT && s->depth == s->record_depth;
    bool array_of_one = s->record_depth == 2 && s->depth == 0;
    s->records = s->objects > 1 || array_of_one;
    return !s->records;
}

/* Records are [{...}, ...], or several {...} one after another. But a lone object is an instance,
 * and so is one with an array of "items". */
bool json_has_records(input head) {
    g_autoptr(GError) error = NULL;
    sniffer s = {0};
    json_listen(&head, sniff, &s, &error);
    return s.records && s.record_depth <= 2;
}

enum { LONGEST_LIST = LONGEST_LINE_MIB << 20 };

typedef struct row_builder {
    json_records *records;
    bool listed, within; /* The parser is in an array of records, and in a record. */
    size_t nested;       /* the depth within a nested value */
    bool flat;           /* That value is an array with nothing nested in it. */
    GString *list;       /* its members so far */
    size_t column;
    row row;
    slice *cells;
    cell_form *forms;
    bool *seen;
    GStringChunk *text;
    row_visitor *visit; /* NULL while the keys are collected */
    void *context;
    GError **error;
} row_builder;

static bool take_key(row_builder *g, json_stream *stream, slice text) {
    json_records *all = g->records;
    g_autofree char *key = g_strndup(text.at, text.length);
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(all->places, key));
    if (place == 0 && all->keys->len == MOST_SHEET_COLUMNS)
        return fail_at(g->error, json_line(stream),
                       "the records have more keys than the limit of %d", MOST_SHEET_COLUMNS);
    if (place == 0) {
        place = all->keys->len + 1;
        all->text->limits->held += text.length;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        g_hash_table_insert(all->places, key, GSIZE_TO_POINTER(place));
        g_ptr_array_add(all->keys, g_steal_pointer(&key));
    }
    for (g->column = place - 1; g->row.count < place; g->row.count++) {
        g->cells[g->row.count] = slice_of("");
        g->forms[g->row.count] = (cell_form){0};
        g->seen[g->row.count] = false;
    }
    if (g->seen[g->column])
        return fail_at(g->error, json_line(stream), "\"%.*s\" is given twice",
                       EXCERPT(text.at, text.length));
    return g->seen[g->column] = true;
}

static void take_value(row_builder *g, json_event event, slice text) {
    g->nested = event == JSON_OBJECT || event == JSON_ARRAY;
    g->flat = event == JSON_ARRAY;
    g_string_truncate(g->list, 0);
    text = g->nested ? slice_of(event == JSON_OBJECT ? "{...}" : "[...]") : text;
    g->cells[g->column] =
        (slice){.at = g_string_chunk_insert_len(g->text, text.at, (gssize)text.length),
                .length = text.length};
    g->forms[g->column] =
        (cell_form){.kind = event == JSON_NUMBER                        ? CELL_NUMBER
                            : event == JSON_TRUE || event == JSON_FALSE ? CELL_BOOLEAN
                                                                        : CELL_TEXT,
                    .number = event == JSON_TRUE};
}

/* A flat array becomes a cell that lists its members. */
static void take_nested(row_builder *g, json_event event, slice text) {
    g->nested += (event == JSON_OBJECT || event == JSON_ARRAY) - (event == JSON_END);
    g->flat = g->flat && json_extend_list(g->list, event, text) && g->list->len <= LONGEST_LIST;
    if (g->nested == 0 && g->flat)
        take_value(g, JSON_STRING, slice_of(g_string_chunk_insert(g->text, g->list->str)));
}

static bool end_record(row_builder *g) {
    g->within = false;
    g->row.line++;
    bool more = !g->visit || g->row.count == 0 || g->visit(g->context, &g->row, g->error);
    g->row.count = 0;
    g_string_chunk_clear(g->text);
    return more;
}

static bool gather(void *context, json_stream *stream, json_event event, slice text) {
    row_builder *g = context;
    if (g->nested > 0)
        take_nested(g, event, text);
    else if (g->within && event == JSON_KEY)
        return take_key(g, stream, text);
    else if (g->within && event == JSON_END)
        return end_record(g);
    else if (g->within)
        take_value(g, event, text);
    else if (event == JSON_OBJECT)
        g->within = true;
    else if (event == JSON_END || (event == JSON_ARRAY && !g->listed))
        g->listed = event == JSON_ARRAY;
    else
        return fail_at(g->error, json_line(stream), "each record must be an object");
    return true;
}

static bool visit_keys(row_builder *g) {
    const GPtrArray *keys = g->records->keys;
    for (size_t i = 0; i < keys->len; i++) {
        g->cells[i] = slice_of(keys->pdata[i]);
        g->forms[i] = (cell_form){0};
    }
    return g->visit(g->context,
                    &(row){.line = 1, .count = keys->len, .cells = g->cells, .forms = g->forms},
                    g->error);
}

static bool read_records(json_records *records, row_visitor *visit, void *context, GError **error) {
    slice *cells = g_new(slice, MOST_SHEET_COLUMNS);
    cell_form *forms = g_new(cell_form, MOST_SHEET_COLUMNS);
    bool *seen = g_new(bool, MOST_SHEET_COLUMNS);
    g_autoptr(GStringChunk) text = g_string_chunk_new(1024);
    g_autoptr(GString) list = g_string_new(NULL);
    row_builder g = {.records = records,
                     .list = list,
                     .row = {.line = 1, .cells = cells, .forms = forms},
                     .cells = cells,
                     .forms = forms,
                     .seen = seen,
                     .text = text,
                     .visit = visit,
                     .context = context,
                     .error = error};
    if (!input_rewind(records->text))
        set_failure(error, 0, "the file cannot be read again");
    else if (!visit || visit_keys(&g))
        json_listen(records->text, gather, &g, error);
    g_free(cells);
    g_free(forms);
    g_free(seen);
    return !*error;
}

bool json_records_open(json_records *records, input *text, GError **error) {
    *records = (json_records){.text = text,
                              .keys = g_ptr_array_new_with_free_func(g_free),
                              .places = g_hash_table_new(g_str_hash, g_str_equal)};
    input_keep_pipe(text);
    return read_records(records, NULL, NULL, error);
}

void json_records_close(json_records *records) {
    g_clear_pointer(&records->places, g_hash_table_unref);
    g_clear_pointer(&records->keys, g_ptr_array_unref);
}

static bool visit_records(const row_source *rows, bool preview, row_visitor *visit, void *context,
                          GError **error) {
    (void)preview;
    return read_records(rows->own, visit, context, error);
}

row_source json_records_rows(json_records *records) {
    return (row_source){.visit = visit_records, .own = records, .places = PLACES_RECORDS};
}
