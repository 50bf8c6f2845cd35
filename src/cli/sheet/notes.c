/* Observes the rows as they are read. From that it takes the capacity, describes how the sheet was
 * read, and points out what may change the answer. */
#include "cli/sheet/notes.h"

#include "cli/sheet/amounts.h"
#include "cli/sheet/survey.h"
#include "cli/sheet/titles.h"

enum { LISTED_GROUPS = 8 };

static void watch_capacity(sheet *s, const row *r) {
    capacity_evidence *own = &s->capacity;
    size_t place = s->in->sheet.capacity_column;
    slice cell = row_cell(r, place);
    if (cell.length > 0 && !own->cell)
        *own = (capacity_evidence){
            .cell = g_strdup(cell.at), .kind = row_kind(r, place), .line = r->line};
    else if (cell.length > 0 && !own->other_line && strcmp(cell.at, own->cell) != 0)
        own->other_line = r->line;
}

/* Detects a name that holds a whole row, which is what two stray quotes produce. */
static void watch_quotes(sheet *s, const row *r, slice name) {
    char delimiter = s->in->sheet.delimiter;
    if (r->one_line || !name.at || !delimiter || s->swallowing_line ||
        !memchr(name.at, '\n', name.length))
        return;
    size_t cells = 1;
    for (const char *at = name.at; *at; at++)
        cells += *at == delimiter;
    s->swallowing_line = cells >= s->in->sheet.width ? r->line : 0;
}

void sheet_watch_preamble(sheet *s, const row *r) {
    pannier_decimal amount;
    s->above_header += r->line < s->in->sheet.header_line &&
                       (s->in->valueless || sheet_peek_amount(s, r, ROLE_VALUE, &amount)) &&
                       (s->in->weightless || sheet_peek_amount(s, r, ROLE_WEIGHT, &amount));
}

void sheet_watch_empty_row(sheet *s, int64_t group) {
    s->empty_rows++;
    if (group != NO_GROUP && s->settings->rules.flags & PANNIER_ONE_PER_GROUP)
        g_array_append_val(s->emptied_groups, group);
}

void sheet_watch_row(sheet *s, const row *r, const instance_item *item) {
    watch_capacity(s, r);
    watch_quotes(s, r, item->name);
    if (item->excluded)
        return;
    s->hidden += r->hidden;
    s->any_negative |= item->weight.digits < 0;
    if (s->side_column != NO_COLUMN && !(s->sides[0] && s->sides[1])) {
        int side = side_of_ledger(row_cell(r, s->side_column));
        s->sides[side == 1] |= side >= 0;
    }
}

void sheet_take_capacity(const sheet *s) {
    instance *in = s->in;
    const capacity_evidence *own = &s->capacity;
    numeral n;
    if (!own->cell || s->settings->capacity || in->weightless)
        return;
    char mark = (char)(own->kind == CELL_NUMBER ? '.' : in->sheet.mark);
    in->has_capacity = !own->other_line &&
                       settings_read_amount(s->settings, slice_of(own->cell), mark, &n) &&
                       !n.doubt && strcasestr(in->capacity_title, "capacity");
    in->capacity = in->has_capacity ? n.number : in->capacity;
    in->capacity_line = own->line;
    g_free(in->capacity_hint);
    in->capacity_hint =
        own->other_line
            ? g_strdup_printf("the column '%.60s' differs between %s and %s, so it is not taken "
                              "as the limit; give that with --capacity",
                              in->capacity_title, instance_place(in, own->line).text,
                              instance_place(in, own->other_line).text)
            : g_strdup_printf("if the column '%.60s' gives the limit, say --capacity '%.60s'",
                              in->capacity_title, own->cell);
}

