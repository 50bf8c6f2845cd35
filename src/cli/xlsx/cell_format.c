/* Reads number formats, and shows stored numbers and dates as text. */
#include "cli/xlsx/cell_format.h"

#include <math.h>
#include <stdio.h>

enum {
    LONGEST_CODE = 255,
    DAY = 24 * 60 * 60,
    DAYS_TO_1970 = 25569,
    DAYS_TO_1904 = 1462,
    FALSE_LEAP_DAY = 60, /* Spreadsheets count a 29 February 1900. */
    DURATION_FORMAT = 46,
    LAST_DAY = 2958465
};

/* Looks for a percent sign or a currency in a format's literal text. */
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

/* Only the format's first section, which is for positive numbers, is looked at. */
cell_format cell_format_of(int id, const char *code) {
    cell_format f = {.builtin = id,
                     .code = code && strnlen(code, LONGEST_CODE + 1) <= LONGEST_CODE ? code : NULL};
    f.percent = f.scaled = !code && (id == 9 || id == 10);
    f.date = !code && ((id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) ||
                       (id >= 50 && id <= 58));
    f.duration = !code && id == DURATION_FORMAT;
    for (const char *at = f.code; at && *at && *at != ';'; at = *at ? g_utf8_next_char(at) : at) {
        if (*at == '"' || *at == '[') {
            size_t length = strcspn(at + 1, *at == '"' ? "\"" : "]");
            if (*at == '"')
                take_literal(&f, at + 1, length, false);
            else if (at[1] == '$')
                take_literal(&f, at + 2, strcspn(at + 2, "-]"), true);
            else if (length > 0 && strspn(at + 1, "hmsHMS") == length)
                f.date = f.duration = true;
            at += length + 1;
        } else if (*at == '_' || *at == '*') { /* The next character only fills space. */
            at++;
        } else if (strchr("0#?", *at) && at[1] == ',') { /* A trailing comma divides by 1,000. */
            size_t commas = strspn(at + 1, ",");
            f.thousands += at[1 + commas] && strchr("0#?", at[1 + commas]) ? 0 : (int)commas;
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

static void show_date(double days, bool duration, char text[NUMERAL_BYTES]) {
    gint64 milliseconds = llround(fabs(days) * DAY * 1000);
    gint64 seconds = milliseconds / 1000;
    if (duration || days < 1) {
        (void)snprintf(text, NUMERAL_BYTES, "%s%02d:%02d:%02d", days < 0 ? "-" : "",
                       (int)(seconds / 3600), (int)(seconds / 60 % 60), (int)(seconds % 60));
    } else {
        gint64 epoch = DAYS_TO_1970 - (days < FALSE_LEAP_DAY);
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds - epoch * DAY);
        g_autofree char *shown =
            g_date_time_format(time, milliseconds % (DAY * INT64_C(1000)) ? "%F %T" : "%F");
        g_strlcpy(text, shown, NUMERAL_BYTES);
    }
    if (milliseconds % 1000)
        (void)snprintf(text + strlen(text), sizeof ".000", ".%03u",
                       (unsigned)((guint64)milliseconds % 1000));
}

bool cell_show_iso_date(const char *stored, cell_form *form, char text[NUMERAL_BYTES]) {
    if (!*stored)
        return false;
    static const cell_format usual[] = {{.builtin = 14, .date = true},
                                        {.builtin = 21, .date = true},
                                        {.builtin = 22, .date = true}};
    bool timed = strchr(stored, ':');
    bool dated = strchr(stored + 1, 'T') || !timed;
    g_autofree char *whole = g_strconcat(dated ? "" : "1899-12-30T", stored + (*stored == 'T'),
                                         timed ? "" : "T00:00:00", NULL);
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(whole, zone);
    if (!time)
        return false;
    double seconds =
        (double)g_date_time_to_unix(time) +
        1e-6 * (double)(g_date_time_get_utc_offset(time) + g_date_time_get_microsecond(time));
    double days = DAYS_TO_1970 + seconds / DAY;
    if (days < 0 || days >= LAST_DAY)
        return false;
    if (!form->format || !form->format->date)
        form->format = &usual[dated ? 2 * timed : 1];
    form->kind = CELL_DATE;
    form->number = days - (days >= 2 && days < FALSE_LEAP_DAY + 1 && !form->format->duration);
    show_date(form->number, form->format->duration, text);
    return true;
}

/* Numbers are rounded to 15 digits, since a sum such as 0.1 + 0.2 is stored with more than are
 * meant. */
bool cell_show(slice stored, bool from_1904, cell_form *form, char text[NUMERAL_BYTES]) {
    const cell_format *format = form->format;
    char *end = NULL;
    form->number = g_ascii_strtod(stored.at, &end);
    if (end == stored.at || end[strspn(end, " \t\r\n")] || !isfinite(form->number))
        return false;
    if (format && format->date && (form->number >= 0 || format->duration) &&
        fabs(form->number) < LAST_DAY - DAYS_TO_1904) {
        form->kind = CELL_DATE;
        form->number += from_1904 && form->number >= 1 && !format->duration ? DAYS_TO_1904 : 0;
        show_date(form->number, format->duration, text);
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
