#include "cli/column.h"

#include <string.h>

static void widen(column *c) {
    c->decimals = g_new(pannier_decimal, c->room + 1);
    for (size_t i = 0; i < c->length; i++)
        c->decimals[i] = (pannier_decimal){c->wholes[i]};
    g_clear_pointer(&c->wholes, g_free);
}

void column_set(column *c, size_t i, pannier_decimal number) {
    if (!c->decimals && !is_whole(number))
        widen(c);
    if (c->decimals)
        c->decimals[i] = number;
    else
        c->wholes[i] = number.digits;
}

void column_add(column *c, pannier_decimal number) {
    if (c->length == c->room) {
        c->room = MAX(2 * c->room, 16);
        if (c->decimals)
            c->decimals = g_renew(pannier_decimal, c->decimals, c->room);
        else
            c->wholes = g_renew(int64_t, c->wholes, c->room);
    }
    column_set(c, c->length, number);
    c->length++;
}

void column_remove(column *c, size_t i) {
    for (c->length--; i < c->length; i++)
        column_set(c, i, column_at(c, i + 1));
}

void column_recast(column *c, bool whole) {
    for (size_t i = 0; i < c->length && c->decimals && whole; i++)
        whole = is_whole(c->decimals[i]);
    if (!whole && !c->decimals)
        widen(c);
    if (!whole || c->wholes)
        return;
    c->wholes = g_new(int64_t, c->room + 1);
    for (size_t i = 0; i < c->length; i++)
        c->wholes[i] = c->decimals[i].digits;
    g_clear_pointer(&c->decimals, g_free);
}

void column_clear(column *c) {
    g_free(c->wholes);
    g_free(c->decimals);
}
