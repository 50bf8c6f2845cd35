/* Turns the options into settings. */
#ifndef CLI_COMMAND_ARGUMENTS_H
#define CLI_COMMAND_ARGUMENTS_H

#include "cli/command/options.h"
#include "cli/instance/settings.h"

/* Fails on a usage error. The settings borrow their texts from the options. */
bool arguments_read(const typed_options *typed, settings *s, GError **error);

#endif
