/* Reads and writes numbers, without the locale. */
#include "cli/text/numeral.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 400, MOST_EXPONENT = 4000, MINUS_SIGN = 0x2212, RIGHT_QUOTE = 0x2019 };

/* The signs, parentheses and currency that stand around the digits. */
typedef struct trimmings {
    int signs, opened, closed;
    bool negative;
    size_t currency; /* the bytes of currency so far */
} trimmings;

static bool trim(gunichar c, bool before, trimmings *t, numeral *read) {
    if (c == '-' || c == MINUS_SIGN || c == '+') {
        t->negative = c != '+';
        return ++t->signs == 1;
    }
    if (c == '(' || c == ')')
        return (c == '(') == before && ++*(before ? &t->opened : &t->closed) == 1;
    if (g_unichar_type(c) == G_UNICODE_CURRENCY_SYMBOL || (c >= 'A' && c <= 'Z')) {
        if (t->currency + 6 >= sizeof read->currency)
            return false;
        t->currency += (size_t)g_unichar_to_utf8(c, read->currency + t->currency);
        return true;
    }
    return g_unichar_isspace(c);
}

/* Whether a text is a currency: a sign, perhaps after a country's letters (US$), or a code (EUR),
 * but never a multiplier ($5M). `before` of its bytes stood before the digits. */
static bool is_currency(const char *text, size_t before) {
    size_t letters = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    size_t length = strlen(text);
    if (length == 0 || (before != 0 && before != length))
        return length == 0;
    if (letters == length)
        return letters == 3 && !strstr("MIO MLN MIL BLN MRD", text);
    return *g_utf8_next_char(text + letters) == '\0' && (letters == 0 || (before && letters <= 2));
}

/* Copies the digits and marks, with ' for a space or an apostrophe between digits. */
static const char *copy_body(const char *at, const char *end, char *body) {
    for (char *out = body; at < end; at = g_utf8_next_char(at), *out = '\0') {
        gunichar c = g_utf8_get_char(at);
        const char *next = g_utf8_next_char(at);
        bool digit_next = next < end && g_ascii_isdigit(*next);
        bool sign_next =
            end - next > 1 && (*next == '+' || *next == '-') && g_ascii_isdigit(next[1]);
        if (c < 128 && (g_ascii_isdigit(c) || c == '.' || c == ','))
            *out++ = (char)c;
        else if ((c == 'e' || c == 'E') && (digit_next || sign_next))
            *out++ = 'e';
        else if ((c == '+' || c == '-') && out > body && out[-1] == 'e')
            *out++ = *at;
        else if (digit_next &&
                 (c == '\'' || c == RIGHT_QUOTE || g_unichar_type(c) == G_UNICODE_SPACE_SEPARATOR))
            *out++ = '\'';
        else
            break;
    }
    return at;
}

/* Reads the body with this decimal mark. Groups have three digits, or two as in 12,34,567. */
static bool read_body(const char *body, char mark, pannier_decimal *number) {
    char plain[LONGEST + 1];
    size_t length = 0;
    size_t group = 0;
    size_t width = 0;
    char separator = 0;
    for (; *body && *body != mark && *body != 'e'; body++) {
        if (g_ascii_isdigit(*body)) {
            plain[length++] = *body;
            group++;
            continue;
        }
        bool ok = separator ? *body == separator && (group == 3 || group == 2) &&
                                  (!width || group == width)
                            : group >= 1 && group <= 3 && plain[0] != '0';
        if (!ok)
            return false;
        width = separator ? group : 0;
        separator = *body;
        group = 0;
    }
    if (separator && (group != 3 || *body == 'e' || (width == 2 && separator != ',')))
        return false;
    for (; *body; body++) {
        if (*body != mark && (*body == '.' || *body == ','))
            return false;
        plain[length++] = (char)(*body == mark ? '.' : *body);
    }
    return pannier_decimal_parse(plain, length, number) == PANNIER_OK;
}

static bool interpret(const char *body, char mark, numeral *read) {
    const char *marked = strpbrk(body, ".,");
    if (mark || !marked)
        return read_body(body, (char)(mark ? mark : '.'), &read->number);
    pannier_decimal with_comma;
    bool point = read_body(body, '.', &read->number);
    bool comma = read_body(body, ',', &with_comma);
    if (point && comma)
        read->doubt = *marked;
    else
        read->mark = point ? '.' : ',';
    if (comma && (!point || *marked == ','))
        read->number = with_comma;
    return point || comma;
}

