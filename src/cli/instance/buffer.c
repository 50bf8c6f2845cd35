#include "cli/instance/buffer.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>

enum { LEAST_MAPPED = 2 << 20 };

void buffer_grow(buffer *b, size_t bytes) {
    size_t room = (size_t)1 << g_bit_storage(bytes | 64);
    if (room < LEAST_MAPPED) {
        *b = (buffer){g_realloc(b->at, room), room};
        return;
    }
    bool mapped = b->room >= LEAST_MAPPED;
    void *at = mapped
                   ? mremap(b->at, b->room, room, MREMAP_MAYMOVE)
                   : mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (at == MAP_FAILED)
        g_log("GLib", G_LOG_LEVEL_ERROR, "out of memory"); /* ends as g_realloc would */
    if (!mapped) {
        (void)madvise(at, room, MADV_HUGEPAGE);
        memcpy(at, b->at ? b->at : "", b->room);
        g_free(b->at);
    }
    *b = (buffer){at, room};
}

void buffer_clear(buffer *b) {
    if (b->room >= LEAST_MAPPED)
        munmap(b->at, b->room);
    else
        g_free(b->at);
}
