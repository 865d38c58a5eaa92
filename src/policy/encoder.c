#include "policy/encoder.h"

#include <string.h>

enum { MAX_INPUTS = 1 << 24 };

rlcore_status rlc_encoder_init(rlc_encoder *encoder, const rlc_behaviour_settings *settings)
{
    *encoder = (rlc_encoder){.settings = settings, .features = settings->spaces.extra_features};
    const rlc_spaces *spaces = &encoder->spaces;
    RLC_TRY(rlc_spaces_init(&encoder->spaces, &settings->spaces));
    const int64_t stacked = (int64_t)spaces->observation_count * settings->frame_stack;
    RLC_TRY(rlc_check_integer("the observation's size times frame_stack", stacked, 0, MAX_INPUTS));
    encoder->float_offset = spaces->bytes ? spaces->extras_offset / 4 : 0;
    encoder->float_count = spaces->lists_offset / 4 - encoder->float_offset;
    RLC_TRY(rlc_entries_init(encoder));
    if (!rlc_body_has_torso(&settings->body)) {
        encoder->features += (int32_t)stacked;
        encoder->plain = settings->frame_stack == 1 && !spaces->bytes && !spaces->masked && !spaces->lists.count;
        return RLCORE_OK;
    }

    const rlc_integers *shape = &settings->spaces.observation_shape;
    if (shape->count != 2 && shape->count != 3)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "torso is \"%s\", which needs an observation_shape of channels,height,width or height,width, "
                        "not one of %d numbers",
                        settings->body.torso, shape->count);
    encoder->channels = (shape->count == 3 ? shape->at[0] : 1) * settings->frame_stack;
    encoder->height = shape->at[shape->count - 2];
    encoder->width = shape->at[shape->count - 1];
    return RLCORE_OK;
}

rlc_network_spec rlc_encoder_network(const rlc_encoder *encoder, bool for_critic)
{
    rlc_network_spec spec = {
        .body = encoder->settings->body,
        .channels = encoder->channels,
        .height = encoder->height,
        .width = encoder->width,
        .features = encoder->features,
        .lists = rlc_entries_spec(encoder),
    };
    if (for_critic) return spec;
    spec.features -= encoder->settings->spaces.critic_features;
    spec.lists.count -= encoder->settings->spaces.critic_lists;
    return spec;
}

rlc_observations rlc_encoder_blank(const rlc_encoder *encoder, rlcore_tape *tape, int32_t rows, int32_t sequences,
                                   bool with_mask)
{
    rlc_observations batch = {0};
    if (encoder->channels && encoder->spaces.bytes)
        batch.input.bytes =
            (rlc_byte_images){rows, (const uint8_t **)rlc_tape_scratch(tape, (int64_t)rows * encoder->channels *
                                                                                 (int64_t)sizeof(uint8_t *))};
    else if (encoder->channels)
        batch.input.image = rlc_tape_blank(tape, rows, encoder->channels * encoder->height * encoder->width);
    if (encoder->features) batch.input.features = rlc_tape_blank(tape, rows, encoder->features);
    if (rlc_encoder_memory_size(encoder))
        batch.input.memory = rlc_tape_blank(tape, sequences, rlc_encoder_memory_size(encoder));
    if (encoder->spaces.lists.count) rlc_entries_add_blanks(encoder, tape, rows, &batch);
    if (with_mask && encoder->spaces.masked) batch.mask = rlc_tape_blank(tape, rows, encoder->spaces.options);
    return batch;
}

/* Writes the row's floats from `first` on, `step` apart. */
static inline void write_floats(const rlc_encoder *encoder, const void *row, int32_t first, int32_t count, float *out,
                                int64_t step)
{
    const float *values = (const float *)row + first;
    if (!encoder->settings->normalise_observations) {
        for (int32_t i = 0; i < count; i++) out[i * step] = values[i];
        return;
    }
    for (int32_t i = 0; i < count; i++)
        out[i * step] = rlc_encoder_standardise(encoder, first - encoder->float_offset + i, values[i]);
}