/* Reads the common case of a few digits, perhaps with a point among them. */
static inline bool read_plain(const char *text, size_t length, char mark, numeral *read) {
    size_t point = 0; /* its position, or 0 for none */
    int64_t digits = 0;
    if (length == 0 || length > PLAIN_DIGITS)
        return false;
    for (size_t i = 0; i < length; i++) {
        unsigned digit = (unsigned)(text[i] - '0');
        if (G_LIKELY(digit <= 9))
            digits = 10 * digits + digit;
        else if (text[i] == '.' && point == 0 && i > 0 && mark != ',')
            point = i;
        else
            return false;
    }
    int32_t exponent = point > 0 ? (int32_t)point + 1 - (int32_t)length : 0;
    if (point > 0 && !mark)
        *(exponent == -3 && point <= 3 && text[0] != '0' ? &read->doubt : &read->mark) = '.';
    for (; exponent < 0 && digits % 10 == 0; exponent++)
        digits /= 10;
    read->number = (pannier_decimal){.digits = digits, .exponent = exponent};
    return true;
}

/* Reads a number that may have a sign, an exponent, a currency or separators. */
G_GNUC_NO_INLINE static bool read_decorated(const char *text, size_t length, char mark,
                                            numeral *read) {
    if (!memchr(text, '.', length) &&
        pannier_decimal_parse(text, length, &read->number) == PANNIER_OK)
        return true;
    if (length > LONGEST || !g_utf8_validate_len(text, length, NULL))
        return false;
    const char *end = text + length;
    trimmings t = {0};
    for (; text < end && !g_ascii_isdigit(*text) && *text != '.' && *text != ',';
         text = g_utf8_next_char(text))
        if (!trim(g_utf8_get_char(text), true, &t, read))
            return false;
    size_t before = t.currency;
    char body[LONGEST + 1] = "";
    for (text = copy_body(text, end, body); text < end; text = g_utf8_next_char(text))
        if (!trim(g_utf8_get_char(text), false, &t, read))
            return false;
    if (t.opened != t.closed || t.opened + t.signs > 1 || !is_currency(read->currency, before) ||
        !interpret(body, mark, read))
        return false;
    if (t.negative || t.opened)
        read->number.digits = -read->number.digits;
    return true;
}

bool numeral_read(const char *text, size_t length, char mark, numeral *read) {
    *read = (numeral){0};
    return read_plain(text, length, mark, read) || read_decorated(text, length, mark, read);
}

bool numeral_read_percent(slice text, char mark, numeral *read) {
    static const char *const signs[] = {"%", "\uff05"};
    char bare[LONGEST];
    for (size_t i = 0; i < G_N_ELEMENTS(signs) && text.length < LONGEST; i++) {
        const char *sign = memmem(text.at, text.length, signs[i], strlen(signs[i]));
        if (!sign)
            continue;
        char *place = mempcpy(bare, text.at, (size_t)(sign - text.at));
        const char *after = sign + strlen(signs[i]);
        char *end = mempcpy(place, after, (size_t)(text.at + text.length - after));
        bool inside = place > bare && place < end && g_ascii_isdigit(place[-1]) &&
                      (g_ascii_isalnum(*place) || *place == '.' || *place == ',');
        return !inside && numeral_read(bare, (size_t)(end - bare), mark, read) && !*read->currency;
    }
    return false;
}

bool numeral_read_size(slice text, char mark, numeral *read) {
    static const char units[] = "BKMGTPE";
    size_t length = text.length;
    if (length > 2 && slice_is((slice){.at = text.at + length - 2, .length = 2}, "iB"))
        length -= 2;
    else if (length > 1 && text.at[length - 1] == 'i')
        length--;
    const char *unit =
        length > 1 ? memchr(units, g_ascii_toupper(text.at[length - 1]), sizeof units - 1) : NULL;
    if (!unit || !numeral_read(text.at, length - 1, mark, read) || *read->currency)
        return false;
    pannier_decimal factor = {.digits = INT64_C(1) << 10 * (unit - units)};
    return read->sized = numeral_multiply(read->number, factor, 0, &read->number);
}

const char *numeral_fault(slice text) {
    if (slice_matches(text, "\\A[\\d.,]++ ?[KMGT]B\\z"))
        return "is not a number, and as a size could count in 1000s or 1024s; with --fill, write "
               "one such as 700M or 700MiB";
    if (slice_matches(text, "\\A[\\d.,]++ ?[KMGT](iB)?\\z"))
        return "is not a number; if it is a size in powers of 1024, say --fill";
    return slice_matches(text, "\\A[^\\d\\w]*+(\\d++[.,]?\\d*+e[-+]?\\d{4,}+|\\d{4000,}+)\\W*+\\z")
               ? "is out of range, which ends near 1e4000 and 1e-4000"
               : "is not a number";
}

