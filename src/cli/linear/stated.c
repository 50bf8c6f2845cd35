/* Finds the items that a statement concerns, through `where`, and divides them by `per`. Each
 * column is indexed once, so a statement takes time for its own items and labels only. */
#include "cli/linear/stated.h"

#include "cli/linear/label_index.h"
#include "cli/linear/mistake.h"
#include "cli/linear/quota.h"
#include "cli/text/failure.h"

typedef struct translator {
    builder *b;
    GHashTable *indexes, *sums; /* a kept column's label_index, and its summed_column */
    GHashTable *divided;        /* the columns that `per` has used */
    const statement *s;         /* The other fields concern this statement. */
    const kept_column *summed, *where, *per;
} translator;

static bool find_column(const translator *t, const phrase *name, const kept_column **column,
                        GError **error) {
    *column = name->text ? kept_cells_find(t->b->in->kept, RULE_CONSTRAINTS, name->text) : NULL;
    return !*column || (*column)->title || refuse_column(t->b, t->s, name, *column, error);
}

static const label_index *index_of(const translator *t, const kept_column *column) {
    label_index *index = g_hash_table_lookup(t->indexes, column);
    if (!index)
        g_hash_table_insert(t->indexes, (gpointer)column, index = label_index_new(t->b, column));
    return index;
}

static summed_column *read_summed(const translator *t, GError **error) {
    summed_column *summed = g_hash_table_lookup(t->sums, t->summed);
    if (!summed && (summed = summed_column_new(t->b, t->summed, error)))
        g_hash_table_insert(t->sums, (gpointer)t->summed, summed);
    return summed;
}

/* Refuses a column of words as a mistake in the rule, and not in its first cell. */
static bool check_has_numbers(const translator *t, const summed_column *summed, GError **error) {
    size_t n = instance_size(t->b->in);
    for (size_t item = 0; item < n; item++)
        if (!summed->unread[item] || g_ascii_isdigit(*summed->unread[item]))
            return true;
    g_autofree char *message = g_strdup_printf(
        "the column '%.60s' has no numbers to add up; for the number of rows, write count",
        summed->title);
    return n == 0 || refuse_statement(t->b, t->s, t->s->summed.place, message, error);
}

/* Adds the labels that a value stands for. "" stands for every way of having none. */
static bool add_labels(const label_index *index, const char *value, GHashTable *wanted) {
    const label *named = *value ? label_index_find(index, value) : NULL;
    bool found = named;
    if (named)
        g_hash_table_add(wanted, (gpointer)named);
    for (unsigned i = 0; i < index->labels->len && !*value; i++) {
        label *own = index->labels->pdata[i];
        if (own->is_none)
            g_hash_table_add(wanted, own);
        found |= own->is_none;
    }
    return found;
}

static int compare_items(gconstpointer a, gconstpointer b) {
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

/* Lists the items that `where` selects, or all without it, in ascending order. */
static bool select_items(const translator *t, GArray *items, GError **error) {
    if (!t->where) {
        for (size_t item = 0; item < instance_size(t->b->in); item++)
            g_array_append_val(items, item);
        return true;
    }
    const label_index *index = index_of(t, t->where);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < t->s->values->len; i++) {
        const phrase *value = &g_array_index(t->s->values, phrase, i);
        if (!add_labels(index, value->text, wanted))
            return refuse_value(t->b, t->s, value, t->where->title, index, error);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, wanted);
    for (label *own; g_hash_table_iter_next(&each, (gpointer *)&own, NULL);)
        g_array_append_vals(items, own->items->data, own->items->len);
    if (g_hash_table_size(wanted) > 1)
        g_array_sort(items, compare_items);
    return true;
}

