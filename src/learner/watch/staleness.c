#include "learner/watch/staleness.h"

#include "io/checksum.h"

#include <assert.h>

rlcore_status rlc_stale_watch_init(rlc_stale_watch *self, const rlcore_context *context, const rlc_encoder *encoder,
                                   int32_t lanes)
{
    const rlc_spaces *spaces = &encoder->spaces;
    const int32_t floats = encoder->channels ? spaces->observation_count : spaces->mask_offset / 4;
    self->bytes = spaces->bytes ? (size_t)spaces->observation_count : (size_t)floats * sizeof(float);
    RLC_NEW(context, self->hashes, lanes);
    return RLCORE_OK;
}

void rlc_stale_watch_add(rlc_stale_watch *self, int32_t lane, const void *row)
{
    assert(row);
    const uint64_t before = self->hashes[lane], now = XXH64(row, self->bytes, 0) | 1;
    self->hashes[lane] = now;
    if (!before) return;
    self->repeats = now == before ? self->repeats + 1 : 0;
    self->ever_changed |= now != before;
}
