/* Memory that grows without being copied once it is large. */
#ifndef CLI_INSTANCE_BUFFER_H
#define CLI_INSTANCE_BUFFER_H

#include <stddef.h>

/* Zero is an empty one. */
typedef struct buffer {
    void *at;
    size_t room;
} buffer;

void buffer_grow(buffer *b, size_t bytes);
void buffer_clear(buffer *b);

static inline void *buffer_reserve(buffer *b, size_t bytes) {
    if (bytes > b->room)
        buffer_grow(b, bytes);
    return b->at;
}

#endif
