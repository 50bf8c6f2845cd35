#include "cli/cell_format.h"

#include <math.h>
#include <stdio.h>

enum {
    LONGEST_CODE = 255,
    DAY = 24 * 60 * 60,
    DAYS_TO_1970 = 25569,
    DAYS_TO_1904 = 1462,
    LAST_DAY = 2958465
};

/* Text that a format shows as it stands. */
static void take_literal(cell_format *f, const char *at, size_t length, bool currency) {
    g_autofree char *text = g_strstrip(g_strndup(at, length));
    g_autofree char *sample = g_strconcat("1", text, NULL);
    numeral n;
    f->percent |= strchr(text, '%') != NULL;
    if (!*f->currency && numeral_read(sample, strlen(sample), '.', &n))
        g_strlcpy(f->currency, n.currency, sizeof f->currency);
    if (!*f->currency && currency && strlen(text) < sizeof f->currency)
        g_strlcpy(f->currency, text, sizeof f->currency);
}

/* Only the part for positive numbers is looked at. */
cell_format cell_format_of(int id, const char *code) {
    cell_format f = {id, code && strnlen(code, LONGEST_CODE + 1) <= LONGEST_CODE ? code : NULL};
    f.percent = f.scaled = !code && (id == 9 || id == 10);
    f.date = !code && ((id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) ||
                       (id >= 50 && id <= 58));
    for (const char *at = f.code; at && *at && *at != ';'; at = *at ? g_utf8_next_char(at) : at) {
        if (*at == '"' || *at == '[') {
            size_t length = strcspn(at + 1, *at == '"' ? "\"" : "]");
            if (*at == '"')
                take_literal(&f, at + 1, length, false);
            else if (at[1] == '$')
                take_literal(&f, at + 2, strcspn(at + 2, "-]"), true);
            at += length + 1;
        } else if (*at == '_' || *at == '*') { /* the next character only fills space */
            at++;
        } else if (*at == '%') {
            f.percent = f.scaled = true;
        } else if (strchr("ymdhsYMDHS", *at)) {
            f.date = true;
        } else if (*at == '\\' || *at == '$' || (unsigned char)*at >= 0x80) {
            at += *at == '\\';
            take_literal(&f, at, (size_t)(g_utf8_next_char(at) - at), false);
        }
    }
    return f;
}

static void show_date(double days, char text[NUMERAL_BYTES]) {
    gint64 seconds = llround((days - DAYS_TO_1970) * DAY);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
    g_autofree char *shown = g_date_time_format(time, days < 1        ? "%T"
                                                      : seconds % DAY ? "%F %T"
                                                                      : "%F");
    g_strlcpy(text, shown, NUMERAL_BYTES);
}

/* A sum such as 0.1 + 0.2 is stored with digits that no spreadsheet shows, and nobody means. */
bool cell_show(slice stored, bool from_1904, cell_form *form, char text[NUMERAL_BYTES]) {
    const cell_format *format = form->format;
    char *end = NULL;
    form->number = g_ascii_strtod(stored.at, &end);
    if (end == stored.at || end[strspn(end, " \t\r\n")] || !isfinite(form->number))
        return false;
    if (format && format->date && form->number >= 0 && form->number < LAST_DAY - DAYS_TO_1904) {
        form->kind = CELL_DATE;
        form->number += from_1904 && form->number >= 1 ? DAYS_TO_1904 : 0;
        show_date(form->number, text);
        return true;
    }
    pannier_decimal number;
    if ((stored.length > WORKBOOK_DIGITS && strspn(stored.at, "-0123456789") < stored.length) ||
        pannier_decimal_parse(stored.at, stored.length, &number) != PANNIER_OK) {
        int length = snprintf(text, NUMERAL_BYTES, "%.*g", WORKBOOK_DIGITS, form->number);
        pannier_decimal_parse(text, (size_t)length, &number);
    }
    form->kind = CELL_NUMBER;
    numeral_write(text, number.digits, number.exponent + (format && format->scaled ? 2 : 0));
    if (format && format->percent)
        g_strlcat(text, "%", NUMERAL_BYTES);
    return true;
}
