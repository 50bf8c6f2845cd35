/* Decodes the file as a sheet is decoded, and skips blank lines and # comments. */
#include "cli/command/rule_file.h"

#include "cli/instance/tokens.h"
#include "cli/read/foreign.h"
#include "cli/read/input.h"
#include "cli/text/failure.h"
#include "cli/text/labels.h"

enum { BYTES_BESIDE_A_TEXT = 400 /* the approximate size of a statement */ };

/* Returns a line's rule. A spreadsheet program puts quotes round one with a comma or a quote. */
static char *rule_in(slice line) {
    g_autofree char *text = label_trim(line);
    token first = token_at(text);
    bool wrapped = first.kind == TOKEN_QUOTED && !first.end[strspn(first.end, ",;")];
    return wrapped ? g_strstrip(token_unquote(first)) : g_steal_pointer(&text);
}

static void read_lines(input *text, const char *path, GPtrArray *statements) {
    for (slice line; input_next_line(text, &line);) {
        g_autofree char *rule = rule_in(line);
        if (!rule[strspn(rule, ",;\x1a")] || *rule == '#')
            continue;
        statement *s = statement_parse(rule, path, text->line);
        g_ptr_array_add(statements, s);
        text->limits->held += 2 * line.length + BYTES_BESIDE_A_TEXT;
        if (s->mistake)
            return;
        if (statements->len > PANNIER_MOST_CONSTRAINTS) {
            set_failure(&text->error, text->line, "there are more rules than the limit of %d",
                        PANNIER_MOST_CONSTRAINTS);
            return;
        }
    }
}

/* --encoding is meant for the sheet, so it applies here only to a file that is not UTF-8. */
static bool start_text(input *text, const settings *s) {
    slice bytes = {.at = text->raw->str, .length = text->raw->len};
    if (foreign_bytes(bytes) || g_str_has_prefix(bytes.at, "PK\3\4") ||
        g_str_has_prefix(bytes.at, "{\\rtf"))
        return fail(&text->error,
                    "this is not plain text; save it as such, with a rule on each line");
    return input_decode(text,
                        g_utf8_validate_len(bytes.at, bytes.length, NULL) ? NULL : s->encoding);
}

bool rule_file_read(const char *path, const settings *s, GPtrArray *statements, GError **error) {
    g_autoptr(GPtrArray) no_instances = g_ptr_array_new();
    read_limits limits = read_limits_of(s, no_instances);
    unsigned before = statements->len;
    input text;
    if (input_open(&text, path, false, &limits) && start_text(&text, s))
        read_lines(&text, path, statements);
    if (text.error)
        g_propagate_error(error, g_steal_pointer(&text.error));
    else if (statements->len == before)
        complain("%s: note: it has no rules", path);
    input_close(&text);
    return !*error;
}
