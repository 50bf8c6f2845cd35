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

#define KERNEL_TARGET
#define VECTOR_BYTES 64
#define NATIVE(bits) PASTE(wide, bits, )
#define MAX16(a, b) ((a) ^ (((a) ^ (b)) & ((b) > (a))))
#define MAX32 MAX16
#define MAX64 MAX16
#define ANY_NEGATIVE(v) any_negative(v)
#define PRODUCT(a, b) ((a) * (b))
#include "dp/kernel_template.h"

const pn_kernel wide_kernel = {"wide", KERNEL_LOOPS};
