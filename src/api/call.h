/* What every public call does first. The caller's structs start with their own size, so those of
 * any release can be copied into this one's. The options are then checked, and the call runs with
 * the host's state set aside (runtime/host.h). */
#ifndef PN_API_CALL_H
#define PN_API_CALL_H

#include "api/error.h"
#include "runtime/lifetime.h"

/* Copies a caller's struct of any release into this release's; missing fields become zero. */
pn_error pn_read_problem(const pannier_problem *given, pannier_problem *problem);
pn_error pn_read_rules(const pannier_rules *given, pannier_rules *rules);

/* Reads the options, and runs `body` under pn_host_call. The error is that of the options. */
void pn_make_call(const pannier_options *options,
                  void (*body)(const pn_call *call, pn_error error, void *context), void *context);

#endif
