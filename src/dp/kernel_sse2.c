/* The kernel for SSE2, which every x86-64 processor has. Its only signed maximum is of 16 bits. */
#include "dp/kernel.h"

#ifdef __x86_64__
#include <emmintrin.h>

static inline __m128i max32(__m128i a, __m128i b) {
    return _mm_xor_si128(a, _mm_and_si128(_mm_xor_si128(a, b), _mm_cmpgt_epi32(b, a)));
}

/* max(a, b) = a - min(a - b, 0). Neither is negative, so the difference cannot overflow. */
static inline __m128i max64(__m128i a, __m128i b) {
    __m128i difference = _mm_sub_epi64(a, b);
    __m128i negative = _mm_srai_epi32(_mm_shuffle_epi32(difference, _MM_SHUFFLE(3, 3, 1, 1)), 31);
    return _mm_sub_epi64(a, _mm_and_si128(difference, negative));
}

#define KERNEL_TARGET
#define VECTOR_BYTES 16
#define NATIVE(bits) __m128i
#define MAX16 _mm_max_epi16
#define MAX32 max32
#define MAX64 max64
#define ANY_NEGATIVE(v) (_mm_movemask_ps(_mm_castsi128_ps(v)) != 0)
#define PRODUCT(a, b) ((a) * (b))
#include "dp/kernel_template.h"

const pn_kernel pn_kernel_sse2 = {.name = "sse2", KERNEL_LOOPS};
#endif
