/* Instantiates the kernel per instruction set. Only the kernel functions are compiled for one, so the
 * module loads on any processor of its architecture. */
#include "align_backends.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define X86_64
#elif defined(__aarch64__) || defined(_M_ARM64)
#define ARM64
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#ifdef __GNUC__
#define UNROLLED _Pragma("GCC unroll 16")
#else
#define UNROLLED
#endif

#ifdef X86_64
#include <immintrin.h>

#ifdef _MSC_VER
#include <intrin.h>

/* An instruction set is usable if the processor has it and the system saves its registers. */
static int usable(int feature_bit, unsigned saved_registers) {
    int highest[4], basic[4], extended[4];
    __cpuid(highest, 0);
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return highest[0] >= 7 && (extended[1] >> feature_bit & 1) && (basic[2] >> 27 & 1) /* OSXSAVE */
           && (_xgetbv(0) & saved_registers) == saved_registers;
}
#define COMPILE_FOR(set) /* MSVC accepts any intrinsic anywhere */
#define HAS_AVX512 usable(30, 0xE6)
#define HAS_AVX2 usable(5, 0x06)
#else
#define COMPILE_FOR(set) __attribute__((target(set)))
#define HAS_AVX512 __builtin_cpu_supports("avx512bw")
#define HAS_AVX2 __builtin_cpu_supports("avx2")
#endif

#define INTRINSIC(name) JOIN(JOIN(PREFIX, name), BITS)
#define SPLAT INTRINSIC(_set1_epi)
#define ADD INTRINSIC(_adds_epi)
#define SUB INTRINSIC(_subs_epi)
#define MIN INTRINSIC(_min_epi)
#define MAX INTRINSIC(_max_epi)
#define ZIP_LOW INTRINSIC(_unpacklo_epi)
#define ZIP_HIGH INTRINSIC(_unpackhi_epi)
#define GATHER JOIN(GATHER, PREFIX)
#define GATHER_mm(scores, at) _mm_loadu_si128((const __m128i *)(*(scores) + (at)))
#define GATHER_BLOCK(scores, at, block) GATHER_mm((scores) + (block) * BLOCK * STRIP_COLUMNS, at)
#define GATHER_mm256(scores, at) \
    _mm256_inserti128_si256(_mm256_castsi128_si256(GATHER_mm(scores, at)), GATHER_BLOCK(scores, at, 1), 1)
#define GATHER_mm512(scores, at) \
    _mm512_inserti64x4(_mm512_castsi256_si512(GATHER_mm256(scores, at)), \
                       GATHER_mm256((scores) + 2 * BLOCK * STRIP_COLUMNS, at), 1)

#define TARGET COMPILE_FOR("avx512f,avx512bw")
#define Vector __m512i
#define PREFIX _mm512
#define KERNEL avx512_narrow
#define BITS 8
#include "align_kernel.h"
#define KERNEL avx512_wide
#define BITS 16
#include "align_kernel.h"
#undef TARGET
#undef Vector
#undef PREFIX

#define TARGET COMPILE_FOR("avx2")
#define Vector __m256i
#define PREFIX _mm256
#define KERNEL avx2_narrow
#define BITS 8
#include "align_kernel.h"
#define KERNEL avx2_wide
#define BITS 16
#include "align_kernel.h"
#undef TARGET
#undef Vector
#undef PREFIX

/* SSE2 has no maximum of signed bytes. */
#define TARGET
#define Vector __m128i
#define PREFIX _mm
#define KERNEL sse2_wide
#define BITS 16
#include "align_kernel.h"
#endif

#ifdef ARM64
#include <arm_neon.h>

#define TARGET
#define Vector JOIN(NEON_VECTOR_, BITS)
#define NEON_VECTOR_8 int8x16_t
#define NEON_VECTOR_16 int16x8_t
#define SPLAT JOIN(vdupq_n_s, BITS)
#define ADD JOIN(vqaddq_s, BITS)
#define SUB JOIN(vqsubq_s, BITS)
#define MIN JOIN(vminq_s, BITS)
#define MAX JOIN(vmaxq_s, BITS)
#define ZIP_LOW JOIN(vzip1q_s, BITS)
#define ZIP_HIGH JOIN(vzip2q_s, BITS)
#define GATHER(scores, at) (*(const Vector *)(*(scores) + (at)))
#define KERNEL neon_narrow
#define BITS 8
#include "align_kernel.h"
#define KERNEL neon_wide
#define BITS 16
#include "align_kernel.h"
#endif

#undef TARGET
#undef Vector
#undef SPLAT
#undef ADD
#undef SUB
#undef MIN
#undef MAX
#undef ZIP_LOW
#undef ZIP_HIGH
#undef GATHER

/* Plain C: a vector of one lane. A difference need not saturate, as it goes straight into MAX. */
static inline int32_t lesser(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t greater(int32_t a, int32_t b) { return a > b ? a : b; }

#define TARGET
#define Vector int16_t
#define SPLAT(value) (value)
#define ADD(a, b) MIN(MAX((int32_t)(a) + (b), INT16_MIN), INT16_MAX)
#define SUB(a, b) ((int32_t)(a) - (b))
#define MIN lesser
#define MAX greater
#define ZIP_LOW(a, b) (a)
#define ZIP_HIGH(a, b) (b)
#define GATHER(scores, at) (*(const Vector *)(*(scores) + (at)))
#define KERNEL portable_wide
#define BITS 16
#include "align_kernel.h"

int find_backends(Backend found[MAX_BACKENDS]) {
    int count = 0;
#ifdef X86_64
    if (HAS_AVX512) found[count++] = (Backend){"avx512", avx512_narrow, avx512_wide};
    if (HAS_AVX2) found[count++] = (Backend){"avx2", avx2_narrow, avx2_wide};
    found[count++] = (Backend){"sse2", sse2_wide, sse2_wide};
#endif
#ifdef ARM64
    found[count++] = (Backend){"neon", neon_narrow, neon_wide};
#endif
    found[count++] = (Backend){"portable", portable_wide, portable_wide};
    return count;
}
