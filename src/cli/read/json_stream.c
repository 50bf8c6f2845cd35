/* Feeds the YAJL parser, and keeps count of the lines. */
#include "cli/read/json_stream.h"

#include "cli/text/failure.h"

#include <yajl/yajl_parse.h>

enum { MOST_DEPTH = 1000 };

struct json_stream {
    yajl_handle parser;
    slice text;     /* the chunk that is being parsed */
    size_t counted; /* the bytes of it that `line` accounts for */
    unsigned line;
    size_t depth;
    bool heard;   /* The parser has reported an event in that chunk. */
    bool closing; /* The file has ended. */
    bool stopped; /* The listener has asked to stop. */
    json_listener *listen;
    void *context;
    GError **error;
};

static unsigned line_at(json_stream *s, size_t end) {
    for (const char *at; s->counted < end; s->counted = at ? (size_t)(at + 1 - s->text.at) : end)
        s->line += (at = memchr(s->text.at + s->counted, '\n', end - s->counted)) != NULL;
    return s->line;
}

unsigned json_line(json_stream *s) {
    return line_at(s, MIN(yajl_get_bytes_consumed(s->parser), s->text.length));
}

static int tell(json_stream *s, json_event event, const void *text, size_t length) {
    s->heard = true;
    s->depth += (event == JSON_OBJECT || event == JSON_ARRAY) - (event == JSON_END);
    if (s->depth > MOST_DEPTH)
        return fail_at(s->error, json_line(s), "the nesting is deeper than the limit of %d",
                       MOST_DEPTH);
    if (!(s->closing && event == JSON_NULL))
        s->stopped = !s->listen(s->context, s, event, (slice){.at = text, .length = length});
    return !s->stopped;
}

/* The input is valid UTF-8, but an escape may stand for half of a surrogate pair, or for NUL. The
 * parser hands out a string with no escapes as a part of the chunk. */
static int tell_text(json_stream *s, json_event event, const unsigned char *bytes, size_t length) {
    const char *text = (const char *)bytes;
    bool in_chunk = (uintptr_t)text - (uintptr_t)s->text.at < s->text.length;
    if (in_chunk || g_utf8_validate_len(text, length, NULL))
        return tell(s, event, text, length);
    g_autofree char *mended = g_utf8_make_valid(text, (gssize)length);
    return tell(s, event, mended, strlen(mended));
}

static int on_null(void *s) { return tell(s, JSON_NULL, "", 0); }
static int on_boolean(void *s, int truth) {
    return truth ? tell(s, JSON_TRUE, "true", 4) : tell(s, JSON_FALSE, "false", 5);
}
static int on_number(void *s, const char *text, size_t length) {
    return tell(s, JSON_NUMBER, text, length);
}
static int on_string(void *s, const unsigned char *text, size_t length) {
    return tell_text(s, JSON_STRING, text, length);
}
static int on_key(void *s, const unsigned char *text, size_t length) {
    return tell_text(s, JSON_KEY, text, length);
}
static int on_object(void *s) { return tell(s, JSON_OBJECT, "", 0); }
static int on_array(void *s) { return tell(s, JSON_ARRAY, "", 0); }
static int on_end(void *s) { return tell(s, JSON_END, "", 0); }

static bool parse(json_stream *s, slice text) {
    s->text = text;
    s->counted = 0;
    s->heard = false;
    if (yajl_parse(s->parser, (const unsigned char *)text.at, text.length) == yajl_status_ok) {
        line_at(s, text.length);
        return true;
    }
    unsigned char *cause = yajl_get_error(s->parser, 0, NULL, 0);
    if (!s->stopped)
        set_failure(s->error, json_line(s), "JSON %s", g_strstrip((char *)cause));
    yajl_free_error(s->parser, cause);
    return false;
}

/* Feeds the whole text to the parser. It scans an unfinished token anew with each chunk, so chunks
 * double in size while no token ends, which keeps the time linear. It would also take the end of
 * the file for the end of a comment or a string, so a null is appended as a sentinel. If the parser
 * does not report that null, something was left open. */
static void parse_all(json_stream *s, input *text) {
    size_t unheard = 0;
    for (slice chunk; input_next_chunk(text, unheard, &chunk);) {
        if (!parse(s, chunk))
            return;
        unheard = s->heard ? 0 : unheard + chunk.length;
        if (unheard > (size_t)LONGEST_LINE_MIB << 20) {
            set_failure(s->error, 0,
                        "a string, a comment or a gap is longer than the limit of %d MiB",
                        LONGEST_LINE_MIB);
            return;
        }
    }
    unsigned last_line = s->line;
    s->closing = s->depth == 0;
    if (s->closing && parse(s, slice_of("\nnull ")) && s->heard)
        return;
    g_clear_error(s->error);
    set_failure(s->error, last_line,
                "JSON parse error: %s is never closed, or the file is cut short",
                s->closing ? "a comment or a string" : "a bracket, a comment or a string");
}

bool json_listen(input *text, json_listener *listen, void *context, GError **error) {
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_end};
    json_stream s = {.line = 1, .listen = listen, .context = context, .error = error};
    s.parser = yajl_alloc(&callbacks, NULL, &s);
    yajl_config(s.parser, yajl_allow_comments, 1);
    yajl_config(s.parser, yajl_allow_multiple_values, 1);
    yajl_config(s.parser, yajl_dont_validate_strings, 1);
    parse_all(&s, text);
    yajl_free(s.parser);
    return !*error;
}

bool json_extend_list(GString *list, json_event event, slice text) {
    if (text.length > 0)
        g_string_append_len(g_string_append(list, list->len > 0 ? "; " : ""), text.at,
                            (gssize)text.length);
    return event != JSON_OBJECT && event != JSON_ARRAY;
}
