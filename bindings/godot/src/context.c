#include "context.h"

#include "engine/value.h"

/* Godot's heap takes no alignment, so the block's real start is kept just below the aligned one. */
static void *allocate(void *user, int64_t bytes, int32_t alignment)
{
    (void)user;
    char *start = gd.mem_alloc2((size_t)bytes + (size_t)alignment + sizeof start, false);
    if (!start) return NULL;
    char *block = start + sizeof start;
    block += -(uintptr_t)block % (uintptr_t)alignment;
    ((void **)block)[-1] = start;
    return block;
}

static void release(void *user, void *block, int64_t bytes)
{
    (void)user, (void)bytes;
    gd_free(((void **)block)[-1]);
}

rlcore_status context_create(int64_t threads, rlcore_context **out)
{
    const rlcore_allocator allocator = {sizeof allocator, NULL, allocate, release};
    const rlcore_status status = rlcore_context_create(&allocator, out);
    return status ? status : rlcore_context_set(*out, "threads", gd_format("%d", (int)threads));
}
