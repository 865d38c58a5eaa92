/* Memory that is handed out in order and taken back all at once.
 *
 * An arena grows by blocks, which it reuses after a reset, until it is sized: from then on it has one block, as large
 * as the most that was counted between two resets of the dry run. */
#ifndef RLC_TENSOR_ARENA_H
#define RLC_TENSOR_ARENA_H

#include "base/context.h"

#if defined(__SANITIZE_ADDRESS__)
#define RLC_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define RLC_ASAN 1
#endif
#endif
#if defined(RLC_ASAN)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

typedef struct rlc_arena_block {
    struct rlc_arena_block *next;
    char *memory;
    int64_t capacity; /* RLC_ALIGNMENT more bytes follow, so that a vector can be read past the last array */
} rlc_arena_block;

/* Zeroed but for the context, it is an empty arena. */
typedef struct rlc_arena {
    const rlcore_context *context;
    rlc_arena_block *first, *current;
    char *next;
    int64_t left;
    bool dry, sized;
    int64_t counted, peak; /* bytes, in the dry run */
} rlc_arena;

/* Moves on to a block with room for `bytes`. */
rlcore_status rlc_arena_advance(rlc_arena *arena, int64_t bytes);

/* `bytes` is a positive multiple of RLC_ALIGNMENT. NULL, with the message set, if there is no memory. */
static inline void *rlc_arena_take(rlc_arena *arena, int64_t bytes)
{
    if (bytes > arena->left && rlc_arena_advance(arena, bytes)) return NULL;
    char *memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    ASAN_UNPOISON_MEMORY_REGION(memory, (size_t)bytes + RLC_ALIGNMENT);
    return memory;
}

/* Notes that a live run would take `bytes` here. */
static inline void rlc_arena_count(rlc_arena *arena, int64_t bytes)
{
    arena->counted += bytes;
    if (arena->counted > arena->peak) arena->peak = arena->counted;
}

void rlc_arena_reset(rlc_arena *arena);
void rlc_arena_begin_sizing(rlc_arena *arena);
rlcore_status rlc_arena_end_sizing(rlc_arena *arena);

/* Releases every block. */
void rlc_arena_release(rlc_arena *arena);

#endif
