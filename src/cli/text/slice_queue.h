/* Copies of many short texts in one block, to be read back in order. Each is stored as its length,
 * its bytes and a NUL. */
#ifndef CLI_TEXT_SLICE_QUEUE_H
#define CLI_TEXT_SLICE_QUEUE_H

#include "cli/text/slice.h"

#include <assert.h>
#include <stdint.h>

/* A zeroed struct is an empty queue. Set `used` to 0 to empty it, and pass `bytes` to g_free. */
typedef struct slice_queue {
    char *bytes;
    size_t used, room;
} slice_queue;

/* Adds `count` bytes to the end, and returns them for the caller to fill. */
static inline char *slice_queue_extend(slice_queue *q, size_t count) {
    q->used += count;
    if (q->used > q->room)
        q->bytes = g_realloc(q->bytes, q->room = 2 * q->used);
    return q->bytes + q->used - count;
}

static inline void slice_queue_add(slice_queue *q, slice text) {
    assert(text.length <= UINT32_MAX);
    uint32_t length = (uint32_t)text.length;
    char *at = slice_queue_extend(q, sizeof length + text.length + 1);
    at = mempcpy(at, &length, sizeof length);
    *(char *)mempcpy(at, text.at, text.length) = '\0';
}

/* Returns the text that is stored at *offset, and moves that to the next. The first is at 0. */
static inline slice slice_queue_read(const slice_queue *q, size_t *offset) {
    uint32_t length;
    assert(*offset < q->used);
    memcpy(&length, q->bytes + *offset, sizeof length);
    slice text = {.at = q->bytes + *offset + sizeof length, .length = length};
    *offset += sizeof length + text.length + 1;
    return text;
}

#endif
