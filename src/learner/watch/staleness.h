/* Whether each lane goes on seeing the same row, whatever the other lanes see. */
#ifndef RLC_LEARNER_WATCH_STALENESS_H
#define RLC_LEARNER_WATCH_STALENESS_H

#include "policy/encoder.h"

typedef struct rlc_stale_watch {
    size_t bytes; /* at the start of a row: the image, or else all the inputs */
    const rlc_lists *lists;
    uint64_t *hashes;  /* of each lane's latest row that was looked at, or 0; free it with rlc_free() */
    int64_t repeats;   /* since a row last differed from its lane's */
    bool ever_changed; /* only this is saved */
} rlc_stale_watch;

rlcore_status rlc_stale_watch_init(rlc_stale_watch *self, const rlcore_context *context, const rlc_encoder *encoder,
                                   int32_t lanes);

/* After a repeat it needs every row, as a sample could fall in step with the episodes. */
void rlc_stale_watch_add(rlc_stale_watch *self, int32_t lane, const void *row);

#endif
