#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STRING_OF(text) #text
#define LENGTH_OPTION(length) "-max_len=" STRING_OF(length)

enum { MEMORY_LIMIT = 4 << 20, MOST_ARGUMENTS = 64 };

int64_t allocations;
static int64_t bytes_held;

void report(const char *condition, const char *file, int line)
{
    (void)fprintf(stderr, "%s:%d: expected %s; the last error was: %s\n", file, line, condition, rlcore_last_error());
    abort();
}

static void *allocate(void *user, int64_t bytes, int32_t alignment)
{
    (void)user;
    allocations++;
    if (bytes_held + bytes > MEMORY_LIMIT) return NULL;
    bytes_held += bytes;
    return aligned_alloc((size_t)alignment, (size_t)bytes);
}

static void release(void *user, void *block, int64_t bytes)
{
    (void)user;
    bytes_held -= bytes;
    free(block);
}

/* With no corpus, libFuzzer would keep inputs too short for a file. Its entropic schedule takes a third of the time
 * on code this large. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    static char *arguments[MOST_ARGUMENTS];
    expect(*argc + 2 < MOST_ARGUMENTS);
    memcpy(arguments, *argv, (size_t)*argc * sizeof *arguments);
    arguments[(*argc)++] = LENGTH_OPTION(LONGEST_INPUT);
    arguments[(*argc)++] = "-entropic=0";
    *argv = arguments;
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    if (capacity < LONGEST_INPUT) return LLVMFuzzerMutate(data, size, capacity); /* while it minimises a crash */
    rlc_random random = rlc_random_seeded(seed, 0);
    return size < 8 || !rlc_random_below(&random, 50) ? make_seed(&random, data) : mutate(&random, data, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rlcore_context *context;
    expect(!rlcore_context_create(&(rlcore_allocator){sizeof(rlcore_allocator), NULL, allocate, release}, &context));
    run_input(context, data, size);
    rlcore_context_destroy(context);
    expect(bytes_held == 0);
    return 0;
}

uint8_t *checkpoint_of(const rlcore_agent *agent, rlcore_save_flags flags, int64_t *size)
{
    static uint8_t room[2 * MEMORY_LIMIT];
    const rlcore_status status = rlcore_agent_save_memory(agent, flags, room, sizeof room, size);
    if (status == RLCORE_ERROR_MEMORY) return NULL;
    expect(!status);
    uint8_t *bytes = malloc((size_t)*size);
    expect(bytes);
    return memcpy(bytes, room, (size_t)*size);
}

void expect_round_trip(const rlcore_agent *agent, rlcore_save_flags flags)
{
    int64_t size = 0, size_again = 0;
    uint8_t *bytes = checkpoint_of(agent, flags, &size);
    if (!bytes) return;
    rlcore_agent *loaded;
    expect(!rlcore_agent_load_memory(NULL, bytes, size, &loaded));
    uint8_t *again = checkpoint_of(loaded, flags, &size_again);
    expect(again && (flags || (size == size_again && !memcmp(bytes, again, (size_t)size))));
    rlcore_agent_destroy(loaded);
    free(bytes);
    free(again);
}