static void note_unlabelled(const translator *t, const label_index *index) {
    size_t count = 0;
    const char *placeholder = "";
    for (unsigned i = 0; i < index->labels->len; i++) {
        const label *own = index->labels->pdata[i];
        count += own->is_none ? own->items->len : 0;
        placeholder = own->is_none && !*placeholder ? own->spelling : placeholder;
    }
    g_autofree char *advice =
        g_strdup_printf("; if '%.60s' is a label, say --labels exact", placeholder);
    if (count > 0)
        instance_note(t->b->in,
                      "%zu row%s no label under '%.60s', and 'per' makes no rule for %s%s", count,
                      count == 1 ? " has" : "s have", t->per->title, count == 1 ? "it" : "them",
                      *placeholder ? advice : "");
}

/* Every label that an item has gets a quota, even if `where` selects none of its items. But in
 * `where Region is A, B per Region`, only A and B do. */
static bool gets_quota(const translator *t, const label *own, const GArray *members) {
    bool same_column = t->where && t->where->column == t->per->column;
    return !own->is_none && (same_column ? members : own->items)->len > 0;
}

static bool add_for_each_label(const translator *t, const quota_form *form, const GArray *items,
                               GError **error) {
    const label_index *index = index_of(t, t->per);
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (unsigned i = 0; i < index->labels->len; i++)
        g_ptr_array_add(members, g_array_new(false, false, sizeof(size_t)));
    for (unsigned k = 0; k < items->len; k++) {
        size_t item = g_array_index(items, size_t, k);
        g_array_append_val(members->pdata[index->of_items[item]->number], item);
    }
    size_t quotas = 0;
    for (unsigned i = 0; i < members->len; i++)
        quotas += gets_quota(t, index->labels->pdata[i], members->pdata[i]);
    if (!quota_check_room(t->b, form, quotas, items->len, error))
        return false;
    if (g_hash_table_add(t->divided, (gpointer)t->per))
        note_unlabelled(t, index);
    for (unsigned i = 0; i < members->len; i++) {
        const label *own = index->labels->pdata[i];
        if (gets_quota(t, own, members->pdata[i]) &&
            !quota_add(t->b, form, own->spelling, members->pdata[i], error))
            return false;
    }
    return true;
}

static bool translate(translator *t, GError **error) {
    const statement *s = t->s;
    if (s->mistake)
        return refuse_statement(t->b, s, s->mistake_place, s->mistake, error);
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(size_t));
    g_autofree char *subject = statement_subject(s);
    quota_form form = {.statement = s, .subject = subject};
    if (!find_column(t, &s->summed, &t->summed, error) ||
        !find_column(t, &s->where, &t->where, error) || !find_column(t, &s->per, &t->per, error))
        return false;
    if (t->summed &&
        !((form.summed = read_summed(t, error)) && check_has_numbers(t, form.summed, error)))
        return false;
    if (!select_items(t, items, error) ||
        !rule_limits_read(t->b, s, form.summed, &form.limits, error))
        return false;
    return t->per ? add_for_each_label(t, &form, items, error)
                  : quota_check_room(t->b, &form, 1, items->len, error) &&
                        quota_add(t->b, &form, NULL, items, error);
}

static void note_skipped(const translator *t) {
    const GPtrArray *columns = t->b->in->kept->columns;
    for (unsigned i = 0; i < columns->len; i++) {
        const summed_column *summed = g_hash_table_lookup(t->sums, columns->pdata[i]);
        if (summed && summed->skipped > 0)
            instance_note(t->b->in, "%zu row%s with no number under '%.60s' %s left out",
                          summed->skipped, summed->skipped == 1 ? "" : "s", summed->title,
                          summed->skipped == 1 ? "is" : "are");
    }
}

bool add_stated_rules(builder *b, GError **error) {
    g_autoptr(GHashTable) indexes = g_hash_table_new_full(NULL, NULL, NULL, label_index_free);
    g_autoptr(GHashTable) sums = g_hash_table_new_full(NULL, NULL, NULL, summed_column_free);
    g_autoptr(GHashTable) divided = g_hash_table_new(NULL, NULL);
    translator t = {.b = b, .indexes = indexes, .sums = sums, .divided = divided};
    for (size_t i = 0; i < settings_statement_count(b->settings); i++) {
        t.s = b->settings->statements->pdata[i];
        if (!translate(&t, error))
            return false;
    }
    note_skipped(&t);
    return true;
}