/* The observation's own values, which can be bytes. */
static inline void write_values(const rlc_encoder *encoder, const void *row, float *out)
{
    const int32_t count = encoder->spaces.observation_count;
    if (!encoder->spaces.bytes) {
        write_floats(encoder, row, 0, count, out, 1);
        return;
    }
    const uint8_t *bytes = row;
    for (int32_t i = 0; i < count; i++) out[i] = rlc_byte_value(bytes[i]);
}

/* Hosts give channels first; the kernels want them last. */
static void write_image(const rlc_encoder *encoder, const rlc_network_input *input, int32_t row,
                        const void *const *frames)
{
    const int32_t plane = encoder->height * encoder->width, per_frame = encoder->spaces.observation_count / plane;
    for (int32_t channel = 0; channel < encoder->channels; channel++) {
        const void *frame = frames[channel / per_frame];
        const int32_t first = channel % per_frame * plane;
        if (input->image)
            write_floats(encoder, frame, first, plane, rlc_tensor_row(input->image, row) + channel, encoder->channels);
        else
            input->bytes.planes[(int64_t)row * encoder->channels + channel] = (const uint8_t *)frame + first;
    }
}

/* A final observation can leave a choice no option. Its episode was only cut short, so it is valued over them all. */
static void write_mask(const rlc_spaces *spaces, const void *row, float *mask)
{
    rlc_spaces_write_mask(spaces, row, mask);
    for (int32_t choice = 0; choice < spaces->choices; choice++) {
        const int32_t count = spaces->settings->discrete_actions.at[choice];
        int32_t forbidden = 0;
        while (forbidden < count && mask[forbidden] == 0) forbidden++;
        for (int32_t option = 0; forbidden == count && option < rlc_spaces_options_present(spaces, row, choice);
             option++)
            mask[option] = 1;
        mask += count;
    }
}

void rlc_encoder_write_any(const rlc_encoder *encoder, const rlc_observations *batch, int32_t row,
                           const void *const *frames)
{
    const rlc_spaces *spaces = &encoder->spaces;
    const int32_t stack = encoder->settings->frame_stack, extras = spaces->settings->extra_features;
    const void *newest = frames[stack - 1];
    if (encoder->channels) write_image(encoder, &batch->input, row, frames);
    if (batch->input.features) {
        float *out = rlc_tensor_row(batch->input.features, row);
        for (int32_t frame = 0; frame < stack && !encoder->channels; frame++, out += spaces->observation_count)
            write_values(encoder, frames[frame], out);
        if (extras) write_floats(encoder, newest, spaces->extras_offset / 4, extras, out, 1);
    }
    if (batch->newest) batch->newest[row] = newest;
    if (batch->mask) write_mask(spaces, newest, rlc_tensor_row(batch->mask, row));
}

void rlc_encoder_write_memory(const rlc_observations *batch, int32_t sequence, const float *memory)
{
    const rlcore_tensor *tensor = batch->input.memory;
    if (!tensor) return;
    if (memory)
        memcpy(rlc_tensor_row(tensor, sequence), memory, sizeof(float) * (size_t)tensor->columns);
    else
        memset(rlc_tensor_row(tensor, sequence), 0, sizeof(float) * (size_t)tensor->columns);
}

void rlc_encoder_visit(const rlc_encoder *encoder, rlc_visitor *visitor)
{
    if (!rlc_encoder_normalises(encoder)) return;
    rlc_entries_visit(encoder, visitor);
    if (!encoder->float_count) return;
    rlc_visit(visitor, "normaliser.mean", RLC_F32, encoder->normal, encoder->float_count);
    rlc_visit(visitor, "normaliser.scale", RLC_F32, encoder->normal + encoder->float_count, encoder->float_count);
}
