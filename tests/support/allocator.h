/* A context whose allocator counts, and can be told to refuse. */
#ifndef TESTS_SUPPORT_ALLOCATOR_H
#define TESTS_SUPPORT_ALLOCATOR_H

#include "support/checks.h"

typedef struct counting_allocator {
    int64_t calls; /* to allocate, refused ones included */
    int64_t bytes, peak_bytes;
    int64_t refuse_call; /* the number of the call to refuse, from 1; 0 for none */
    bool refuse_later_calls;
} counting_allocator;

rlcore_context *counting_context(counting_allocator *counter);

/* Destroys the context, and fails if anything is still allocated. */
void destroy_counting_context(rlcore_context *context, const counting_allocator *counter);

/* Runs `attempt` with its first allocation refused, then its second, and so on until it needs no more; each refusal
 * both once and for good. It must return RLCORE_ERROR_MEMORY each time and destroy whatever it made. */
void refuse_each_allocation(rlcore_status (*attempt)(rlcore_context *context, void *user), void *user);

#endif
