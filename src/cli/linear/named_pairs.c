/* Looks a cell up as one name, or else splits it at semicolons and line ends, and then at commas. A
 * name is looked for as written, and only then as labels are compared. */
#include "cli/linear/named_pairs.h"

#include "cli/linear/sample.h"
#include "cli/text/failure.h"
#include "cli/text/labels.h"
#include "cli/text/spelling.h"

enum { MOST_MISSPELLED_BYTES = 2, MOST_COMPARED_NAMES = 100000 };

/* A row's name, and the next row that has the same. */
typedef struct named_row {
    const char *name;
    const struct named_row *namesake;
} named_row;

typedef struct pair_reader {
    builder *b;
    named_row *as_written, *as_compared;  /* for each row; the second is made when it is needed */
    GHashTable *by_written, *by_compared; /* the first named_row with each name */
    GStringChunk *text;
    const kept_column *column; /* the cell that is being read */
    size_t row;
} pair_reader;

static named_row *index_names(pair_reader *p, bool compared, GHashTable *table) {
    const builder *b = p->b;
    named_row *rows = g_new0(named_row, b->row_count);
    for (size_t r = 0, offset = 0; r < b->row_count; r++) {
        slice cell = slice_queue_read(&b->in->kept->names, &offset);
        g_autofree char *label = compared ? label_comparable(cell, b->folded) : NULL;
        rows[r].name = compared ? g_string_chunk_insert(p->text, label) : cell.at;
        named_row *first = g_hash_table_lookup(table, rows[r].name);
        if (!first && *rows[r].name)
            g_hash_table_insert(table, (gpointer)rows[r].name, &rows[r]);
        else if (first && !first->namesake)
            first->namesake = &rows[r];
    }
    return rows;
}

/* The first two rows with a name. Either may be NO_ITEM. */
typedef struct match {
    size_t row, second;
} match;

static match match_in(GHashTable *table, const named_row *rows, const char *name) {
    const named_row *found = g_hash_table_lookup(table, name);
    return (match){.row = found ? (size_t)(found - rows) : NO_ITEM,
                   .second = found && found->namesake ? (size_t)(found->namesake - rows) : NO_ITEM};
}

static match find_name(pair_reader *p, const char *name) {
    match found = match_in(p->by_written, p->as_written, name);
    if (found.row != NO_ITEM)
        return found;
    if (!p->as_compared)
        p->as_compared = index_names(p, true, p->by_compared);
    g_autofree char *label = label_comparable(slice_of(name), p->b->folded);
    return match_in(p->by_compared, p->as_compared, label);
}

/* Returns the name that is closest to a misspelled one, or NULL if none is close. */
static const char *closest_name(const pair_reader *p, const char *name) {
    const char *closest = NULL;
    unsigned least = MOST_MISSPELLED_BYTES + 1;
    for (size_t r = 0; r < MIN(p->b->row_count, MOST_COMPARED_NAMES) && least > 1; r++) {
        unsigned distance = spelling_distance(name, p->as_written[r].name);
        if (distance < least && 2 * (size_t)distance < strlen(name) && r != p->row) {
            closest = p->as_written[r].name;
            least = distance;
        }
    }
    return closest;
}

/* Returns the title of another column that has this cell and could hold the names, or NULL. */
static const char *column_with(const pair_reader *p, const char *name) {
    g_autoptr(GPtrArray) samples = sample_columns(p->b);
    for (unsigned i = 0; i < samples->len; i++) {
        const column_sample *own = samples->pdata[i];
        if (!own->repeats && strcmp(own->title, p->column->title) != 0 &&
            g_hash_table_contains(own->seen, name))
            return own->title;
    }
    return NULL;
}

static bool refuse_unknown(const pair_reader *p, const char *name, GError **error) {
    const char *title = column_with(p, name);
    const char *closest = title ? NULL : closest_name(p, name);
    set_failure(error, builder_line(p->b, p->row), "'%.70s' under '%.60s' is no item's name", name,
                p->column->title);
    if (closest)
        add_advice(error, "the closest is '%.70s'", closest);
    add_advice(error, "the names are those under '%.60s'", p->b->in->titles[ROLE_NAME]);
    if (title)
        add_advice(error, "for those under '%s', say --name '%s'", title, title);
    return false;
}