bool numeral_multiply(pannier_decimal a, pannier_decimal b, int32_t shift,
                      pannier_decimal *product) {
    __extension__ __int128 digits = (__int128)a.digits * b.digits;
    int32_t exponent = digits == 0 ? 0 : a.exponent + b.exponent + shift;
    bool truncated = false;
    for (; digits > INT64_MAX || digits < -INT64_MAX ||
           (exponent < 0 && digits % 10 == 0 && !truncated);
         digits /= 10, exponent++)
        truncated = truncated || digits % 10 != 0;
    *product =
        (pannier_decimal){.digits = (int64_t)digits, .exponent = exponent, .truncated = truncated};
    return !a.truncated && !b.truncated && ABS(exponent) <= MOST_EXPONENT;
}

/* Writes a number with a lower exponent, if its digits still fit. */
static bool lower_exponent(pannier_decimal *number, int32_t exponent) {
    for (; number->exponent > exponent && number->digits != 0; number->exponent--)
        if (__builtin_mul_overflow(number->digits, 10, &number->digits))
            return false;
    return true;
}

bool numeral_subtract(pannier_decimal a, pannier_decimal b, pannier_decimal *difference) {
    const pannier_decimal terms[] = {a, b};
    if (a.truncated || b.truncated)
        return false;
    *difference = (pannier_decimal){.exponent = MIN(a.exponent, b.exponent)};
    if (lower_exponent(&a, difference->exponent) && lower_exponent(&b, difference->exponent) &&
        !__builtin_sub_overflow(a.digits, b.digits, &difference->digits) &&
        difference->digits != INT64_MIN)
        return true;
    char text[PANNIER_TOTAL_BYTES];
    return pannier_decimal_total(terms, (int64_t[]){1, -1}, 2, text) == PANNIER_OK &&
           pannier_decimal_parse(text, strlen(text), difference) == PANNIER_OK;
}

bool numeral_read_count(const char *text, size_t length, char mark, int64_t *count) {
    static const char *const unlimited[] = {"unlimited", "inf", "infinity", "any", "∞"};
    for (size_t i = 0; i < G_N_ELEMENTS(unlimited); i++) {
        if (length == strlen(unlimited[i]) &&
            g_ascii_strncasecmp(text, unlimited[i], length) == 0) {
            *count = PANNIER_UNLIMITED;
            return true;
        }
    }
    numeral read;
    if (!numeral_read(text, length, mark, &read) || read.doubt || *read.currency ||
        read.number.exponent < 0)
        return false;
    *count = read.number.digits;
    for (int32_t i = 0; i < read.number.exponent; i++)
        if (__builtin_mul_overflow(*count, 10, count))
            return false;
    return true;
}

char *numeral_write(char text[NUMERAL_BYTES], int64_t digits, int32_t exponent) {
    static const char zeros[] = "000000000000000000000000";
    for (; exponent < 0 && digits % 10 == 0; exponent++)
        digits /= 10;
    const char *sign = digits < 0 ? "-" : "";
    char room[24] = "";
    char *plain = room + sizeof room - 1; /* printf is too slow for a long table. */
    for (uint64_t rest = digits < 0 ? -(uint64_t)digits : (uint64_t)digits; rest > 0 || !*plain;
         rest /= 10)
        *--plain = (char)('0' + rest % 10);
    int length = (int)(room + sizeof room - 1 - plain);
    int whole = length + exponent;
    if (exponent > 24 || whole < -24) {
        (void)snprintf(text, NUMERAL_BYTES, "%s%se%d", sign, plain, exponent);
        return text;
    }
    char *end = stpcpy(text, sign);
    end = whole > 0 ? mempcpy(end, plain, (size_t)MIN(whole, length)) : mempcpy(end, zeros, 1);
    if (exponent < 0) {
        *end++ = '.';
        end = mempcpy(end, zeros, (size_t)MAX(-whole, 0));
        end = mempcpy(end, plain + MAX(whole, 0), (size_t)(length - MAX(whole, 0)));
    } else if (digits != 0) {
        end = mempcpy(end, zeros, (size_t)exponent);
    }
    *end = '\0';
    return text;
}

long double numeral_to_long_double(pannier_decimal number) {
    static const long double powers[] = {1, 1e1L, 1e2L, 1e3L, 1e4L, 1e5L, 1e6L, 1e7L, 1e8L, 1e9L};
    long double digits = (long double)number.digits;
    for (int32_t step = 0; number.exponent < 0 && number.exponent > -27; number.exponent += step)
        digits /= powers[step = MIN(-number.exponent, 9)]; /* powl is slow. */
    return number.exponent == 0 ? digits : digits * powl(10, number.exponent);
}
