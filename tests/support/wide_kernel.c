/* The kernel template at AVX-512's vector length, in portable C, so that every machine tests it. */
#include "dp/kernel.h"

typedef int16_t wide16 __attribute__((vector_size(64)));
typedef int32_t wide32 __attribute__((vector_size(64)));
typedef int64_t wide64 __attribute__((vector_size(64)));

static inline bool any_negative(wide32 v) {
    int32_t signs = 0;
    for (int i = 0; i < 16; i++)
        signs |= v[i];
    return signs < 0;
}

static inline unsigned greater_bits(wide64 a, wide64 b) {
    unsigned bits = 0;
    for (int i = 0; i < 8; i++)
        bits |= (unsigned)(a[i] > b[i]) << i;
    return bits;
}

static inline wide64 compress(wide64 a, unsigned bits) {
    wide64 front = {0};
    for (int i = 0, count = 0; i < 8; i++)
        if (bits >> i & 1)
            front[count++] = a[i];
    return front;
}

static inline wide64 pick_lanes(wide64 a, wide64 b, wide64 places) {
    wide64 picked = {0};
    for (int i = 0; i < 8; i++)
        picked[i] = (places[i] & 8 ? b : a)[places[i] & 7];
    return picked;
}

#define KERNEL_TARGET
#define VECTOR_BYTES 64
#define NATIVE(bits) PASTE(wide, bits, )
#define MAX16(a, b) ((a) ^ (((a) ^ (b)) & ((b) > (a))))
#define MAX32 MAX16
#define MAX64 MAX16
#define ANY_NEGATIVE(v) any_negative(v)
#define PRODUCT(a, b) ((a) * (b))
#define MIN64(a, b) ((a) ^ (b) ^ MAX64(a, b))
#define GREATER greater_bits
#define COMPRESS compress
#define PICK pick_lanes
#include "dp/kernel_template.h"

const pn_kernel wide_kernel = {"wide", KERNEL_LOOPS};
