/* Each kind of layer as calls to a device, forward and backward. */
#ifndef RLC_NN_DEVICE_LAYERS_H
#define RLC_NN_DEVICE_LAYERS_H

#include "nn/layout.h"
#include "tensor/device/resident.h"

/* A layer's input, in unpadded rows, and what the layer keeps for its backward pass. */
typedef struct rlc_device_input {
    float *values;
    int32_t width;
    uint8_t *winners;                         /* of a pool */
    float *standardised, *inverse_deviations; /* of a layer normalisation */
} rlc_device_input;

/* A residual layer's gradient is needed until two layers later. */
enum { RLC_GRADIENT_BUFFERS = 3 };

typedef struct rlc_device_pass {
    rlc_device *device;
    const rlcore_network *network;
    int32_t rows;
    rlc_device_input *inputs; /* one for each layer, and then the last one's output */
    float *features;          /* that join a torso's output, and later their gradient */
    float *unpooled;          /* a convolution's result before its pool, or the gradient of that */
    float *gradients[RLC_GRADIENT_BUFFERS];

    float *weights;
    float *weight_gradients; /* NULL for a frozen network */
    bool adds;               /* to those */
} rlc_device_pass;

bool rlc_device_runs(const rlc_layer *layer);

int32_t rlc_device_input_width(const rlcore_network *network);

/* 0 for a layer without a pool. */
int32_t rlc_unpooled_width(const rlc_layer *layer);

/* The gradient of input number `index`. */
static inline float *rlc_device_gradient(const rlc_device_pass *pass, int32_t index)
{
    return pass->gradients[index % RLC_GRADIENT_BUFFERS];
}

/* Layer number `index`, if it is a convolution, on some of the rows. */
void rlc_device_convolve(const rlc_device_pass *pass, int32_t index, int32_t first, int32_t count);

void rlc_device_forward(const rlc_device_pass *pass, int32_t index);

/* It can spoil the gradient of its output. */
void rlc_device_backward(const rlc_device_pass *pass, int32_t index, bool to_input);

#endif
