#include "nn/device/check.h"

#include "nn/device/placement.h"
#include "nn/layout.h"
#include "tensor/device/resident.h"

enum { CHECK_ROWS = 2, CHECK_CHANNELS = 2, CHECK_HEIGHT = 5, CHECK_WIDTH = 6, CHECK_FEATURES = 3 };

/* Relative to an array's norm. Rounding leaves about a millionth, and products of lower precision a thousandth. */
#define CHECK_TOLERANCE 1e-4

static const rlc_network_spec checked_spec = {
    .body =
        {.torso = "deep", .hidden = {1, {12}}, .activation = RLC_TANH, .layer_norm = true, .initialiser = RLC_INIT_HE},
    .channels = CHECK_CHANNELS,
    .height = CHECK_HEIGHT,
    .width = CHECK_WIDTH,
    .features = CHECK_FEATURES,
    .heads = {{"output", 2, 1}},
    .trainable = true,
};

typedef struct checked_side {
    rlcore_network *network;
    rlcore_tape *tape;
} checked_side;

static rlcore_status record_checked_pass(const checked_side *side, rlc_random *random)
{
    uint8_t bytes[CHECK_ROWS * CHECK_CHANNELS][CHECK_HEIGHT * CHECK_WIDTH];
    const uint8_t *planes[RLC_COUNT_OF(bytes)];
    float features[CHECK_ROWS * CHECK_FEATURES];
    for (int32_t plane = 0; plane < RLC_COUNT_OF(bytes); plane++) {
        planes[plane] = bytes[plane];
        for (int32_t i = 0; i < RLC_COUNT_OF(*bytes); i++) bytes[plane][i] = (uint8_t)rlc_random_below(random, 256);
    }
    rlc_random_normals(random, RLC_COUNT_OF(features), features);
    rlcore_tape *tape = side->tape;
    const rlc_network_input input = {.bytes = {CHECK_ROWS, planes},
                                     .features = rlc_op_load(tape, CHECK_ROWS, CHECK_FEATURES, features)};
    rlcore_tensor *outputs = rlc_network_forward(side->network, tape, &input, false).heads[0];
    return rlcore_tape_backward(tape, rlcore_op_sum(tape, rlcore_op_square(tape, outputs)));
}

/* On the CPU if `device` is NULL. */
static rlcore_status compute_gradients(const rlcore_context *context, rlc_device *device, checked_side *side)
{
    rlc_random random = rlc_random_seeded(1, RLC_STREAM_WEIGHTS);
    RLC_TRY(rlc_network_create(context, &checked_spec, &side->network));
    RLC_TRY(rlc_network_initialise(side->network, &random));
    if (device) RLC_TRY(rlc_network_place(side->network, device));
    RLC_TRY(rlc_tape_create(context, false, &side->tape));
    rlc_tape_begin_sizing_on(side->tape, device);
    RLC_TRY(record_checked_pass(side, &random));
    RLC_TRY(rlc_tape_end_sizing(side->tape));
    RLC_TRY(record_checked_pass(side, &random));
    return rlc_resident_fetch(side->network->parameters.resident_gradients);
}

static rlcore_status compare_sides(rlc_device *device, checked_side *ours, checked_side *theirs)
{
    RLC_TRY(compute_gradients(device->context, NULL, ours));
    RLC_TRY(compute_gradients(device->context, device, theirs));
    for (int32_t i = 0; i < ours->network->parameters.count; i++) {
        const rlcore_tensor *want = &ours->network->parameters.tensors[i],
                            *got = &theirs->network->parameters.tensors[i];
        double errors = 0, squares = 0;
        for (int64_t at = 0; at < rlc_tensor_span(want); at++) {
            const double value = want->gradient[at], error = got->gradient[at] - value;
            errors += error * error;
            squares += value * value;
        }
        if (errors <= CHECK_TOLERANCE * CHECK_TOLERANCE * squares) continue;
        return rlc_fail(RLCORE_ERROR_SYSTEM,
                        "%s is refused: in a test pass, its gradient of %s differs from the CPU's by %s of its size",
                        device->name, ours->network->details[i].name,
                        rlc_float_text((float)sqrt(errors / squares)).text);
    }
    return RLCORE_OK;
}

rlcore_status rlc_device_check(rlc_device *device)
{
    checked_side sides[2] = {0};
    const rlcore_status status = compare_sides(device, &sides[0], &sides[1]);
    for (int32_t i = 0; i < RLC_COUNT_OF(sides); i++) {
        rlcore_tape_destroy(sides[i].tape);
        rlcore_network_destroy(sides[i].network);
    }
    return status;
}
