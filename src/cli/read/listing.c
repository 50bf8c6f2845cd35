/* Reads the listings of the knapsack literature: plain, kplib, jooken and pisinger. Each has a
 * short header, and then a line of numbers for each item. */
#include "cli/read/csv.h"
#include "cli/read/reader.h"
#include "cli/read/words.h"
#include "cli/text/failure.h"
#include "cli/text/numeral.h"

enum { KEPT_WORDS = 32 };

#define CSV_GAPS ",;\""

typedef enum layout { NO_LISTING, PLAIN, KPLIB, JOOKEN, PISINGER } layout;

typedef struct listing {
    words text;
    slice words[KEPT_WORDS];
    size_t count; /* the number of words on the line; 0 at the end of the file */
    const settings *settings;
    column_order order;
    char *shape; /* names the words of an item's line, for messages */
    GError **error;
} listing;

static unsigned line(const listing *l) { return l->text.from->line; }

/* Moves to the next line that has words. */
static size_t advance(listing *l) {
    for (l->count = 0; l->count == 0 && words_next_line(&l->text);)
        for (slice word; (word = words_next(&l->text)).length > 0; l->count++)
            l->words[MIN(l->count, KEPT_WORDS - 1)] = word;
    return l->count;
}

static bool starts(const listing *l, const char *key) {
    return l->count == 2 && slice_is(l->words[0], key);
}

static bool has_shape(const listing *l, size_t count, const char *shape) {
    if (l->count == 0)
        return fail_at(l->error, line(l), "the file ends where '%s' should follow", shape);
    return l->count == count ||
           fail_at(l->error, line(l), "expected '%s', but the line has %zu field%s", shape,
                   l->count, l->count == 1 ? "" : "s");
}

static bool expect(listing *l, size_t count, const char *shape) {
    advance(l);
    return has_shape(l, count, shape);
}

static bool parse(const listing *l, slice word, pannier_decimal *read) {
    numeral n;
    if (numeral_read_digits(word, read))
        return true;
    bool sized =
        l->settings->fill && numeral_read_size(word, l->settings->decimal_mark, &n) && !n.doubt;
    if (!sized && !l->settings->decimal_mark)
        return pannier_decimal_parse(word.at, word.length, read) == PANNIER_OK;
    bool ok = sized || numeral_read(word.at, word.length, l->settings->decimal_mark, &n);
    *read = n.number;
    return ok;
}

static bool number(listing *l, size_t word, const char *what, pannier_decimal *read) {
    slice s = l->words[word];
    return parse(l, s, read) ||
           fail_at(l->error, line(l), "the %s '%.*s' %s%s", what, EXCERPT(s.at, s.length),
                   numeral_fault(s),
                   !l->settings->decimal_mark && memchr(s.at, ',', s.length)
                       ? "; say --decimal comma or --decimal point to allow separators"
                       : "");
}

static bool as_size(listing *l, pannier_decimal read, unsigned at, size_t *n) {
    if (read.digits < 0 || read.exponent < 0)
        return fail_at(l->error, at, "the number of items must be whole and not negative");
    if (numeral_to_long_double(read) > MOST_ITEMS)
        return fail_at(l->error, at, "the header claims more items than the limit of %d",
                       MOST_ITEMS);
    *n = (size_t)numeral_to_long_double(read);
    return true;
}

static bool item_count(listing *l, size_t word, size_t *n) {
    pannier_decimal read;
    return number(l, word, "number of items", &read) && as_size(l, read, line(l), n);
}

static bool capacity(listing *l, size_t word, instance *in) {
    in->has_capacity = true;
    in->capacity_line = line(l);
    return number(l, word, "capacity", &in->capacity);
}

/* Sets the order of the words on an item's line. The layout has `before` words ahead of the value
 * and the weight, and `after` words behind them. --columns may name all the words, or only those
 * two. */
static void set_order(listing *l, size_t before, size_t after, instance *in, const char *format) {
    const column_order *stated = &l->settings->order;
    column_order *order = &l->order;
    *order = stated->count ? *stated
                           : (column_order){.count = 2, .places = {0, 1, NO_COLUMN, NO_COLUMN}};
    for (int role = 0; role < ROLE_MORE && stated->count <= 2; role++)
        order->places[role] += order->places[role] == NO_COLUMN ? 0 : before;
    order->count += stated->count <= 2 ? before + after : 0;
    GString *shape = g_string_new(NULL);
    for (size_t i = 0; i < order->count; i++) {
        const char *name = stated->count > 2 ? "-" : i < before ? "id" : "chosen";
        for (int role = 0; role < ROLE_MORE; role++)
            name = order->places[role] == i ? role_name(role) : name;
        g_string_append_printf(shape, "%s%s", i > 0 ? " " : "", name);
    }
    g_free(l->shape);
    l->shape = g_string_free(shape, false);
    in->reading = g_strdup_printf("%s, with '%s' on each item's line", format, l->shape);
    in->valueless = order->places[ROLE_VALUE] == NO_COLUMN;
}

