/* The readers. Each appends instances to `found`, or sets an error whose code is its line. */
#ifndef CLI_READ_H
#define CLI_READ_H

#include "cli/instance.h"

/* Tells the formats apart by content, unless the settings name one. Every instance gets the
 * capacity and the rules that they give. */
bool read_instances(slice text, const settings *s, GPtrArray *found, GError **error);

/* The literature's formats. The guess is FORMAT_AUTO if the text is none of them. */
file_format guess_listing(slice text);
bool read_listing(slice text, file_format format, char mark, GPtrArray *found, GError **error);

bool read_orlib(slice text, GPtrArray *found, GError **error);
bool read_json(slice text, const settings *s, GPtrArray *found, GError **error);
bool read_sheet(slice text, const settings *s, GPtrArray *found, GError **error);

#endif
