/* Finds the words of a line. Unicode spaces of every kind separate them. */
#include "cli/read/words.h"

bool words_next_line(words *w) {
    bool taken = input_next_line(w->from, &w->line);
    const char *comment = memchr(w->line.at, '#', w->line.length);
    w->line.length = comment ? (size_t)(comment - w->line.at) : w->line.length;
    w->rest = w->line;
    return taken;
}

static inline bool is_gap(const words *w, const char *at) {
    return !g_ascii_isdigit(*at) &&
           (g_ascii_isspace(*at) || *at == '\x1a' || (w->gaps && strchr(w->gaps, *at)) ||
            ((unsigned char)*at >= 0x80 && g_unichar_isspace(g_utf8_get_char(at))));
}

slice words_next(words *w) {
    const char *at = w->rest.at;
    const char *end = at + w->rest.length;
    while (at < end && is_gap(w, at))
        at = g_utf8_next_char(at);
    const char *start = at;
    while (at < end && !is_gap(w, at))
        at = g_ascii_isdigit(*at) ? at + 1 : g_utf8_next_char(at);
    w->rest = (slice){.at = at, .length = (size_t)(end - at)};
    return (slice){.at = start, .length = (size_t)(at - start)};
}
