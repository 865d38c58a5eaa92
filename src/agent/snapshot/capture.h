/* All that a visit function names, as it was at one moment. Tracked arrays are mirrored beforehand, and the rest is
 * copied at that moment, as it lies in memory. */
#ifndef RLC_AGENT_SNAPSHOT_CAPTURE_H
#define RLC_AGENT_SNAPSHOT_CAPTURE_H

#include "agent/snapshot/mirror.h"
#include "io/state_file.h"

enum { RLC_MAX_MIRRORS = 5 };

typedef struct rlc_capture {
    rlc_visitor visitor;
    const rlcore_context *context;
    rlc_visit_function *visit;
    void *object;
    rlc_mirror mirrors[RLC_MAX_MIRRORS];
    int32_t mirror_count;
    char *records; /* each array's description, name and, unless it is mirrored, data */
    int64_t capacity, touched, used;
} rlc_capture;

/* Free it even if this fails. It touches none of the memory that the copies will take. */
rlcore_status rlc_capture_init(rlc_capture *self, const rlcore_context *context, rlc_visit_function *visit,
                               void *object);
void rlc_capture_free(rlc_capture *self);

/* The blocks that must be copied or touched before the moment. */
int64_t rlc_capture_blocks_left(const rlc_capture *self);

/* Works on those until none is left, or the clock reads `deadline`. Returns whether none is. */
bool rlc_capture_prepare(rlc_capture *self, int64_t deadline);

/* The moment, when no block is left. If the state has outgrown its room, it makes more, and sets `taken` to false. */
rlcore_status rlc_capture_take(rlc_capture *self, bool *taken);

/* An rlc_visit_function over what was taken. It does not use the object. */
void rlc_capture_visit(void *self, rlc_visitor *visitor);

#endif
