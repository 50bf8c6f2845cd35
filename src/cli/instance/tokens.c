/* Knows the spellings of signs and quotes, including those that a word processor puts in. */
#include "cli/instance/tokens.h"

#include "cli/text/slice.h"

#include <assert.h>

/* A sign comes before any that it starts with. */
static const struct {
    const char *text;
    token_kind kind;
} SIGNS[] = {{"<=", TOKEN_AT_MOST},  {"=<", TOKEN_AT_MOST},  {"< =", TOKEN_AT_MOST},
             {"≤", TOKEN_AT_MOST},   {"≦", TOKEN_AT_MOST},   {"⩽", TOKEN_AT_MOST},
             {">=", TOKEN_AT_LEAST}, {"=>", TOKEN_AT_LEAST}, {"> =", TOKEN_AT_LEAST},
             {"≥", TOKEN_AT_LEAST},  {"≧", TOKEN_AT_LEAST},  {"⩾", TOKEN_AT_LEAST},
             {"==", TOKEN_EQUAL},    {"=", TOKEN_EQUAL},     {"!=", TOKEN_UNEQUAL},
             {"<>", TOKEN_UNEQUAL},  {"≠", TOKEN_UNEQUAL},   {"<", TOKEN_LESS},
             {">", TOKEN_GREATER},   {",", TOKEN_COMMA},     {";", TOKEN_COMMA}};

static const char DOUBLE_QUOTES[] = "\"“”„«»";
static const char SINGLE_QUOTES[] = "'‘’‚";

static bool is_one_of(const char *at, const char *characters) {
    return *at && g_utf8_strchr(characters, -1, g_utf8_get_char(at));
}

static bool is_space(const char *at) { return g_unichar_isspace(g_utf8_get_char(at)); }

/* Returns a token of the kind TOKEN_WORD if no sign or comma starts here. */
static token sign_at(const char *at) {
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS) && !g_ascii_isalnum(*at); i++)
        if (strncmp(at, SIGNS[i].text, strlen(SIGNS[i].text)) == 0)
            return (token){.kind = SIGNS[i].kind, .start = at, .end = at + strlen(SIGNS[i].text)};
    return (token){.kind = TOKEN_WORD, .start = at, .end = at};
}

static bool ends_word(const char *at) {
    return !*at || is_space(at) || sign_at(at).kind != TOKEN_WORD;
}

/* Returns the end of the closing quote, or NULL. A quote within a word, as in O'Neil, is text. */
static const char *find_closing(const char *opening, const char *quotes) {
    for (const char *at = g_utf8_next_char(opening); *at; at = g_utf8_next_char(at)) {
        if (at[0] == '"' && at[1] == '"')
            at++;
        else if (is_one_of(at, quotes) && ends_word(g_utf8_next_char(at)))
            return g_utf8_next_char(at);
    }
    return NULL;
}

token token_at(const char *text) {
    while (is_space(text))
        text = g_utf8_next_char(text);
    token t = sign_at(text);
    if (!*text)
        t.kind = TOKEN_END;
    if (t.kind != TOKEN_WORD)
        return t;
    bool is_double = is_one_of(text, DOUBLE_QUOTES);
    /* Within straight quotes a curly one is text, as in "5” pipe", unless nothing else closes. */
    const char *closed = *text == '"' ? find_closing(text, "\"") : NULL;
    if (!closed && (is_double || is_one_of(text, SINGLE_QUOTES)))
        closed = find_closing(text, is_double ? DOUBLE_QUOTES : SINGLE_QUOTES);
    if (closed || is_double)
        return (token){.kind = closed ? TOKEN_QUOTED : TOKEN_UNCLOSED,
                       .start = text,
                       .end = closed ? closed : text + strlen(text)};
    while (!ends_word(t.end))
        t.end = g_utf8_next_char(t.end);
    return t;
}

bool token_is(token t, const char *word) {
    return t.kind == TOKEN_WORD &&
           slice_is((slice){.at = t.start, .length = (size_t)(t.end - t.start)}, word);
}

char *token_unquote(token t) {
    assert(t.kind == TOKEN_QUOTED);
    GString *name = g_string_new(NULL);
    const char *closing = g_utf8_prev_char(t.end);
    for (const char *at = g_utf8_next_char(t.start); at < closing; at++) {
        g_string_append_c(name, *at);
        at += at[0] == '"' && at[1] == '"';
    }
    return g_string_free(name, false);
}
