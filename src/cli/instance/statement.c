/* Parses a rule from left to right. After its first word, the clauses and the limit may come in any
 * order. A name may have several words even without quotes, since it runs up to the next keyword.
 * Parsing goes on after a mistake where it can, so that the error can show the rule put right. */
#include "cli/instance/statement.h"

#include "cli/instance/tokens.h"
#include "cli/text/spelling.h"

#include <string.h>

const char *const MEASURE_WORDS[MEASURES] = {"count", "sum", "average"};

#define LIMITS "<= N, >= N, = N or between N and N"

typedef struct parser {
    statement *s;
    token next;
    const char *taken; /* the end of the last token that was taken */
    bool in_limit;     /* the latest clause is the limit */
} parser;

/* In the limit, a word that starts with # starts a comment. Elsewhere it is part of a name. */
static void advance(parser *p) {
    p->taken = p->next.end;
    p->next = token_at(p->taken);
    if (p->in_limit && *p->next.start == '#')
        p->next = (token){.kind = TOKEN_END, .start = p->taken, .end = p->taken};
}

static span span_of(const parser *p, const char *start, const char *end) {
    return (span){.start = (size_t)(start - p->s->text), .end = (size_t)(end - p->s->text)};
}

/* Records a mistake at the next token, unless there has been one. */
static void blame(parser *p, const char *mistake) {
    if (p->s->mistake)
        return;
    p->s->mistake =
        g_strdup(p->next.kind == TOKEN_UNCLOSED ? "this quote is never closed" : mistake);
    p->s->mistake_place = span_of(p, p->next.start, p->next.end);
}

/* Returns the sign that "at most" or "at least" stands for, or else the token's own kind. */
static token_kind sign_of(token t) {
    if (!token_is(t, "at"))
        return t.kind;
    token second = token_at(t.end);
    return token_is(second, "most")    ? TOKEN_AT_MOST
           : token_is(second, "least") ? TOKEN_AT_LEAST
                                       : t.kind;
}

static bool starts_limit(token t) { return sign_of(t) >= TOKEN_AT_MOST || token_is(t, "between"); }

static bool starts_clause(token t) {
    return token_is(t, "where") || token_is(t, "per") || starts_limit(t);
}

static phrase phrase_from(const parser *p, const char *start) {
    return (phrase){.text = g_strndup(start, (size_t)(p->taken - start)),
                    .place = span_of(p, start, p->taken)};
}

/* Takes a quoted name, or the words up to a clause or to the word `until`, which may be NULL. */
static phrase take_name(parser *p, const char *until, const char *mistake) {
    token first = p->next;
    if (first.kind == TOKEN_QUOTED) {
        advance(p);
        return (phrase){.text = token_unquote(first), .place = span_of(p, first.start, first.end)};
    }
    if (first.kind != TOKEN_WORD || starts_clause(first)) {
        blame(p, mistake);
        return (phrase){.text = g_strdup("")};
    }
    do
        advance(p);
    while (p->next.kind == TOKEN_WORD && !starts_clause(p->next) &&
           !(until && token_is(p->next, until)));
    return phrase_from(p, first.start);
}

static void take_measure(parser *p) {
    g_autofree char *word = g_strndup(p->next.start, (size_t)(p->next.end - p->next.start));
    statement *s = p->s;
    for (measure_kind m = 0; m < MEASURES; m++)
        if (spelling_distance(word, MEASURE_WORDS[m]) <
            spelling_distance(word, MEASURE_WORDS[s->measure]))
            s->measure = m;
    if (token_is(p->next, "total"))
        s->measure = MEASURE_SUM;
    else if (token_is(p->next, "avg") || token_is(p->next, "mean"))
        s->measure = MEASURE_AVERAGE;
    else if (spelling_distance(word, MEASURE_WORDS[s->measure]) > 2)
        s->measure = MEASURE_COUNT;
    if (!token_is(p->next, MEASURE_WORDS[s->measure]))
        blame(p, "a rule starts with count, sum or average");
    if (!starts_clause(p->next))
        advance(p);
    if (s->measure != MEASURE_COUNT)
        s->summed = take_name(p, NULL, "a column must come here, to be added up");
}

