/* Reads the cells with the decimal mark that the whole sheet has settled. */
#include "cli/linear/summed.h"

#include "cli/text/failure.h"
#include "cli/text/labels.h"

/* What the cells so far have had in common. */
typedef struct column_unit {
    char currency[sizeof((numeral){0}).currency];
    unsigned percent_line, plain_line;
} column_unit;

static bool check_unit(const instance *in, const char *title, const column_unit *unit,
                       const char *currency, unsigned line, GError **error) {
    if (*currency && strcmp(currency, unit->currency) != 0)
        return fail_at(error, line, "'%s' mixes %s and %s; convert it to one currency", title,
                       unit->currency, currency);
    return !unit->percent_line || !unit->plain_line ||
           fail_at(error, line, "'%s' has a percent sign on %s but not on %s; write all alike",
                   title, instance_place(in, unit->percent_line).text,
                   instance_place(in, unit->plain_line).text);
}

static bool read_cells(builder *b, const kept_column *column, summed_column *summed,
                       number_column *numbers, GError **error) {
    const settings *s = b->settings;
    char text_mark = (char)(s->decimal_mark ? s->decimal_mark : b->in->sheet.mark);
    column_unit unit = {0};
    for (size_t r = 0, offset = 0, currency_offset = 0; r < b->row_count; r++) {
        slice cell = slice_queue_read(&column->cells, &offset);
        const char *currency = slice_queue_read(&column->currencies, &currency_offset).at;
        size_t item = b->item_of_row[r];
        if (item == NO_ITEM)
            continue;
        numeral n;
        char mark = (char)(column->stored.bytes[r] ? '.' : text_mark);
        bool plain = settings_read_amount(s, cell, mark, &n);
        bool read = (plain || numeral_read_percent(cell, mark, &n)) && n.doubt != ',';
        column_add(numbers, read ? n.number : (pannier_decimal){0});
        summed->unread[item] = read ? NULL : cell.at;
        if (!read || b->excluded[item] || n.number.digits == 0)
            continue;
        currency = *currency ? currency : n.currency;
        if (!*unit.currency)
            g_strlcpy(unit.currency, currency, sizeof unit.currency);
        *(plain ? &unit.plain_line : &unit.percent_line) = builder_line(b, r);
        if (!check_unit(b->in, column->title, &unit, currency, builder_line(b, r), error))
            return false;
    }
    summed->percent = unit.percent_line > 0;
    return true;
}

summed_column *summed_column_new(builder *b, const kept_column *column, GError **error) {
    number_column *numbers = linear_add_amounts(&b->in->linear);
    summed_column *summed = g_new(summed_column, 1);
    *summed = (summed_column){.title = column->title,
                              .numbers = numbers,
                              .unread = g_new(const char *, instance_size(b->in))};
    if (!read_cells(b, column, summed, numbers, error))
        g_clear_pointer(&summed, summed_column_free);
    return summed;
}

void summed_column_free(gpointer freed) {
    summed_column *summed = freed;
    g_free((gpointer)summed->unread);
    g_free(summed);
}

bool summed_column_require(builder *b, summed_column *column, size_t item, GError **error) {
    if (!column->unread[item] || b->excluded[item])
        return true;
    slice cell = slice_of(column->unread[item]);
    unsigned line = instance_line(b->in, item);
    numeral n;
    if (numeral_read(cell.at, cell.length, 0, &n) || numeral_read_percent(cell, 0, &n))
        return fail_at(error, line,
                       "the decimal mark of '%.*s' under '%s' is in doubt; say --decimal point or "
                       "--decimal comma, and write all numbers alike",
                       EXCERPT(cell.at, cell.length), column->title);
    if (!cell_is_placeholder(cell))
        return fail_at(error, line, "'%.*s' under '%s' %s, but a rule adds that column up",
                       EXCERPT(cell.at, cell.length), column->title, numeral_fault(cell));
    if (!b->settings->skip_empty)
        return fail_at(error, line,
                       "the cell under '%s' has no number, but a rule adds that column up; write 0 "
                       "if that is meant, or say --empty skip to leave out such rows",
                       column->title);
    b->excluded[item] = true;
    g_array_append_val(b->in->excluded, item);
    column->skipped++;
    return true;
}
