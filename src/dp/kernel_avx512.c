/* The kernel for AVX-512, whose BW extension has the 16-bit lanes. */
#include "dp/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL_TARGET __attribute__((target("avx512f,avx512bw,popcnt")))
#define VECTOR_BYTES 64
#define NATIVE(bits) __m512i
#define MAX16 _mm512_max_epi16
#define MAX32 _mm512_max_epi32
#define MAX64 _mm512_max_epi64
#define ANY_NEGATIVE(v) (_mm512_cmplt_epi32_mask((v), _mm512_setzero_si512()) != 0)
#define PRODUCT _mm512_mul_epi32
#define MIN64 _mm512_min_epi64
#define GREATER _mm512_cmpgt_epi64_mask
#define COMPRESS(a, bits) _mm512_maskz_compress_epi64((__mmask8)(bits), (a))
#define PICK(a, b, places) _mm512_permutex2var_epi64((a), (places), (b))
#include "dp/kernel_template.h"

const pn_kernel pn_kernel_avx512 = {.name = "avx512", KERNEL_LOOPS};
#endif
