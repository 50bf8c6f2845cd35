/* Reads the values, weights and counts in a sheet's cells. */
#ifndef CLI_SHEET_AMOUNTS_H
#define CLI_SHEET_AMOUNTS_H

#include "cli/sheet/state.h"

/* Whether the cell is empty. With --empty skip, a placeholder such as n/a counts as empty. */
bool sheet_lacks(const sheet *s, const row *r, int role);

bool sheet_read_amount(sheet *s, const row *r, int role, pannier_decimal *amount, GError **error);

/* Reads a cell's number without any checks or side effects. Returns false if it has none. */
bool sheet_peek_amount(const sheet *s, const row *r, int role, pannier_decimal *amount);

bool sheet_read_count(sheet *s, const row *r, instance_item *item, GError **error);

/* Notes what the cells that rules add up show of the decimal mark. They are read later. */
bool sheet_weigh_summed(sheet *s, const row *r, GError **error);

/* These set the error, and return false. */
bool sheet_refuse_empty(const sheet *s, unsigned line, int role, GError **error);
bool sheet_refuse_uncomputed(const row *r, const char *title, GError **error);

#endif