static bool read_item(listing *l, instance *in) {
    const size_t *places = l->order.places;
    instance_item item = {
        .value = {.digits = 1}, .line = line(l), .counted = places[ROLE_COUNT] != NO_COLUMN};
    if (places[ROLE_NAME] != NO_COLUMN)
        item.name = l->words[places[ROLE_NAME]];
    slice count = l->words[item.counted ? places[ROLE_COUNT] : 0];
    return (in->valueless || number(l, places[ROLE_VALUE], "value", &item.value)) &&
           number(l, places[ROLE_WEIGHT], "weight", &item.weight) &&
           (!item.counted ||
            numeral_read_count(count.at, count.length, l->settings->decimal_mark, &item.count) ||
            fail_at(l->error, line(l), "the count '%.*s' is not a whole number or 'unlimited'",
                    EXCERPT(count.at, count.length))) &&
           instance_add(in, &item, l->error);
}

/* Reads n items from the current line on, and stops at the line after the last. */
static bool items(listing *l, size_t n, instance *in) {
    if (l->order.count >= KEPT_WORDS)
        return fail(l->error, "a listing may have at most %d columns", KEPT_WORDS - 1);
    for (size_t i = 0; i < n; i++, advance(l)) {
        if (!has_shape(l, l->order.count, l->shape)) {
            g_prefix_error(l->error, "item %zu of %zu: ", i + 1, n);
            if (i == 0 && l->count > 0)
                add_advice(l->error,
                           "give each item a line, and state what is on it with --columns");
            return false;
        }
        if (!read_item(l, in))
            return false;
    }
    return true;
}

static bool could_be_an_item(const listing *l) {
    pannier_decimal weight;
    size_t value = l->order.places[ROLE_VALUE];
    return l->count == l->order.count && l->count < KEPT_WORDS &&
           (value == NO_COLUMN || parse(l, l->words[value], &weight)) &&
           parse(l, l->words[l->order.places[ROLE_WEIGHT]], &weight);
}

static bool too_long(listing *l, unsigned at, size_t n) {
    return fail_at(l->error, at, "the header promises %zu items, but more lines follow them", n);
}

/* Reads the solution that may follow the items: the optimum, a 0 or 1 for each item, or both,
 * perhaps with a few words of label. */
static bool read_answer(listing *l, instance *in) {
    enum { MOST_LABELS = 8 };
    size_t n = instance_size(in);
    unsigned first_line = line(l);
    g_autoptr(GByteArray) bits = g_byte_array_new();
    size_t labels = 0;
    size_t others = 0;
    size_t place = 0;
    for (; l->count > 0; advance(l)) {
        if (could_be_an_item(l))
            return too_long(l, first_line, n);
        words own = {.gaps = l->settings->decimal_mark ? "[]():=" : "[]():=,;",
                     .rest = l->text.line};
        for (slice word; (word = words_next(&own)).length > 0;) {
            pannier_decimal read;
            if (strspn(word.at, "01") >= word.length &&
                (word.length == 1 || (word.length == n && (n > 4 || *word.at == '0')))) {
                g_byte_array_append(bits, (const guint8 *)word.at, (unsigned)word.length);
            } else if (parse(l, word, &read)) {
                in->answer = numeral_to_long_double(read);
                place = bits->len;
                others++;
            } else {
                labels += g_ascii_isalpha(*word.at) ? 1 : MOST_LABELS + 1;
            }
            if (labels > MOST_LABELS || others > 1 || bits->len > n + 1)
                return too_long(l, first_line, n);
        }
    }
    size_t rest = bits->len >= n ? bits->len - n : bits->len;
    if (rest + others > 1 || (place != 0 && place != n) || (labels > 0 && bits->len + others == 0))
        return too_long(l, first_line, n);
    for (size_t i = 0; i < n && bits->len == n && others == 0; i++)
        in->answer += bits->data[i] == '1' ? numeral_to_long_double(instance_value(in, i)) : 0;
    in->has_answer = others > 0 || (bits->len == n && n > 1);
    return true;
}