static void list_unused(const sheet *s) {
    instance *in = s->in;
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    for (size_t i = 0; i < in->columns->len; i++) {
        const sheet_column *own = instance_column(in, i);
        if (own->use == COLUMN_UNUSED && *own->title && i != s->columns[ROLE_NAME] &&
            !(i == in->sheet.capacity_column && in->has_capacity))
            g_ptr_array_add(titles, (gpointer)own->title);
    }
    titles_note_unused(in, titles, s->columns[ROLE_COUNT] != NO_COLUMN, s->settings);
}

static void note_lost_groups(const sheet *s) {
    const group_list *groups = s->in->groups;
    g_autoptr(GPtrArray) lost = g_ptr_array_new_with_free_func(g_free);
    bool *settled = g_new0(bool, groups->labels->len); /* It has an item, or is listed. */
    for (size_t i = 0; i < instance_size(s->in); i++)
        if (g_array_index(groups->of_items, int64_t, i) != NO_GROUP)
            settled[g_array_index(groups->of_items, int64_t, i)] = true;
    for (unsigned k = 0; k < s->emptied_groups->len; k++) {
        int64_t group = g_array_index(s->emptied_groups, int64_t, k);
        if (!settled[group])
            g_ptr_array_add(lost, g_strdup_printf("'%.60s'", groups_label(groups, group)));
        settled[group] = true;
    }
    g_free(settled);
    g_autofree char *list = list_in_words(lost, LISTED_GROUPS);
    if (lost->len > 0)
        instance_note(s->in,
                      "--one-per-group takes nothing from groups whose rows are all left out: %s",
                      list);
}

static void note_rows(const sheet *s) {
    instance *in = s->in;
    if (s->empty_rows > 0)
        instance_note(in, "%zu row%s with an empty cell %s left out", s->empty_rows,
                      s->empty_rows == 1 ? "" : "s", s->empty_rows == 1 ? "is" : "are");
    if (s->emptied_groups->len > 0)
        note_lost_groups(s);
    totals_note_left_out(&s->totals);
    if (s->above_header > 0)
        instance_note(in,
                      "what comes before the titles in %s is not read, though some of it looks "
                      "like items; if it is, move the titles to the start",
                      instance_place(in, in->sheet.header_line).text);
    if (s->hidden > 0)
        instance_note(in,
                      "%zu of the items are in hidden rows; delete those, or mark them for "
                      "--exclude, to leave them out",
                      s->hidden);
    if (s->swallowing_line)
        instance_note(in, "the quoted name on %s holds what looks like a row; check its quotes",
                      instance_place(in, s->swallowing_line).text);
    if (s->sides[0] && s->sides[1] && !s->any_negative && !in->weightless)
        instance_note(
            in,
            "'%.60s' marks debits and credits, but '%.60s' has no signs, so both add up alike; "
            "leave one kind out with --exclude '%.60s=...', or make it negative and say "
            "--allow-negative",
            instance_column(in, s->side_column)->title, in->titles[ROLE_WEIGHT],
            instance_column(in, s->side_column)->title);
}

void sheet_describe(const sheet *s, const char *format) {
    instance *in = s->in;
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
    for (int role = 0; role < ROLES; role++)
        if (s->columns[role] != NO_COLUMN)
            g_ptr_array_add(
                phrases,
                in->sheet.header_line
                    ? g_strdup_printf("%s from '%.60s'", role_name(role), in->titles[role])
                    : g_strdup_printf("%s from %s %zu", role_name(role),
                                      in->sheet.places == PLACES_COLUMNS ? "row" : "column",
                                      s->columns[role] + 1));
    row_rules_describe(&s->rules, phrases);
    if (in->has_capacity)
        g_ptr_array_add(phrases, g_strdup_printf("capacity from '%.60s'", in->capacity_title));
    g_autofree char *list = list_in_words(phrases, G_MAXUINT);
    in->reading = g_strconcat(format, in->sheet.places == PLACES_COLUMNS ? ", transposed: " : ": ",
                              list, NULL);
    list_unused(s);
    note_rows(s);
}
