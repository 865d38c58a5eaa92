#include "tensor/arena.h"

#include <inttypes.h>

enum { SMALLEST_BLOCK = 1 << 14, LARGEST_DOUBLED_BLOCK = 1 << 26 };

static void set_poison(const rlc_arena *arena, const rlc_arena_block *block, bool poisoned)
{
    if (arena->sized && rlc_measuring(arena->context)) return; /* the block was only counted */
    const size_t bytes = (size_t)block->capacity + RLC_ALIGNMENT;
    if (poisoned) ASAN_POISON_MEMORY_REGION(block->memory, bytes);
    if (!poisoned) ASAN_UNPOISON_MEMORY_REGION(block->memory, bytes);
}

static rlcore_status add_block(rlc_arena *arena, rlc_arena_block **link, int64_t capacity)
{
    rlc_arena_block *block;
    RLC_NEW(arena->context, block, 1);
    block->memory = (arena->sized ? rlc_alloc_bulk : rlc_alloc)(arena->context, capacity + RLC_ALIGNMENT, 1);
    if (!block->memory) {
        rlc_free(arena->context, block);
        return RLCORE_ERROR_MEMORY;
    }
    block->capacity = capacity;
    set_poison(arena, block, true);
    *link = block;
    return RLCORE_OK;
}

static void enter_block(rlc_arena *arena, rlc_arena_block *block)
{
    arena->current = block;
    arena->next = block ? block->memory : NULL;
    arena->left = block && !(arena->sized && rlc_measuring(arena->context)) ? block->capacity : 0;
}

static void release_from(rlc_arena *arena, rlc_arena_block **link)
{
    while (*link) {
        rlc_arena_block *block = *link;
        *link = block->next;
        set_poison(arena, block, false);
        rlc_free(arena->context, block->memory);
        rlc_free(arena->context, block);
    }
}

rlcore_status rlc_arena_advance(rlc_arena *arena, int64_t bytes)
{
    if (arena->sized)
        return rlc_fail(RLCORE_ERROR_MEMORY, "the tape was sized for %" PRId64 " bytes, and this recording needs more",
                        arena->peak);

    /* Blocks that are too small make way for a larger one, so that what is held stays in proportion to what is used. */
    rlc_arena_block **link = arena->current ? &arena->current->next : &arena->first;
    if (*link && (*link)->capacity < bytes) release_from(arena, link);
    if (!*link) {
        int64_t capacity = arena->current ? 2 * arena->current->capacity : SMALLEST_BLOCK;
        if (capacity > LARGEST_DOUBLED_BLOCK) capacity = LARGEST_DOUBLED_BLOCK;
        RLC_TRY(add_block(arena, link, bytes > capacity ? bytes : capacity));
    }
    enter_block(arena, *link);
    return RLCORE_OK;
}

void rlc_arena_reset(rlc_arena *arena)
{
    for (const rlc_arena_block *block = arena->first; block; block = block->next) set_poison(arena, block, true);
    enter_block(arena, arena->first);
    arena->counted = 0;
}

void rlc_arena_release(rlc_arena *arena)
{
    release_from(arena, &arena->first);
    enter_block(arena, NULL);
}

void rlc_arena_begin_sizing(rlc_arena *arena)
{
    rlc_arena_release(arena);
    arena->dry = true;
    arena->sized = false;
}

rlcore_status rlc_arena_end_sizing(rlc_arena *arena)
{
    rlc_arena_release(arena);
    arena->dry = false;
    arena->sized = true;
    RLC_TRY(add_block(arena, &arena->first, arena->peak));
    enter_block(arena, arena->first);
    return RLCORE_OK;
}