/* After a failure, checks whether the number that was taken for the capacity equals the number of
 * items. If so, the first line is probably the other way round. */
static void consider_swapping(listing *l, const instance *in) {
    long double other = numeral_to_long_double(in->capacity);
    size_t lines = instance_size(in);
    for (; other <= MOST_ITEMS && lines <= other && could_be_an_item(l); advance(l))
        lines++;
    if (lines != other || lines == 0)
        return;
    (*l->error)->code = FAILURE_SWAPPED_FIRST_LINE;
    add_advice(l->error, "the first line fits the other way round, so say --first-line %s",
               l->settings->capacity_first ? "n,capacity" : "capacity,n");
}

/* Reads a plain listing, or a kplib one, in which the size and the capacity have a line each. */
static bool read_plain(listing *l, instance *in) {
    bool swapped = l->settings->capacity_first;
    const char *first = swapped ? "capacity n" : "n capacity";
    bool broken = advance(l) == 1;
    if (!broken && !has_shape(l, 2, first)) {
        add_advice(l->error, l->count == 3 ? "for OR-Library's 'n m optimum' say --format orlib, "
                                             "and for items alone --columns and --capacity"
                                           : "for items alone, say --columns and --capacity");
        return false;
    }
    pannier_decimal size = {0};
    unsigned size_line = 0;
    for (size_t i = 0; i < 2; i++) {
        if (broken && i == 1 && !expect(l, 1, swapped ? "n" : "capacity"))
            return false;
        size_line = i == swapped ? line(l) : size_line;
        if (!(i == swapped ? number(l, broken ? 0 : i, "number of items", &size)
                           : capacity(l, broken ? 0 : i, in)))
            return false;
    }
    g_autofree char *format =
        g_strdup_printf("a %s listing that starts with '%s'", broken ? "kplib" : "plain", first);
    set_order(l, 0, 0, in, format);
    size_t n = 0;
    advance(l);
    if (as_size(l, size, size_line, &n) && items(l, n, in) && read_answer(l, in))
        return true;
    if (!is_whole(size) || !is_whole(in->capacity) || size.digits != in->capacity.digits)
        consider_swapping(l, in);
    return false;
}

static bool read_jooken(listing *l, instance *in) {
    size_t n = 0;
    if (!expect(l, 1, "n") || !item_count(l, 0, &n))
        return false;
    set_order(l, advance(l) != 2, 0, in, "a jooken listing that ends with the capacity");
    if (!items(l, n, in) || !has_shape(l, 1, "capacity") || !capacity(l, 0, in)) {
        if (instance_size(in) == 1)
            add_advice(l->error, "for OR-Library's files, say --format orlib");
        return false;
    }
    advance(l);
    return read_answer(l, in);
}

static bool keyed(listing *l, const char *key, const char *shape) {
    return expect(l, 2, shape) &&
           (starts(l, key) || fail_at(l->error, line(l), "expected '%s'", shape));
}

/* Reads one instance, from the line with its name up to that of the next. */
static bool read_pisinger(listing *l, instance *in) {
    size_t n = 0;
    in->name =
        g_strstrip(g_strdelimit(g_strndup(l->text.line.at, l->text.line.length), CSV_GAPS, ' '));
    set_order(l, 1, 1, in, "a pisinger listing");
    if (!keyed(l, "n", "n ITEMS") || !item_count(l, 1, &n) || !keyed(l, "c", "c CAPACITY") ||
        !capacity(l, 1, in) || !keyed(l, "z", "z OPTIMUM") || !keyed(l, "time", "time SECONDS"))
        return false;
    advance(l);
    if (!items(l, n, in))
        return false;
    if (l->count != 1 || l->words[0].at[0] != '-')
        return read_answer(l, in);
    advance(l);
    return true;
}

static const char *stated_gaps(const settings *s) {
    return !s->first_line_stated ? NULL : s->decimal_mark == ',' ? ";\"" : CSV_GAPS;
}

static bool read_listing(input *text, layout kind, const settings *s, GPtrArray *found,
                         GError **error) {
    listing l = {.text = {.from = text, .gaps = kind == PISINGER ? CSV_GAPS : stated_gaps(s)},
                 .settings = s,
                 .error = error};
    bool (*read_one)(listing *, instance *) = kind == JOOKEN     ? read_jooken
                                              : kind == PISINGER ? read_pisinger
                                                                 : read_plain;
    bool ok = true;
    if (kind == PISINGER)
        advance(&l);
    do {
        instance *in = instance_new();
        g_ptr_array_add(found, in);
        ok = read_one(&l, in);
    } while (ok && l.count > 0);
    g_free(l.shape);
    return ok;
}

