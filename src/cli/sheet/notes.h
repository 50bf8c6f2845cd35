/* Collects what the user should hear about how a sheet was read. */
#ifndef CLI_SHEET_NOTES_H
#define CLI_SHEET_NOTES_H

#include "cli/sheet/state.h"

/* One of these is called for each row above the items, each row that --empty skip leaves out, and
 * each item. */
void sheet_watch_preamble(sheet *s, const row *r);
void sheet_watch_empty_row(sheet *s, int64_t group);
void sheet_watch_row(sheet *s, const row *r, const instance_item *item);

/* Takes the capacity from a column with that title, if the column has one number throughout and
 * --capacity is not given. */
void sheet_take_capacity(const sheet *s);

/* Writes the instance's description and notes. */
void sheet_describe(const sheet *s, const char *format);

#endif
