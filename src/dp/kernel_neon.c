/* The kernel for NEON, which every 64-bit ARM processor has. */
#include "dp/kernel.h"

#ifdef __aarch64__
#include <arm_neon.h>

static inline int64x2_t max64(int64x2_t a, int64x2_t b) { return vbslq_s64(vcgtq_s64(a, b), a, b); }

#define NATIVE_16 int16x8_t
#define NATIVE_32 int32x4_t
#define NATIVE_64 int64x2_t

#define KERNEL_TARGET
#define VECTOR_BYTES 16
#define NATIVE(bits) PASTE(NATIVE_, bits, )
#define MAX16 vmaxq_s16
#define MAX32 vmaxq_s32
#define MAX64 max64
#define ANY_NEGATIVE(v) (vminvq_s32(v) < 0)
#define PRODUCT(a, b) vmull_s32(vmovn_s64(a), vmovn_s64(b))
#include "dp/kernel_template.h"

const pn_kernel pn_kernel_neon = {.name = "neon", KERNEL_LOOPS};
#endif
