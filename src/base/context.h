/* The context, and all allocation. Every function here accepts a NULL context. */
#ifndef RLC_BASE_CONTEXT_H
#define RLC_BASE_CONTEXT_H

#include "base/status.h"
#include "base/system/device_choice.h"
#include "base/system/library.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#define RLC_ALIGNMENT 64

/* No single block is larger. Anything past it is a mistake in the settings, and is refused without asking the host. */
#define RLC_MAX_BLOCK_BYTES ((int64_t)1 << 38)

typedef enum rlc_blas_use { RLC_BLAS_OFF, RLC_BLAS_LARGE, RLC_BLAS_ALWAYS } rlc_blas_use;

typedef struct rlc_workers rlc_workers;

struct rlcore_context {
    rlcore_allocator allocator;     /* without functions, the C heap */
    rlc_blas_use blas, wanted_blas; /* they differ where OpenBLAS is missing */
    rlc_any_function *sgemm;        /* OpenBLAS's, unless `blas` is off */
    int32_t threads;
    rlcore_job_system jobs; /* without functions, threads of our own */
    rlc_workers *workers;   /* NULL for one thread */
    bool uses_device;
    const rlc_device_table *device_table; /* NULL if it has yet to be looked for */
    char kernels[16];                     /* a set's name; empty for the default choice */
    atomic_int *users;                    /* see rlc_context_count_user(); NULL in the default context */
    int64_t *measured; /* if set, the bytes in use are counted here and no bulk block is really allocated */
};

/* The context, or the defaults for NULL. */
const rlcore_context *rlc_context_or_default(const rlcore_context *context);

/* Zeroed, aligned memory for count x size bytes. NULL, with the message set, on refusal or overflow. */
void *rlc_alloc(const rlcore_context *context, int64_t count, int64_t size);

/* The same for an array that grows with the settings. While rlc_measuring(), the result must not be touched, so
 * constructors leave filling such arrays to a separate step, or skip it. */
void *rlc_alloc_bulk(const rlcore_context *context, int64_t count, int64_t size);

/* Aligned memory that is not zeroed, for when its page faults must come a few at a time. */
void *rlc_alloc_untouched(const rlcore_context *context, int64_t bytes);

/* Releases any kind of block, or nothing for NULL. */
void rlc_free(const rlcore_context *context, void *block);

/* Adds 1 or -1 for a network, tape or optimizer. Those are built for the context's settings, which must then stay. */
static inline void rlc_context_count_user(const rlcore_context *context, int change)
{
    if (context && context->users) atomic_fetch_add(context->users, change);
}

static inline rlc_workers *rlc_context_workers(const rlcore_context *context)
{
    return context ? context->workers : NULL;
}

static inline bool rlc_measuring(const rlcore_context *context)
{
    return context && context->measured;
}

/* Allocates `count` elements for `pointer`, or returns from the calling function. */
#define RLC_NEW(context, pointer, count)                              \
    do {                                                              \
        (pointer) = rlc_alloc((context), (count), sizeof *(pointer)); \
        if (!(pointer)) return RLCORE_ERROR_MEMORY;                   \
    } while (0)
#define RLC_NEW_BULK(context, pointer, count)                              \
    do {                                                                   \
        (pointer) = rlc_alloc_bulk((context), (count), sizeof *(pointer)); \
        if (!(pointer)) return RLCORE_ERROR_MEMORY;                        \
    } while (0)

#endif
