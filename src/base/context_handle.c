/* The context as the host sees it: creation, settings and destruction. */
#include "base/context.h"
#include "base/setting.h"
#include "base/workers.h"

#include <stdio.h>
#include <string.h>

/* The count stands apart, since a context is copied while other threads use it. */
typedef struct counted_context {
    rlcore_context context;
    atomic_int users;
} counted_context;

rlcore_status rlcore_context_create(const rlcore_allocator *allocator, rlcore_context **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_context made = *rlc_context_or_default(NULL);
    if (allocator) {
        RLC_TRY(rlc_check_integer("allocator->size", allocator->size, sizeof *allocator, 4096));
        RLC_REQUIRE(allocator->allocate);
        RLC_REQUIRE(allocator->release);
        made.allocator = *allocator;
    }
    counted_context *counted;
    RLC_NEW(&made, counted, 1);
    made.users = &counted->users;
    counted->context = made;
    *out = &counted->context;
    return RLCORE_OK;
}

static rlcore_status expect_unused(const rlcore_context *context, const char *key)
{
    if (!atomic_load(context->users)) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ORDER,
                    "%s cannot change while the context is in use; set it before you create agents, policies, "
                    "networks or tapes",
                    key);
}

/* OpenBLAS starts threads as it loads, so nothing loads it sooner. */
static rlcore_status load_blas(rlcore_context *context)
{
#if RLC_HAVE_BLAS
    return rlc_library_function(RLC_OPENBLAS_LIBRARY, "cblas_sgemm", &context->sgemm);
#else
    (void)context;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "blas is \"always\", but this library was built without OpenBLAS");
#endif
}

static rlcore_status set_blas(rlcore_context *context, const char *value)
{
    static const char *const uses[] = {"off", "large", "always", NULL};
    int32_t use;
    RLC_TRY(rlc_find_name("value of blas", value, rlc_name_in_array, uses, &use));
    if (use == (int32_t)context->wanted_blas) return RLCORE_OK;
    RLC_TRY(expect_unused(context, "blas"));
    const rlcore_status loaded = use == RLC_BLAS_OFF ? RLCORE_OK : load_blas(context);
    if (loaded && use == RLC_BLAS_ALWAYS) return loaded;
    context->wanted_blas = (rlc_blas_use)use;
    context->blas = loaded ? RLC_BLAS_OFF : (rlc_blas_use)use;
    return RLCORE_OK;
}

/* Whether this CPU runs the set is checked when a handle chooses its kernels. */
static rlcore_status set_kernels(rlcore_context *context, const char *value)
{
    static const char *const sets[] = {"auto", "portable", "unfused", "avx2", "avx512", "neon", "simd128", NULL};
    int32_t set;
    RLC_TRY(rlc_find_name("kernel set", value, rlc_name_in_array, sets, &set));
    const char *name = set ? sets[set] : "";
    if (!strcmp(name, context->kernels)) return RLCORE_OK;
    RLC_TRY(expect_unused(context, "kernels"));
    (void)snprintf(context->kernels, sizeof context->kernels, "%s", name);
    return RLCORE_OK;
}

/* `auto` is the CPU until librlcore_cuda has been run and timed on a real GPU. */
static rlcore_status set_device(rlcore_context *context, const char *value)
{
    static const char *const uses[] = {"cpu", "auto", "cuda", NULL};
    int32_t use;
    RLC_TRY(rlc_find_name("device", value, rlc_name_in_array, uses, &use));
    const bool uses_device = rlc_same_name(uses[use], "cuda");
    if (uses_device == context->uses_device) return RLCORE_OK;
    RLC_TRY(expect_unused(context, "device"));
    const rlcore_status status =
        uses_device && !context->device_table ? rlc_find_cuda(&context->device_table) : RLCORE_OK;
    if (status) return rlc_fail(status, "device is \"cuda\", but %s", rlcore_last_error());
    context->uses_device = uses_device;
    return RLCORE_OK;
}

static rlcore_status replace_workers(rlcore_context *context, int32_t threads, const rlcore_job_system *jobs)
{
    rlc_workers *workers = NULL;
    if (threads > 1) RLC_TRY(rlc_workers_create(context, threads, jobs, &workers));
    rlc_workers_destroy(context, context->workers);
    context->workers = workers;
    context->threads = threads;
    context->jobs = *jobs;
    return RLCORE_OK;
}

static rlcore_status set_threads(rlcore_context *context, const char *value)
{
    static const rlc_setting setting = {.name = "threads", .type = RLC_INTEGER, .low = 1, .high = RLC_MAX_THREADS};
    int32_t threads;
    RLC_TRY(rlc_setting_parse(&setting, value, &threads));
    if (threads != context->threads) RLC_TRY(expect_unused(context, "threads"));
    return replace_workers(context, threads, &context->jobs);
}

rlcore_status rlcore_context_set_job_system(rlcore_context *context, const rlcore_job_system *jobs)
{
    RLC_REQUIRE(context);
    if (!jobs) return replace_workers(context, context->threads, &(rlcore_job_system){0});
    RLC_TRY(rlc_check_integer("jobs->size", jobs->size, sizeof *jobs, 4096));
    RLC_REQUIRE(jobs->enqueue);
    RLC_REQUIRE(jobs->wait);
    return replace_workers(context, context->threads, jobs);
}

rlcore_status rlcore_context_set(rlcore_context *context, const char *key, const char *value)
{
    RLC_REQUIRE(context);
    RLC_REQUIRE(value);
    static const char *const keys[] = {"blas", "device", "kernels", "threads", NULL};
    static rlcore_status (*const setters[])(rlcore_context *, const char *) = {set_blas, set_device, set_kernels,
                                                                               set_threads};
    int32_t index;
    RLC_TRY(rlc_find_name("context setting", key, rlc_name_in_array, keys, &index));
    return setters[index](context, value);
}

void rlcore_context_destroy(rlcore_context *context)
{
    if (!context) return;
    rlc_workers_destroy(context, context->workers);
    const rlcore_context last_use = *context;
    rlc_free(&last_use, context);
}
