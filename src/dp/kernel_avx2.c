/* The kernel for AVX2, which has a comparison but no maximum for 64-bit lanes. */
#include "dp/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL_TARGET __attribute__((target("avx2,popcnt")))

KERNEL_TARGET static inline __m256i max64(__m256i a, __m256i b) {
    return _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(b, a));
}

KERNEL_TARGET static inline __m256i min64(__m256i a, __m256i b) {
    return _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(a, b));
}

/* Nor has it a compression, so a table lists the lanes that have a bit, in 32-bit halves. */
KERNEL_TARGET static inline __m256i compress(__m256i a, unsigned bits) {
#define LANE(i) 2 * (i), 2 * (i) + 1
    static const _Alignas(32) int32_t halves[16][8] = {
        [0x1] = {LANE(0)},
        [0x2] = {LANE(1)},
        [0x3] = {LANE(0), LANE(1)},
        [0x4] = {LANE(2)},
        [0x5] = {LANE(0), LANE(2)},
        [0x6] = {LANE(1), LANE(2)},
        [0x7] = {LANE(0), LANE(1), LANE(2)},
        [0x8] = {LANE(3)},
        [0x9] = {LANE(0), LANE(3)},
        [0xa] = {LANE(1), LANE(3)},
        [0xb] = {LANE(0), LANE(1), LANE(3)},
        [0xc] = {LANE(2), LANE(3)},
        [0xd] = {LANE(0), LANE(2), LANE(3)},
        [0xe] = {LANE(1), LANE(2), LANE(3)},
        [0xf] = {LANE(0), LANE(1), LANE(2), LANE(3)},
    };
#undef LANE
    return _mm256_permutevar8x32_epi32(a, *(const __m256i *)halves[bits]);
}

/* Each compiler finds shorter code for constant places from its own form of this. */
KERNEL_TARGET static inline __m256i pick64(__m256i a, __m256i b, __m256i places) {
#ifdef __clang__
    __m256i low_halves = (places & 3) * 2;
    __m256i halves = low_halves | (low_halves + 1) << 32;
    return _mm256_blendv_epi8(_mm256_permutevar8x32_epi32(a, halves),
                              _mm256_permutevar8x32_epi32(b, halves), (places & 4) != 0);
#else
    return __builtin_shuffle(a, b, places);
#endif
}

#define VECTOR_BYTES 32
#define NATIVE(bits) __m256i
#define MAX16 _mm256_max_epi16
#define MAX32 _mm256_max_epi32
#define MAX64 max64
#define ANY_NEGATIVE(v) (_mm256_movemask_ps(_mm256_castsi256_ps(v)) != 0)
#define PRODUCT _mm256_mul_epi32
#define MIN64 min64
#define GREATER(a, b) _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpgt_epi64((a), (b))))
#define COMPRESS compress
#define PICK pick64
#include "dp/kernel_template.h"

const pn_kernel pn_kernel_avx2 = {.name = "avx2", KERNEL_LOOPS};
#endif
