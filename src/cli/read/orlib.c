/* OR-Library's multidimensional files, in which lines may break anywhere. There are two layouts:
 *     mknap1:  the number of instances, and for each: n m optimum, values, weights, capacities
 *     mknap2:  m n, values, capacities, weights, optimum */
#include "cli/read/reader.h"
#include "cli/read/words.h"
#include "cli/text/failure.h"
#include "cli/text/numeral.h"

typedef struct stream {
    words text;
    GError **error;
} stream;

static unsigned line(const stream *s) { return s->text.from->line; }

/* Returns an empty word at the end of the file. */
static slice next_word(stream *s) {
    slice word = words_next(&s->text);
    while (word.length == 0 && words_next_line(&s->text))
        word = words_next(&s->text);
    return word;
}

static bool number(stream *s, const char *what, pannier_decimal *read) {
    slice word = next_word(s);
    if (word.length == 0)
        return fail_at(s->error, line(s), "the file ends where %s should follow", what);
    return pannier_decimal_parse(word.at, word.length, read) == PANNIER_OK ||
           fail_at(s->error, line(s), "expected %s, but '%.*s' %s", what,
                   EXCERPT(word.at, word.length), numeral_fault(word));
}

static bool count(stream *s, const char *what, int least, int most, size_t *read) {
    pannier_decimal n;
    if (!number(s, what, &n))
        return false;
    if (n.exponent < 0 || numeral_to_long_double(n) < least || numeral_to_long_double(n) > most)
        return fail_at(s->error, line(s), "%s must be whole, and from %d to the limit of %d", what,
                       least, most);
    *read = (size_t)numeral_to_long_double(n);
    return true;
}

static bool read_values(stream *s, size_t n, size_t m, instance *in) {
    pannier_decimal read;
    for (size_t i = 0; i < n; i++)
        if (!number(s, "a value", &read) ||
            !instance_add(in, &(instance_item){.value = read, .line = line(s)}, s->error))
            return false;
    column_clear(&in->weights); /* The weights follow all the values. */
    while (in->more_count + 1 < m)
        instance_add_capacity(in, NULL);
    return true;
}

static bool read_weights(stream *s, instance *in) {
    pannier_decimal read;
    for (size_t r = 0; r <= in->more_count; r++) {
        for (size_t i = 0; i < instance_size(in); i++) {
            if (!number(s, "a weight", &read))
                return false;
            column_add(r > 0 ? &in->more[r - 1].weights : &in->weights, read);
        }
    }
    return true;
}

static bool read_capacities(stream *s, instance *in) {
    for (size_t r = 0; r <= in->more_count; r++)
        if (!number(s, "a capacity", r > 0 ? &in->more[r - 1].capacity : &in->capacity))
            return false;
    in->has_capacity = true;
    in->capacity_line = line(s);
    return true;
}

static bool read_mknap1(stream *s, instance *in) {
    size_t n = 0;
    size_t m = 0;
    pannier_decimal optimum;
    in->reading = g_strdup("OR-Library's format: values, rows of weights, capacities");
    return count(s, "the number of items", 0, MOST_ITEMS, &n) &&
           count(s, "the number of capacities", 1, PANNIER_MOST_CAPACITIES, &m) &&
           number(s, "the optimum", &optimum) && read_values(s, n, m, in) && read_weights(s, in) &&
           read_capacities(s, in);
}

static bool read_mknap2(stream *s, instance *in) {
    size_t n = 0;
    size_t m = 0;
    in->reading = g_strdup("OR-Library's mknap2 layout: values, capacities, rows of weights");
    if (!count(s, "the number of capacities", 1, PANNIER_MOST_CAPACITIES, &m) ||
        !count(s, "the number of items", 0, MOST_ITEMS, &n) || !read_values(s, n, m, in) ||
        !read_capacities(s, in) || !read_weights(s, in))
        return false;
    next_word(s); /* Skip the optimum, if it is given. */
    return next_word(s).length == 0 ||
           fail_at(s->error, line(s), "more numbers follow the optimum");
}

static size_t words_on_first_line(input head) {
    stream s = {.text = {.from = &head, .rest = slice_of("")}};
    size_t count = next_word(&s).length > 0;
    while (words_next(&s.text).length > 0)
        count++;
    return count;
}

/* Reads the layout of mknap1. Unless the file is `counted`, it has one instance and no number of
 * instances. */
static bool read_instances(stream *s, bool counted, GPtrArray *found) {
    size_t instances = 1;
    if (counted && !count(s, "the number of instances", 1, MOST_ITEMS, &instances))
        return false;
    for (size_t i = 1; i <= instances; i++) {
        instance *in = instance_new();
        g_ptr_array_add(found, in);
        in->name = instances > 1 ? g_strdup_printf("instance %zu", i) : NULL;
        if (!read_mknap1(s, in)) {
            g_prefix_error(s->error, "instance %zu of %zu: ", i, instances);
            return false;
        }
    }
    return next_word(s).length == 0 ||
           fail_at(s->error, line(s), "the file promises %zu instance%s, but more numbers follow",
                   instances, instances == 1 ? "" : "s");
}

static bool read_orlib(source *from, const settings *options, GPtrArray *found, GError **error) {
    (void)options;
    input *text = &from->text;
    size_t first = words_on_first_line(input_head(text));
    stream s = {.text = {.from = text, .rest = slice_of("")}, .error = error};
    if (read_instances(&s, first != 3, found))
        return true;
    if (first != 2 || !input_rewind(text))
        return false;
    g_clear_error(error);
    g_ptr_array_set_size(found, 0);
    g_ptr_array_add(found, instance_new());
    s.text.rest = slice_of("");
    if (read_mknap2(&s, found->pdata[0]))
        return true;
    g_prefix_error(error, "in the layout of mknap2, which starts with 'm n': ");
    return false;
}

const reader orlib_reader = {.name = "orlib", .read = read_orlib};