/* Forbids the current item with the constraint x <= 0, whose name gives the reason. */
static bool leave_out(const pair_reader *p, size_t needed_row, GError **error) {
    instance *in = p->b->in;
    if (!linear_check_room(&in->linear, 1, 1, builder_line(p->b, p->row), error))
        return false;
    g_autofree char *name =
        g_strdup_printf("%s needs %s, which is left out", p->as_written[p->row].name,
                        p->as_written[needed_row].name);
    constraint_draft draft = {.flags = PANNIER_MAX,
                              .name = g_string_chunk_insert(in->strings, name)};
    draft_add_item(&draft, p->b->item_of_row[p->row]);
    linear_add_constraint(&in->linear, &draft, false);
    return true;
}

static bool add_pair(const pair_reader *p, const char *name, match found, GError **error) {
    const builder *b = p->b;
    linear_rules *rules = &b->in->linear;
    unsigned line = builder_line(b, p->row);
    bool needs = p->column->id == RULE_NEEDS;
    if (found.second != NO_ITEM)
        return fail_at(
            error, line, "'%.70s' under '%.60s' is the name of two items, in %s and %s; rename one",
            name, p->column->title, instance_place(b->in, builder_line(b, found.row)).text,
            instance_place(b->in, builder_line(b, found.second)).text);
    if (found.row == p->row)
        return needs || fail_at(error, line,
                                "'%.70s' under '%.60s' is this item's own name; list only the "
                                "others, or for a set of alternatives say --group",
                                name, p->column->title);
    size_t other = b->item_of_row[found.row];
    if (other == NO_ITEM)
        return !needs || leave_out(p, found.row, error);
    if (!linear_check_room(rules, 1, 2, line, error))
        return false;
    linear_add_pair(rules, needs ? rules->needs : rules->conflicts, b->item_of_row[p->row], other);
    return true;
}

static bool names_nothing(const pair_reader *p, const char *text) {
    g_autofree char *label = label_comparable(slice_of(text), p->b->folded);
    return !*label || (p->b->folded && label_is_placeholder(label));
}

/* Takes a text as one name, or else splits it by the first set of separators, and so on. */
static bool read_names(pair_reader *p, const char *text, const char *const *separators,
                       GError **error) {
    match found = find_name(p, text);
    if (found.row != NO_ITEM)
        return add_pair(p, text, found, error);
    while (*separators && !strpbrk(text, *separators))
        separators++;
    if (!*separators)
        return names_nothing(p, text) || refuse_unknown(p, text, error);
    g_auto(GStrv) pieces = g_strsplit_set(text, *separators, -1);
    for (char **piece = pieces; *piece; piece++)
        if (*g_strstrip(*piece) && !read_names(p, *piece, separators + 1, error))
            return false;
    return true;
}

static bool read_column(pair_reader *p, GError **error) {
    static const char *const separators[] = {";\r\n", ",", NULL};
    const builder *b = p->b;
    if (b->in->names.length == 0 && instance_size(b->in) > 0)
        return fail(error, "--%s lists items by name; say which column has the names with --name",
                    RULE_TABLE[p->column->id].option);
    if (!p->as_written)
        p->as_written = index_names(p, false, p->by_written);
    size_t offset = 0;
    for (p->row = 0; p->row < b->row_count; p->row++) {
        slice cell = slice_queue_read(&p->column->cells, &offset);
        if (cell.length > 0 && b->item_of_row[p->row] != NO_ITEM &&
            !read_names(p, cell.at, separators, error))
            return false;
    }
    return builder_check_room(b, 0, 0, error);
}

bool add_named_pairs(builder *b, GError **error) {
    const GPtrArray *columns = b->in->kept->columns;
    g_autoptr(GHashTable) by_written = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_compared = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStringChunk) text = g_string_chunk_new(1024);
    pair_reader p = {.b = b, .by_written = by_written, .by_compared = by_compared, .text = text};
    bool ok = true;
    for (unsigned i = 0; i < columns->len && ok; i++) {
        p.column = columns->pdata[i];
        ok = RULE_TABLE[p.column->id].kind != KIND_PAIRS || read_column(&p, error);
    }
    g_free(p.as_written);
    g_free(p.as_compared);
    return ok;
}
