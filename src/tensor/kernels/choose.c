/* Picks a kernel set. This file is compiled for the baseline CPU. */
#include "base/context.h"
#include "base/text.h"
#include "tensor/kernels/kernels.h"

#include <stdlib.h>

#define KERNELS_OF(set)                                                                                                \
    {                                                                                                                  \
#set, &rlc_product_kernels_##set, &rlc_sparse_kernels_##set, &rlc_split_kernels_##set,                         \
            &rlc_winograd_kernels_##set, &rlc_elementwise_kernels_##set, &rlc_row_kernels_##set,                       \
            &rlc_optimizer_kernels_##set, &rlc_image_kernels_##set, &rlc_lstm_kernels_##set, &rlc_acting_kernels_##set \
    }

typedef struct candidate {
    rlc_kernels kernels;
    bool (*runs)(void);
} candidate;

/* A build that leaves sets out does not use all of these tests. */
#pragma GCC diagnostic ignored "-Wunused-function"

static bool always(void)
{
    return true;
}

#if defined(__x86_64__) || defined(__i386__)
#define ON_X86
#endif

#if defined(ON_X86) && defined(_MSC_VER)
/* Visual Studio does not link the runtime behind __builtin_cpu_supports. */
#include <cpuid.h>

enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE6 };

static bool system_saves(unsigned registers)
{
    unsigned low, high;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (low & registers) == registers;
}

static bool has_extensions(unsigned wanted)
{
    unsigned a, b, c, d;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & wanted) == wanted;
}

static bool has_fma(void)
{
    unsigned a, b, c, d;
    const unsigned wanted = bit_OSXSAVE | bit_AVX | bit_FMA;
    return __get_cpuid(1, &a, &b, &c, &d) && (c & wanted) == wanted && system_saves(SAVES_YMM);
}

static bool has_avx2(void)
{
    return has_fma() && has_extensions(bit_AVX2);
}

static bool has_avx512(void)
{
    return has_avx2() && has_extensions(bit_AVX512F | bit_AVX512DQ) && system_saves(SAVES_ZMM);
}
#elif defined(ON_X86)
static bool has_fma(void)
{
    /* A host's static constructor can run before the compiler's own has read the CPU's features. */
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx") && __builtin_cpu_supports("fma");
}

static bool has_avx2(void)
{
    return has_fma() && __builtin_cpu_supports("avx2");
}

static bool has_avx512(void)
{
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
}
#endif

/* Fastest first. */
static const candidate candidates[] = {
#if defined(ON_X86) && !defined(RLC_WITHOUT_AVX512)
    {KERNELS_OF(avx512), has_avx512},
#endif
#if defined(ON_X86) && !defined(RLC_WITHOUT_AVX2)
    {KERNELS_OF(avx2), has_avx2},
#endif
#if defined(__aarch64__) && !defined(RLC_WITHOUT_NEON)
    {KERNELS_OF(neon), always},
#endif
#if defined(__wasm__) && !defined(RLC_WITHOUT_SIMD128)
    {KERNELS_OF(simd128), always},
#endif
#if defined(ON_X86) && !defined(RLC_WITHOUT_PORTABLE)
    {KERNELS_OF(portable), has_fma},
#elif !defined(RLC_WITHOUT_PORTABLE)
    {KERNELS_OF(portable), always},
#endif
#if defined(ON_X86) && !defined(RLC_WITHOUT_UNFUSED)
    {KERNELS_OF(unfused), always},
#endif
};

static const char *candidate_name(const void *list, int32_t index)
{
    return index < RLC_COUNT_OF(candidates) ? ((const candidate *)list)[index].kernels.name : NULL;
}

rlcore_status rlc_kernels_choose(const rlcore_context *context, const rlc_kernels **out)
{
    const char *name = rlc_context_or_default(context)->kernels, *origin = "kernel set";
    if (!*name) {
        name = getenv("RLCORE_KERNELS");
        origin = "kernel set in RLCORE_KERNELS";
    }
    int32_t index = 0;
    while (index < RLC_COUNT_OF(candidates) && !candidates[index].runs()) index++;
    if (index == RLC_COUNT_OF(candidates))
        return rlc_fail(RLCORE_ERROR_SYSTEM,
                        "this CPU runs none of this build's kernel sets; build it with all of them");
    const candidate *fastest = &candidates[index];
    if (name && *name && !rlc_same_name(name, "auto"))
        RLC_TRY(rlc_find_name(origin, name, candidate_name, candidates, &index));
    if (!candidates[index].runs())
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "the %s is \"%s\", which this CPU cannot run; its fastest is \"%s\"",
                        origin, name, fastest->kernels.name);
    *out = &candidates[index].kernels;
    return RLCORE_OK;
}

const rlc_kernels *rlc_kernels_for_one_row(const rlc_kernels *chosen)
{
#if defined(ON_X86) && !defined(RLC_WITHOUT_AVX512) && !defined(RLC_WITHOUT_AVX2)
    /* One row waits on latency, not width, and 512-bit instructions lower some CPUs' clocks, for the host too. */
    if (chosen == &candidates[0].kernels) return &candidates[1].kernels;
#endif
    return chosen;
}

rlcore_status rlcore_context_kernels(const rlcore_context *context, const char **name)
{
    RLC_CLEAR_OUT(name);
    const rlc_kernels *kernels;
    RLC_TRY(rlc_kernels_choose(context, &kernels));
    *name = kernels->name;
    return RLCORE_OK;
}
