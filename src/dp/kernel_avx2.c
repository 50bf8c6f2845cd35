/* The kernel for AVX2, which has a comparison but no maximum for 64-bit lanes. */
#include "dp/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL_TARGET __attribute__((target("avx2")))

KERNEL_TARGET static inline __m256i max64(__m256i a, __m256i b) {
    return _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(b, a));
}

#define VECTOR_BYTES 32
#define NATIVE(bits) __m256i
#define MAX16 _mm256_max_epi16
#define MAX32 _mm256_max_epi32
#define MAX64 max64
#define ANY_NEGATIVE(v) (_mm256_movemask_ps(_mm256_castsi256_ps(v)) != 0)
#define PRODUCT _mm256_mul_epi32
#include "dp/kernel_template.h"

const pn_kernel pn_kernel_avx2 = {.name = "avx2", KERNEL_LOOPS};
#endif
