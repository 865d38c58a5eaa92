#include "support/checks.h"

#include "base/maths.h"

#include <string.h>

static bool run_with(const char *key, const char *value, void (*body)(rlcore_context *context))
{
    rlcore_context *context;
    assert_ok(rlcore_context_create(NULL, &context));
    assert_ok(rlcore_context_set(context, key, value));
    const char *name;
    const bool runs = rlcore_context_kernels(context, &name) == RLCORE_OK;
    if (runs) body(context);
    rlcore_context_destroy(context);
    return runs;
}

const char *plainest_kernel_set(void)
{
    return PLAINEST_SET;
}

void for_each_kernel_set(bool with_blas, void (*body)(rlcore_context *context))
{
    static const char *const others[] = {"avx2", "avx512", "neon", "simd128"};
    assert_true(run_with("kernels", PLAINEST_SET, body));
    for (int32_t i = 0; i < RLC_COUNT_OF(others); i++)
        if (strcmp(others[i], PLAINEST_SET) != 0) run_with("kernels", others[i], body);
    if (with_blas && RLC_HAVE_BLAS) assert_true(run_with("blas", "always", body));
}