/* Whether it is an "or" with a value after it. Otherwise it is a value, such as Oregon's OR. */
static bool joins_values(token t) {
    token after = token_at(t.end);
    return token_is(t, "or") && !token_is(after, "or") &&
           (after.kind == TOKEN_QUOTED || (after.kind == TOKEN_WORD && !starts_clause(after)));
}

static void take_where(parser *p) {
    advance(p);
    p->s->where = take_name(p, "is", "a column must follow 'where'");
    if (!token_is(p->next, "is")) {
        blame(p, "'is' must come between the column and its value");
        if (p->next.kind != TOKEN_EQUAL)
            return;
    }
    do {
        advance(p);
        if (p->s->values->len > 0 && joins_values(p->next)) /* as in A, B, or C */
            advance(p);
        phrase value = take_name(p, "or", "a value must come here");
        g_array_append_val(p->s->values, value);
    } while (p->next.kind == TOKEN_COMMA || token_is(p->next, "or"));
}

static void take_per(parser *p) {
    advance(p);
    p->s->per = take_name(p, NULL, "a column must follow 'per'");
    if (p->next.kind == TOKEN_COMMA && token_at(p->next.end).kind == TOKEN_WORD &&
        !starts_clause(token_at(p->next.end)))
        blame(p, "'per' takes one column; write a rule for each");
}

/* A comma belongs to a number only if a digit follows at once. */
static bool continues_number(token t) {
    return t.kind == TOKEN_COMMA ? *t.start == ',' && g_ascii_isdigit(*t.end)
                                 : t.kind == TOKEN_WORD && !starts_clause(t) && !token_is(t, "and");
}

/* Takes the text of a number, which may have spaces and commas, as 1 234,50 € does. */
static phrase take_number(parser *p) {
    const char *start = p->next.start;
    if (p->next.kind == TOKEN_QUOTED || !continues_number(p->next))
        return take_name(p, NULL, "a number must come here");
    while (continues_number(p->next))
        advance(p);
    return phrase_from(p, start);
}

static void take_between(parser *p) {
    statement *s = p->s;
    s->flags = PANNIER_MIN | PANNIER_MAX;
    advance(p);
    s->min = take_number(p);
    if (token_is(p->next, "and"))
        advance(p);
    else
        blame(p, "'between' takes two numbers, with 'and' before the second");
    s->max = take_number(p);
}

/* Turns the limit of count < 3 into 2, or that of count > 3 into 4, for the rule that is shown. */
static void move_whole_limit(phrase *limit, int step) {
    gint64 whole = 0;
    if (!g_ascii_string_to_signed(limit->text, 10, 0, G_MAXINT, &whole, NULL))
        return;
    g_free(limit->text);
    limit->text = g_strdup_printf("%" G_GINT64_FORMAT, whole + step);
}

static void take_sign(parser *p) {
    statement *s = p->s;
    token_kind sign = sign_of(p->next);
    if (sign == TOKEN_LESS)
        blame(p, "a rule has no <; write <= and the most that is allowed");
    else if (sign == TOKEN_GREATER)
        blame(p, "a rule has no >; write >= and the least that is allowed");
    else if (sign == TOKEN_UNEQUAL)
        blame(p, "a rule cannot forbid one number; its limit is " LIMITS);
    s->flags = sign == TOKEN_EQUAL                               ? PANNIER_MIN | PANNIER_MAX
               : sign == TOKEN_AT_LEAST || sign == TOKEN_GREATER ? PANNIER_MIN
                                                                 : PANNIER_MAX;
    if (p->next.kind == TOKEN_WORD)
        advance(p);
    advance(p);
    phrase *limit = s->flags & PANNIER_MIN ? &s->min : &s->max;
    *limit = take_number(p);
    if (sign == TOKEN_EQUAL)
        s->max = (phrase){.text = g_strdup(limit->text), .place = limit->place};
    if (s->measure == MEASURE_COUNT && (sign == TOKEN_LESS || sign == TOKEN_GREATER))
        move_whole_limit(limit, sign == TOKEN_LESS ? -1 : 1);
}

