/* Turns observation rows into a network's input: stacks frames, scales bytes and standardises floats. */
#ifndef RLC_POLICY_ENCODER_H
#define RLC_POLICY_ENCODER_H

#include "base/copy.h"
#include "nn/normaliser.h"
#include "policy/behaviour.h"

typedef struct rlc_encoder {
    const rlc_behaviour_settings *settings;
    rlc_spaces spaces;
    int32_t channels, height, width;   /* of the stacked image; 0 without a torso */
    int32_t features;                  /* a critic's included */
    int32_t float_offset, float_count; /* the floats of a row that a normaliser covers, but for lists */
    int32_t normal_size;
    bool plain;    /* a row holds the network's inputs and nothing else: floats alone, and unstacked */
    float *normal; /* a frozen normaliser, which applies while normalise_observations is set; not owned */
} rlc_encoder;

/* A batch of observations on a tape. */
typedef struct rlc_observations {
    rlc_network_input input;
    rlcore_tensor *mask; /* [rows, options], or NULL */
    const void **newest; /* with lists: each row's latest observation */
} rlc_observations;

/* Checks the settings against each other. Keeps the pointer. */
rlcore_status rlc_encoder_init(rlc_encoder *encoder, const rlc_behaviour_settings *settings);

/* Floats in the frozen normaliser. */
static inline int32_t rlc_encoder_normal_size(const rlc_encoder *encoder)
{
    return encoder->normal_size;
}

static inline bool rlc_encoder_normalises(const rlc_encoder *encoder)
{
    return encoder->settings->normalise_observations && encoder->normal_size;
}

/* `index` counts the floats that the normaliser covers. */
static inline float rlc_encoder_standardise(const rlc_encoder *encoder, int32_t index, float value)
{
    const float *mean = encoder->normal, *scale = mean + encoder->float_count;
    return rlc_clamp((value - mean[index]) * scale[index], -RLC_NORMAL_LIMIT, RLC_NORMAL_LIMIT);
}

/* The network's inputs from a plain row. */
static inline void rlc_encoder_write_plain(const rlc_encoder *encoder, const float *row, float *restrict inputs)
{
    if (!encoder->settings->normalise_observations)
        rlc_copy_words(inputs, row, encoder->features);
    else
        for (int32_t i = 0; i < encoder->features; i++) inputs[i] = rlc_encoder_standardise(encoder, i, row[i]);
}

/* Floats of memory per slot. */
static inline int32_t rlc_encoder_memory_size(const rlc_encoder *encoder)
{
    return 2 * encoder->settings->body.lstm_size;
}

/* Bytes in a stack of observation rows. */
static inline int64_t rlc_encoder_stack_bytes(const rlc_encoder *encoder)
{
    return (int64_t)encoder->settings->frame_stack * encoder->spaces.row_bytes;
}

/* Whether a critic sees more than the policy. */
static inline bool rlc_encoder_informs_critic(const rlc_encoder *encoder)
{
    return encoder->settings->spaces.critic_features || encoder->settings->spaces.critic_lists;
}

/* A network's description with this input and no heads yet. */
rlc_network_spec rlc_encoder_network(const rlc_encoder *encoder, bool for_critic);

/* Tensors to fill with rlc_encoder_write() and rlc_encoder_write_memory(), if the tape is live. rlc_entries_pack()
 * comes last. */
rlc_observations rlc_encoder_blank(const rlc_encoder *encoder, rlcore_tape *tape, int32_t rows, int32_t sequences,
                                   bool with_mask);

/* `frames` points at frame_stack observation rows, oldest first. An image of bytes and lists are not copied yet, so
 * they must stay. */
void rlc_encoder_write_any(const rlc_encoder *encoder, const rlc_observations *batch, int32_t row,
                           const void *const *frames);

/* The same, with the usual case inline: at a few floats a row, the call would cost more than the copy. */
static inline void rlc_encoder_write(const rlc_encoder *encoder, const rlc_observations *batch, int32_t row,
                                     const void *const *frames)
{
    if (encoder->plain)
        rlc_encoder_write_plain(encoder, frames[0], rlc_tensor_row(batch->input.features, row));
    else
        rlc_encoder_write_any(encoder, batch, row, frames);
}

/* NULL `memory` is an episode's first: zeros. Does nothing without an LSTM. */
void rlc_encoder_write_memory(const rlc_observations *batch, int32_t sequence, const float *memory);

void rlc_encoder_visit(const rlc_encoder *encoder, rlc_visitor *visitor);

/* ---- Lists of entities ---- */

/* Checks the lists against the network's settings. */
rlcore_status rlc_entries_init(rlc_encoder *encoder);

/* Every list, and no choices. */
rlc_lists_spec rlc_entries_spec(const rlc_encoder *encoder);

/* Inputs are numbered: the floats that the row's normaliser covers, then those of one entry of each list. Past the last
 * list, this gives their count. */
int32_t rlc_first_entry_input(const rlc_encoder *encoder, int32_t list);

/* The list that an input belongs to, or -1. */
int32_t rlc_list_of_input(const rlc_encoder *encoder, int32_t input);

static inline int32_t rlc_input_count(const rlc_encoder *encoder)
{
    return encoder->normal_size / 2;
}

/* Where a list's means, and then its scales, lie in the frozen normaliser. Past the last list, where that ends. */
int32_t rlc_entries_normal_at(const rlc_encoder *encoder, int32_t list);

/* Writes the network's inputs for each entry that a row has in a list, `stride` apart. Returns how many there are. */
int32_t rlc_entries_write(const rlc_encoder *encoder, int32_t list, const void *row, float *out, int64_t stride);

/* Adds room for the lists to a blank batch. */
void rlc_entries_add_blanks(const rlc_encoder *encoder, rlcore_tape *tape, int32_t rows, rlc_observations *batch);

/* Fills that room from the rows that the batch has noted. */
void rlc_entries_pack(const rlc_encoder *encoder, const rlc_observations *batch);

void rlc_entries_visit(const rlc_encoder *encoder, rlc_visitor *visitor);

#endif
