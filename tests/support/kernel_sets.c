#include "support/checks.h"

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

void for_each_kernel_set(bool with_blas, void (*body)(rlcore_context *context))
{
    assert_true(run_with("kernels", "portable", body));
    run_with("kernels", "avx2", body);
    run_with("kernels", "avx512", body);
    run_with("kernels", "neon", body);
    run_with("kernels", "simd128", body);
    if (with_blas && RLC_HAVE_BLAS) assert_true(run_with("blas", "always", body));
}
