/* Copies the caller's structs, checks the options, and has the smallest public functions. */
#include "api/call.h"

#include "dp/kernel.h"
#include "runtime/machine.h"

#include <string.h>

/* The structs' sizes in their first releases. */
#define FIRST_PROBLEM_SIZE (offsetof(pannier_problem, decimal_capacity) + sizeof(pannier_decimal))
#define FIRST_OPTIONS_SIZE (offsetof(pannier_options, points) + sizeof(size_t))
#define FIRST_RULES_SIZE (offsetof(pannier_rules, capacity_count) + sizeof(size_t))

static const uint64_t KNOWN_FLAGS = 2 * PANNIER_NO_INFEASIBLE_RULES - 1;

enum { LARGEST_STRUCT = 4096 }; /* a greater size is a field that was never set */

static pn_error refuse(const char *cause) {
    return pn_refusal(PANNIER_ERROR_ARGUMENT, cause, SIZE_MAX);
}

/* A longer struct, from a later header, is fine while the fields unknown here are zero. */
static inline bool copy_struct(void *own, size_t own_size, size_t first_size, const void *given) {
    size_t size = *(const size_t *)given;
    if (size == own_size) { /* a copy of a known size needs no call */
        memcpy(own, given, own_size);
        return true;
    }
    if (size < first_size || size > LARGEST_STRUCT)
        return false;
    for (size_t i = own_size; i < size; i++)
        if (((const char *)given)[i] != 0)
            return false;
    memset(own, 0, own_size);
    memcpy(own, given, pn_min_size(size, own_size));
    return true;
}

static pn_error read_options(const pannier_options *given, pannier_options *options) {
    if (!given)
        *options = (pannier_options){.size = sizeof *options};
    else if (!copy_struct(options, sizeof *options, FIRST_OPTIONS_SIZE, given))
        return refuse("options.size is wrong, or a field from a later release is set");
    if (options->method != PANNIER_METHOD_AUTO && options->method != PANNIER_METHOD_DENSE)
        return refuse("the method is unknown");
    if (options->flags & ~KNOWN_FLAGS)
        return refuse("options.flags has a flag from a later release");
    if (options->threads < 0)
        return refuse("the number of threads is negative");
    if (!(options->time_limit >= 0))
        return refuse("the time limit is negative or NaN");
    if (!(options->rank_seconds >= 0 && options->rank_item_seconds >= 0))
        return refuse("rank_seconds or rank_item_seconds is negative or NaN");
    if (!(options->gap >= 0 && options->gap <= 1))
        return refuse("the gap is not between 0 and 1");
    if (!pn_kernel_chosen())
        return refuse("PANNIER_KERNEL names no kernel that this processor can run");
    return PN_NO_ERROR;
}

pn_error pn_read_problem(const pannier_problem *given, pannier_problem *problem) {
    if (!given)
        return refuse("the problem is NULL");
    if (!copy_struct(problem, sizeof *problem, FIRST_PROBLEM_SIZE, given))
        return refuse("problem.size is wrong, or a field from a later release is set");
    return PN_NO_ERROR;
}

pn_error pn_read_rules(const pannier_rules *given, pannier_rules *rules) {
    if (!copy_struct(rules, sizeof *rules, FIRST_RULES_SIZE, given))
        return refuse("rules.size is wrong, or a field from a later release is set");
    return PN_NO_ERROR;
}

typedef struct invocation {
    pn_call call;
    const pannier_options *options;
    void (*body)(const pn_call *call, pn_error error, void *context);
    void *context;
} invocation;

static void serve(void *context) {
    invocation *pending = context;
    pending->body(&pending->call, read_options(pending->options, &pending->call.options),
                  pending->context);
}

void pn_make_call(const pannier_options *options,
                  void (*body)(const pn_call *call, pn_error error, void *context), void *context) {
    pn_host host;
    pn_host_call(&host, serve,
                 &(invocation){.call = {.start = pn_now(), .host = &host},
                               .options = options,
                               .body = body,
                               .context = context});
}

void pannier_cancel_request(pannier_cancel *cancel) {
    if (cancel)
        __atomic_store_n(&cancel->requested, 1, __ATOMIC_RELAXED);
}

size_t pannier_available_memory(void) { return pn_machine_free_bytes(""); }

const char *pannier_version(void) { return PANNIER_VERSION; }
