/* librlcore_policy as one file: it loads rlcore's policy files, and acts.
 *
 * Compile it by itself as C11, with gcc, clang or clang-cl, and link the maths library. It needs no flag and no include
 * path. Your own code includes rlcore/rlcore.h. Define RLCORE_BUILDING to export its functions from a DLL. */

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Compile this file without -ffast-math or /fp:fast, which change its results and hide NaNs from it"
#endif

/* Results keep their bits across CPUs only if the compiler never fuses on its own. The kernels undo gcc's Os. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("Os", "fp-contract=off")
#else
#error "Compile this file with gcc or clang. In Visual Studio, choose the toolset ClangCL"
#endif

/* The compiler drops what only learning uses, and one file's private names are in sight of the next. */
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#pragma GCC diagnostic ignored "-Wshadow"

#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif
#ifndef _CRT_SECURE_NO_WARNINGS
#define _CRT_SECURE_NO_WARNINGS
#endif
#undef NDEBUG
#define NDEBUG
#undef RLC_HAVE_BLAS
#define RLC_HAVE_BLAS 0
#undef RLC_LOADS_CUDA
#define RLC_LOADS_CUDA 0
#define RLC_ACTING_ONLY

/* Before version 19, clang-cl's immintrin.h declares only what the whole file's flags allow. */
#if defined(_MSC_VER) && (defined(__x86_64__) || defined(__i386__))
/* clang-format off */
#include <immintrin.h>
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
#include <avx512fintrin.h>
#include <avx512dqintrin.h>
/* clang-format on */
#endif

/* On Windows, gcc spills wide registers to a stack that it has not aligned for them. */
#if defined(_WIN32) && !defined(__clang__) && (defined(__x86_64__) || defined(__i386__))
#define RLC_UNALIGNED(from, to) __asm__(".macro " #from " operands:vararg\n" #to " \\operands\n.endm")
RLC_UNALIGNED(vmovaps, vmovups);
RLC_UNALIGNED(vmovapd, vmovupd);
RLC_UNALIGNED(vmovdqa, vmovdqu);
RLC_UNALIGNED(vmovdqa32, vmovdqu32);
RLC_UNALIGNED(vmovdqa64, vmovdqu64);
#endif
