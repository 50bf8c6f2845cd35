/* OR-Library's multidimensional files, in which lines may break anywhere. */
#include "cli/read.h"

#include "cli/failure.h"
#include "cli/numeral.h"
#include "cli/words.h"

typedef struct stream {
    words text;
    GError **error;
} stream;

static unsigned line(const stream *s) { return s->text.from->line; }

/* Empty at the end of the file. */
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
    if (n.exponent < 0 || numeral_size(n) < least || numeral_size(n) > most)
        return fail_at(s->error, line(s), "%s must be whole, and from %d to the limit of %d", what,
                       least, most);
    *read = (size_t)numeral_size(n);
    return true;
}

static bool read_one(stream *s, instance *in) {
    size_t n = 0;
    size_t m = 0;
    pannier_decimal read;
    if (!count(s, "the number of items", 0, MOST_ITEMS, &n) ||
        !count(s, "the number of capacities", 1, PANNIER_MOST_CAPACITIES, &m) ||
        !number(s, "the optimum", &read))
        return false;
    for (size_t i = 0; i < n; i++)
        if (!number(s, "a value", &read) ||
            !instance_add(in, &(instance_item){read, .line = line(s)}, s->error))
            return false;
    in->weights.length = 0;
    for (size_t r = 0; r < m; r++) {
        column *weights = r > 0 ? &instance_add_capacity(in, NULL)->weights : &in->weights;
        for (size_t i = 0; i < n; i++) {
            if (!number(s, "a weight", &read))
                return false;
            column_add(weights, read);
        }
    }
    for (size_t r = 0; r < m; r++)
        if (!number(s, "a capacity", r > 0 ? &in->more[r - 1].capacity : &in->capacity))
            return false;
    in->has_capacity = true;
    in->capacity_line = line(s);
    return true;
}

/* A file of one instance often starts with its `n m optimum`. */
static bool starts_with_an_instance(input head) {
    stream s = {{&head, .rest = slice_of("")}};
    size_t count = next_word(&s).length > 0;
    while (words_next(&s.text).length > 0)
        count++;
    return count == 3;
}

bool read_orlib(input *text, GPtrArray *found, GError **error) {
    stream s = {{text, .rest = slice_of("")}, error};
    size_t instances = 1;
    if (!starts_with_an_instance(input_head(text)) &&
        !count(&s, "the number of instances", 1, MOST_ITEMS, &instances))
        return false;
    for (size_t i = 1; i <= instances; i++) {
        instance *in = instance_new();
        g_ptr_array_add(found, in);
        in->name = instances > 1 ? g_strdup_printf("instance %zu", i) : NULL;
        in->reading = g_strdup("OR-Library's format: values, rows of weights, capacities");
        if (!read_one(&s, in)) {
            g_prefix_error(error, "instance %zu of %zu: ", i, instances);
            return false;
        }
    }
    return next_word(&s).length == 0 ||
           fail_at(error, line(&s), "the file promises %zu instance%s, but more numbers follow",
                   instances, instances == 1 ? "" : "s");
}
