/* One kernel's source. Define these, include this file, and put KERNEL_LOOPS in a pn_kernel:
 *   KERNEL_TARGET        the attribute that enables the instruction set
 *   VECTOR_BYTES         its vector length
 *   NATIVE(bits)         its vector type for signed lanes
 *   MAX16, MAX32, MAX64  the signed maximum of two such vectors; 64-bit lanes are never negative
 *   ANY_NEGATIVE         whether any 32-bit lane of one is
 *   PRODUCT              the product of 64-bit lanes whose numbers fit 32 bits
 * Those of state_template.h are optional. */
#include "dp/kernel.h"

#define PASTE_NOW(a, b, c) a##b##c
#define PASTE(a, b, c) PASTE_NOW(a, b, c)

#define CELL_BITS 16
#define CELL_BIAS INT16_MIN
#define CELL_SUM int32_t
#define CELL_MAX MAX16
#include "dp/cell_template.h"

#define CELL_BITS 32
#define CELL_BIAS INT32_MIN
#define CELL_SUM int64_t
#define CELL_MAX MAX32
#include "dp/cell_template.h"

#define CELL_BITS 64
#define CELL_BIAS 0
#define CELL_SUM int64_t
#define CELL_MAX MAX64
#include "dp/cell_template.h"

/* High words go first, so each one is read before it changes. */
KERNEL_TARGET static void shift_bits(uint64_t *words, size_t from, size_t to, int64_t weight) {
    const size_t width = VECTOR_BYTES / sizeof *words;
    const ptrdiff_t skip = weight / 64;
    const int bits = (int)(weight % 64);
    uint64_t *word = words + to;
    for (size_t left = (to - from) / width; left > 0; left--) {
        word -= width;
        *(vector64 *)word |= *(const vector64 *)(word - skip) << bits |
                             *(const vector64 *)(word - skip - 1) >> 1 >> (63 - bits);
    }
    while (word-- > words + from)
        *word |= word[-skip] << bits | word[-skip - 1] >> 1 >> (63 - bits);
}

#include "dp/activity_template.h"
#include "dp/matrix_template.h"

#ifdef COMPRESS
#include "dp/state_template.h"
#define STATE_LOOPS                                                                                \
    .merge_states = merge_states, .filter_states = filter_states, .skip_pairs = skip_pairs,
#else
#define STATE_LOOPS
#endif

#define CELL_LOOPS(bits)                                                                           \
    { .add = add##bits, .fill = fill##bits, .join = join##bits }
#define KERNEL_LOOPS                                                                               \
    STATE_LOOPS.by_width = {CELL_LOOPS(16), CELL_LOOPS(32), CELL_LOOPS(64)}, .shift = shift_bits,  \
    .next_binary = next_binary, .slack_suffices = slack_suffices, .eliminate = eliminate,          \
    .choose_entering = choose_entering, .combine = combine