/* Says why the next token cannot follow what has been taken. */
static const char *why_misplaced(const parser *p) {
    if (starts_limit(p->next) || (p->s->flags && token_is(p->next, "and")))
        return "a rule has one limit; for two, write between N and N";
    if (token_is(p->next, "where") || token_is(p->next, "per"))
        return "a rule has one 'where' and one 'per' at most";
    return p->s->flags ? "the rule should end here; give each rule a line or a --rule of its own"
                       : "'where', 'per' or a limit must come here; a limit is " LIMITS;
}

static void take_clauses(parser *p) {
    statement *s = p->s;
    while (p->next.kind != TOKEN_END) {
        if (starts_clause(p->next))
            p->in_limit = starts_limit(p->next);
        if (token_is(p->next, "where") && !s->where.text) {
            take_where(p);
        } else if (token_is(p->next, "per") && !s->per.text) {
            take_per(p);
        } else if (starts_limit(p->next) && !s->flags) {
            (token_is(p->next, "between") ? take_between : take_sign)(p);
        } else {
            if (p->next.kind != TOKEN_COMMA)
                blame(p, why_misplaced(p));
            advance(p);
        }
    }
    if (!s->flags)
        blame(p, "the limit is missing; it is " LIMITS);
}

static void clear_phrase(gpointer cleared) { g_free(((phrase *)cleared)->text); }

statement *statement_parse(const char *text, const char *file, unsigned line) {
    statement *s = g_new(statement, 1);
    *s = (statement){.text = g_strstrip(g_utf8_make_valid(text, -1)),
                     .file = file,
                     .line = line,
                     .values = g_array_new(false, false, sizeof(phrase))};
    g_array_set_clear_func(s->values, clear_phrase);
    parser p = {.s = s, .next = token_at(s->text), .taken = s->text};
    take_measure(&p);
    take_clauses(&p);
    if (!s->mistake)
        s->text[p.taken - s->text] = '\0';
    return s;
}

void statement_free(gpointer freed) {
    statement *s = freed;
    phrase *phrases[] = {&s->summed, &s->where, &s->per, &s->min, &s->max};
    for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++)
        clear_phrase(phrases[i]);
    g_array_unref(s->values);
    g_free(s->text);
    g_free(s->mistake);
    g_free(s);
}

void statement_append_name(GString *text, const char *name) {
    token t = token_at(name);
    bool plain = t.kind == TOKEN_WORD && t.start == name && !*t.end && !starts_clause(t) &&
                 !token_is(t, "at") && g_unichar_isalnum(g_utf8_get_char(name));
    g_string_append(text, plain ? " " : " \"");
    for (const char *at = name; *at; at++) {
        if (*at == '"' && !plain)
            g_string_append_c(text, '"');
        g_string_append_c(text, *at);
    }
    g_string_append(text, plain ? "" : "\"");
}

char *statement_subject(const statement *s) {
    GString *text = g_string_new(MEASURE_WORDS[s->measure]);
    if (s->summed.text)
        statement_append_name(text, s->summed.text);
    if (s->where.text)
        statement_append_name(g_string_append(text, " where"), s->where.text);
    for (unsigned i = 0; i < s->values->len; i++)
        statement_append_name(g_string_append(text, i > 0 ? "," : " is"),
                              g_array_index(s->values, phrase, i).text);
    if (s->per.text)
        statement_append_name(g_string_append(text, " per"), s->per.text);
    return g_string_free(text, false);
}
