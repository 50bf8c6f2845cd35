/* OR-Library's multidimensional files, in which lines may break anywhere. */
#include "cli/read.h"

#include "cli/failure.h"
#include "cli/numeral.h"

typedef struct stream {
    slice rest, line_rest;
    unsigned line;
    GError **error;
} stream;

/* Empty at the end of the line. */
static slice next_in_line(slice *rest) {
    size_t start = 0;
    while (start < rest->length && (g_ascii_isspace(rest->at[start]) || rest->at[start] == '\x1a'))
        start++;
    size_t end = start;
    while (end < rest->length && !g_ascii_isspace(rest->at[end]))
        end++;
    slice word = {rest->at + start, end - start};
    bool comment = word.length > 0 && *word.at == '#';
    *rest = (slice){rest->at + end, comment ? 0 : rest->length - end};
    return (slice){word.at, comment ? 0 : word.length};
}

/* Empty at the end of the file. */
static slice next_word(stream *s) {
    slice word = next_in_line(&s->line_rest);
    for (; word.length == 0 && text_next_line(&s->rest, &s->line_rest); s->line++)
        word = next_in_line(&s->line_rest);
    return word;
}

static bool number(stream *s, const char *what, pannier_decimal *read) {
    slice word = next_word(s);
    if (word.length == 0)
        return fail_at(s->error, s->line, "the file ends where %s should follow", what);
    return pannier_decimal_parse(word.at, word.length, read) == PANNIER_OK ||
           fail_at(s->error, s->line, "expected %s, not '%.*s'", what,
                   EXCERPT(word.at, word.length));
}

static bool count(stream *s, const char *what, int least, int most, size_t *read) {
    pannier_decimal n;
    if (!number(s, what, &n))
        return false;
    if (n.exponent < 0 || numeral_size(n) < least || numeral_size(n) > most)
        return fail_at(s->error, s->line, "%s must be whole, and from %d to the limit of %d", what,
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
            !instance_add(in, &(instance_item){read, .line = s->line}, s->error))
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
    in->capacity_line = s->line;
    return true;
}

/* A file of one instance often starts with its `n m optimum`. */
static bool starts_with_an_instance(stream s) {
    size_t words = next_word(&s).length > 0;
    while (next_in_line(&s.line_rest).length > 0)
        words++;
    return words == 3;
}

bool read_orlib(slice text, GPtrArray *found, GError **error) {
    stream s = {text, {text.at, 0}, 0, error};
    size_t instances = 1;
    if (!starts_with_an_instance(s) &&
        !count(&s, "the number of instances", 1, MOST_ITEMS, &instances))
        return false;
    for (size_t i = 1; i <= instances; i++) {
        instance *in = instance_new();
        g_ptr_array_add(found, in);
        in->name = instances > 1 ? g_strdup_printf("instance %zu", i) : NULL;
        if (!read_one(&s, in)) {
            g_prefix_error(error, "instance %zu of %zu: ", i, instances);
            return false;
        }
    }
    return next_word(&s).length == 0 ||
           fail_at(error, s.line, "the file promises %zu instance%s, but more numbers follow",
                   instances, instances == 1 ? "" : "s");
}
