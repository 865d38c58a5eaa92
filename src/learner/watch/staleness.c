#include "learner/watch/staleness.h"

#include "io/checksum.h"

#include <assert.h>

rlcore_status rlc_stale_watch_init(rlc_stale_watch *self, const rlcore_context *context, const rlc_encoder *encoder,
                                   int32_t lanes)
{
    const rlc_spaces *spaces = &encoder->spaces;
    const int32_t floats = encoder->channels ? spaces->observation_count : spaces->lists_offset / 4;
    self->bytes = spaces->bytes ? (size_t)spaces->observation_count : (size_t)floats * sizeof(float);
    self->lists = &spaces->lists;
    RLC_NEW(context, self->hashes, lanes);
    return RLCORE_OK;
}

void rlc_stale_watch_add(rlc_stale_watch *self, int32_t lane, const void *row)
{
    assert(row);
    uint64_t hash = XXH64(row, self->bytes, 0);
    for (const rlc_list *list = self->lists->at; list < self->lists->at + self->lists->count; list++)
        hash =
            XXH64(rlc_list_entries(list, row), sizeof(float) * (size_t)rlc_list_count(list, row) * list->floats, hash);
    const uint64_t before = self->hashes[lane], now = hash | 1;
    self->hashes[lane] = now;
    if (!before) return;
    self->repeats = now == before ? self->repeats + 1 : 0;
    self->ever_changed |= now != before;
}
