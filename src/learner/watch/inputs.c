#include "learner/watch/inputs.h"

rlcore_status rlc_input_watch_init(rlc_input_watch *self, const rlcore_context *context, const rlc_encoder *encoder)
{
    self->encoder = encoder;
    RLC_NEW(context, self->first, rlc_input_count(encoder));
    RLC_NEW(context, self->last, encoder->float_count);
    RLC_NEW(context, self->seen, rlc_input_count(encoder));
    return RLCORE_OK;
}

void rlc_input_watch_free(rlc_input_watch *self, const rlcore_context *context)
{
    rlc_free(context, self->first);
    rlc_free(context, self->last);
    rlc_free(context, self->seen);
}

static const float *floats_of(const rlc_input_watch *self, const void *row)
{
    return (const float *)row + self->encoder->float_offset;
}

void rlc_input_watch_start(rlc_input_watch *self, const void *first_row)
{
    memcpy(self->first, floats_of(self, first_row), (size_t)self->encoder->float_count * sizeof(float));
}

static uint8_t kinds_of(float value, float first)
{
    const int32_t size = rlc_size_bits(value);
    const bool changed = (size != rlc_size_bits(first)) | (value != first);
    return (uint8_t)(changed * RLC_SEEN_CHANGED | rlc_is_tiny(value) * RLC_SEEN_TINY |
                     ((size > 0) & !rlc_is_tiny(value)) * RLC_SEEN_ORDINARY |
                     ((size > 0) & (value != 1)) * RLC_SEEN_GRADED |
                     (size > rlc_size_bits(RLC_LARGE_INPUT)) * RLC_SEEN_LARGE);
}

static void add_entries(rlc_input_watch *self, int32_t number, const void *row)
{
    const rlc_list *list = &self->encoder->spaces.lists.at[number];
    const int32_t at = rlc_first_entry_input(self->encoder, number);
    const float *values = rlc_list_entries(list, row);
    for (int32_t entry = rlc_list_count(list, row); entry > 0; entry--, values += list->floats) {
        if (!self->seen[at]) memcpy(self->first + at, values, sizeof(float) * (size_t)list->floats);
        for (int32_t i = 0; i < list->floats; i++)
            self->seen[at + i] |= RLC_SEEN_ENTRY | kinds_of(values[i], self->first[at + i]);
    }
}

void rlc_input_watch_add(rlc_input_watch *self, const void *row)
{
    const float *values = floats_of(self, row), *first = self->first;
    const int32_t count = self->encoder->float_count;
    for (int32_t list = 0; list < self->encoder->spaces.lists.count; list++) add_entries(self, list, row);
    uint8_t *restrict seen = self->seen;
    uint8_t by_all = RLC_SEEN_CHANGED | RLC_SEEN_ORDINARY;
    for (int32_t i = 0; i < count; i++) by_all &= seen[i] |= kinds_of(values[i], first[i]);
    for (int32_t i = count; i < rlc_input_count(self->encoder); i++) by_all &= seen[i];
    self->cleared = by_all == (RLC_SEEN_CHANGED | RLC_SEEN_ORDINARY);
}

void rlc_input_watch_add_last(rlc_input_watch *self, const void *row, int64_t length)
{
    const float *values = floats_of(self, row);
    for (int32_t i = 0; i < self->encoder->float_count; i++) {
        if (length != self->last_length)
            self->seen[i] &= (uint8_t)~RLC_SEEN_ENDS_VARY;
        else if (values[i] != self->last[i])
            self->seen[i] |= RLC_SEEN_ENDS_VARY;
        self->last[i] = values[i];
    }
    self->last_length = length;
}

bool rlc_input_watch_has_clock(const rlc_input_watch *self)
{
    for (int32_t i = 0; i < self->encoder->float_count; i++)
        if (!(self->seen[i] & RLC_SEEN_ENDS_VARY) && self->last[i] != self->first[i]) return true;
    return false;
}

void rlc_input_watch_visit(rlc_input_watch *self, rlc_visitor *visitor)
{
    rlc_visit(visitor, "first", RLC_F32, self->first, rlc_input_count(self->encoder));
    rlc_visit(visitor, "last", RLC_F32, self->last, self->encoder->float_count);
    rlc_visit_counters(visitor, "last_length", &self->last_length, 1);
    rlc_visit(visitor, "seen", RLC_U8, self->seen, rlc_input_count(self->encoder));
    rlc_visit_flag(visitor, "cleared", &self->cleared);
}
