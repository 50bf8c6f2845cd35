/* Splits the text of a rule into words, quoted names, commas and signs. */
#ifndef CLI_INSTANCE_TOKENS_H
#define CLI_INSTANCE_TOKENS_H

#include <glib.h>
#include <stdbool.h>

typedef enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_QUOTED,
    TOKEN_UNCLOSED, /* a double quote with no partner, and the rest of the text */
    TOKEN_COMMA,    /* or a semicolon */
    TOKEN_AT_MOST,  /* The signs come last. */
    TOKEN_AT_LEAST,
    TOKEN_EQUAL,
    TOKEN_LESS,
    TOKEN_GREATER,
    TOKEN_UNEQUAL
} token_kind;

typedef struct token {
    token_kind kind;
    const char *start, *end;
} token;

/* Returns the first token of a text in valid UTF-8. */
token token_at(const char *text);

static inline bool token_is_sign(token t) { return t.kind >= TOKEN_AT_MOST; }

/* Whether it is this word, in any case and not in quotes. */
bool token_is(token t, const char *word);

/* Returns the name within a quoted token, where "" stands for one quote. */
char *token_unquote(token t);

#endif