/* Reads a single column as CSV. It looks like a kplib listing, but the user has given a capacity,
 * and a listing would have its own. */
static bool read_amounts(source *from, const settings *s, GPtrArray *found, GError **error) {
    from->format = &csv_reader;
    if (!csv_reader.read(from, s, found, error))
        return false;
    instance *in = found->pdata[0];
    if (instance_size(in) > 2 &&
        numeral_to_long_double(instance_weight(in, 0)) == instance_size(in) - 2)
        instance_note(in, "the first two lines are taken as items; if they are 'n' and 'capacity', "
                          "say --format kplib");
    return true;
}

/* Reads a listing. With --columns and a limit from the command line, the first line may be an item
 * too, so a file that fails as a listing is tried again as CSV. */
static bool read_layout(source *from, layout kind, const settings *s, GPtrArray *found,
                        GError **error) {
    bool stated = !s->format && s->order.count &&
                  (s->capacity || s->rule_arguments[RULE_MIN_WEIGHT]) && !s->first_line_stated;
    bool open = stated && kind == PLAIN;
    if (stated && kind == KPLIB && s->order.count == 1)
        return read_amounts(from, s, found, error);
    if (read_listing(&from->text, kind, s, found, error)) {
        if (open && s->order.count == 2)
            instance_note(
                found->pdata[0],
                "the first line is taken as 'n capacity'; if it is an item, say --format csv");
        return true;
    }
    if (!open || failure_is(*error, FAILURE_SWAPPED_FIRST_LINE) || !input_rewind(&from->text))
        return false;
    g_autoptr(GError) also = NULL;
    g_ptr_array_set_size(found, 0);
    if (!csv_reader.read(from, s, found, &also))
        return false;
    g_clear_error(error);
    from->format = &csv_reader;
    if (s->order.count == 2)
        instance_note(found->pdata[0], "the first line is taken as an item; if it is 'n capacity', "
                                       "say --first-line n,capacity");
    return true;
}

static layout guess_layout(input head, const settings *s) {
    if (s->transpose || (s->order.count && s->order.places[ROLE_WEIGHT] == NO_COLUMN))
        return NO_LISTING;
    input again = head;
    listing l = {.text = {.from = &again, .gaps = CSV_GAPS}};
    if (advance(&l) && advance(&l) && starts(&l, "n") && advance(&l) && starts(&l, "c"))
        return PISINGER;
    if (s->first_line_stated)
        return PLAIN;
    l = (listing){.text = {.from = &head}};
    size_t first = advance(&l);
    if (first == 0 ||
        !slice_matches(l.words[0], "\\A[-+]?(\\d++\\.?\\d*+|\\.\\d++)(e[-+]?\\d++)?\\z"))
        return NO_LISTING;
    /* A spreadsheet's title may be "2026" or "2026 budget", but then words follow it. */
    bool digits = !g_ascii_isalpha(l.words[MIN(first, 4) - 1].at[0]);
    size_t second = advance(&l);
    bool named = s->order.count && second == s->order.count;
    bool titles = second > 0 && !named && !strchr("0123456789+-.", l.words[0].at[0]);
    if (titles && (first == 1 || !digits))
        return NO_LISTING;
    return first > 1 ? PLAIN : second > 1 ? JOOKEN : KPLIB;
}

/* The four layouts differ only in these arguments. */
#define LISTING_READER(word, kind, more_traits)                                                    \
    static bool is_##word(input head, const settings *s) {                                         \
        return guess_layout(head, s) == (kind);                                                    \
    }                                                                                              \
    static bool read_as_##word(source *from, const settings *s, GPtrArray *found,                  \
                               GError **error) {                                                   \
        return read_layout(from, kind, s, found, error);                                           \
    }                                                                                              \
    const reader word##_reader = {.name = #word,                                                   \
                                  .traits = IS_LISTING | TAKES_COLUMN_ORDER | (more_traits),       \
                                  .has_shape = is_##word,                                          \
                                  .read = read_as_##word}

LISTING_READER(plain, PLAIN, TAKES_FIRST_LINE);
LISTING_READER(kplib, KPLIB, TAKES_FIRST_LINE);
LISTING_READER(jooken, JOOKEN, 0);
LISTING_READER(pisinger, PISINGER, 0);
