#include "nn/inference.h"

#include "nn/layout.h"
#include "tensor/op.h"

/* The kernel takes hidden layers of one activation, and then the heads. */
static bool can_follow(const rlc_layer *layer, const rlc_layer *before)
{
    switch (layer->kind) {
    case RLC_LAYER_OWN:
    case RLC_LAYER_JOIN:
    case RLC_LAYER_HEAD:
    case RLC_LAYER_FREE: return true;
    case RLC_LAYER_ENTRIES: return !layer->attention_heads;
    case RLC_LAYER_DENSE:
        return !before || before->kind != RLC_LAYER_DENSE ||
               (layer->activation == before->activation && layer->slope == before->slope);
    default: return false;
    }
}

bool rlc_inference_suits(const rlcore_network *network)
{
    for (int32_t i = 0; i < network->layer_count; i++)
        if (!can_follow(&network->layers[i], i ? &network->layers[i - 1] : NULL)) return false;
    return !network->device_layers;
}

/* Returns the width of the widest hidden layer. */
static int32_t take_layers(rlc_inference *inference, const rlcore_network *network, int32_t heads)
{
    rlc_dense_stack *stack = &inference->stack;
    int32_t widest = 0;
    for (const rlc_layer *layer = network->layers; layer < network->layers + network->layer_count; layer++) {
        const bool is_stacked = layer->kind == RLC_LAYER_DENSE || layer->kind == RLC_LAYER_HEAD;
        if (is_stacked && !stack->parameters) stack->parameters = &network->frozen[layer->first_parameter];
        if (layer->kind == RLC_LAYER_DENSE) {
            stack->hidden++;
            stack->activation = layer->activation;
            stack->slope = layer->slope;
            widest = rlc_max(widest, layer->outputs);
        } else if (layer->kind == RLC_LAYER_FREE) {
            inference->free = &network->frozen[layer->first_parameter];
            inference->width += layer->outputs;
        } else if (is_stacked && layer->number < heads) {
            stack->heads++;
            inference->width += layer->outputs;
        }
    }
    return widest;
}

static rlcore_status add_entry_memory(rlc_inference *inference, const rlcore_context *context, int32_t room)
{
    const rlc_lists_spec *lists = &inference->network->spec.lists;
    const int64_t stride = rlc_stride_for(lists->width);
    int32_t inputs = 0;
    for (int32_t i = 0; i < lists->count; i++) inputs = rlc_max(inputs, lists->inputs[i]);
    RLC_NEW_BULK(context, inference->entries, (int64_t)room * inputs + RLC_LANES);
    RLC_NEW_BULK(context, inference->own, stride + RLC_LANES);
    RLC_NEW_BULK(context, inference->embedded, room * stride + RLC_LANES);
    RLC_NEW_BULK(context, inference->encoded, room * stride + RLC_LANES);
    return RLCORE_OK;
}

rlcore_status rlc_inference_init(rlc_inference *inference, const rlcore_context *context, const rlcore_network *network,
                                 int32_t heads, int32_t rows, int32_t features, int32_t room)
{
    const rlc_kernels *kernels = network->kernels;
    const int32_t pooled = rlc_encoded_width(network), stride = rlc_stride_for(pooled + features);
    *inference = (rlc_inference){
        .kernels = kernels,
        .network = network,
        .input = {.rows = rows, .columns = pooled + network->spec.features, .stride = stride},
        .features = {.rows = rows, .columns = features, .stride = stride},
    };
    const int32_t widest = take_layers(inference, network, heads);
    inference->for_one_row = (widest > RLC_SHORT_ROW ? kernels : rlc_kernels_for_one_row(kernels))->acting;
    const int64_t hidden_span = rlc_tensor_span(&(rlcore_tensor){.rows = rows, .stride = rlc_stride_for(widest)});
    RLC_NEW_BULK(context, inference->input.data, rlc_tensor_span(&inference->input) + RLC_LANES);
    for (int32_t i = 0; i < 2; i++) RLC_NEW_BULK(context, inference->stack.scratch[i], hidden_span + RLC_LANES);
    inference->features.data = inference->input.data + pooled;
    return pooled ? add_entry_memory(inference, context, room) : RLCORE_OK;
}

void rlc_inference_free(rlc_inference *inference, const rlcore_context *context)
{
    float *blocks[] = {
        inference->input.data, inference->stack.scratch[0], inference->stack.scratch[1], inference->entries,
        inference->own,        inference->embedded,         inference->encoded};
    for (int32_t i = 0; i < RLC_COUNT_OF(blocks); i++) rlc_free(context, blocks[i]);
}

/* `layer` is a weight, followed by its bias. */
static inline rlc_product layer_product(const rlcore_tensor *layer, rlc_matrix x, float *y, int64_t y_stride)
{
    rlc_product product = rlc_product_of(x, false, rlc_values_of(layer), layer[1].columns <= RLC_NARROW, y, y_stride);
    product.start = layer[1].data;
    return product;
}

void rlc_inference_pool(const rlc_inference *inference, int32_t row, int32_t list, int32_t count)
{
    const rlcore_network *network = inference->network;
    const rlc_lists_spec *lists = &network->spec.lists;
    const rlc_layer *layers = network->layers + 2 * (int64_t)list; /* the features' part, then the entries' */
    const rlcore_tensor *own = &network->frozen[layers[0].first_parameter],
                        *shared = &network->frozen[layers[1].first_parameter];
    const int32_t stride = rlc_stride_for(lists->width);
    const rlc_matrix entries = {inference->entries, count, lists->inputs[list], lists->inputs[list]};
    const rlc_matrix embedded = {inference->embedded, count, lists->width, stride};
    if (count) {
        rlc_product first = rlc_product_of(entries, false, rlc_values_of(shared), false, inference->embedded, stride);
        rlc_product second = layer_product(shared + 1, embedded, inference->encoded, stride);
        if (network->spec.features)
            inference->for_one_row->run_stack(&(rlc_dense_stack){own, .heads = 1},
                                              rlc_tensor_row(&inference->features, row), inference->own);
        first.start = network->spec.features ? inference->own : own->data;
        first.rectify = second.rectify = true;
        inference->kernels->product->gemm(&first);
        inference->kernels->product->gemm(&second);
    }
    inference->kernels->rows->pool(&(rlc_matrix){inference->encoded, count, lists->width, stride},
                                   rlc_tensor_row(&inference->input, row) + (int64_t)list * layers[1].outputs);
}

static rlc_matrix run_hidden(const rlc_inference *inference, const rlcore_tensor *layer, rlc_matrix x, float *y)
{
    const rlc_activation activation = inference->stack.activation;
    const int32_t stride = rlc_stride_for(layer[1].columns);
    rlc_product product = layer_product(layer, x, y, stride);
    product.rectify = rlc_rectifies(activation);
    product.slope = inference->stack.slope;
    inference->kernels->sparse->gemm(&product);
    if (!product.rectify) {
        const rlc_elements all = {rlc_round_up((int64_t)x.rows * stride, RLC_LANES), y, y, y, .out = y};
        inference->kernels->elementwise->of[activation].forward(&all);
    }
    return (rlc_matrix){y, x.rows, product.columns, stride};
}

void rlc_inference_run(const rlc_inference *inference, int32_t rows, float *outputs)
{
    if (rows == 1) {
        rlc_inference_run_one(inference, outputs);
        return;
    }
    const rlc_dense_stack *stack = &inference->stack;
    const rlcore_tensor *layer = stack->parameters;
    rlc_matrix x = rlc_values_of(&inference->input);
    x.rows = rows;
    for (int32_t i = 0; i < stack->hidden; i++, layer += 2) x = run_hidden(inference, layer, x, stack->scratch[i & 1]);
    for (int32_t i = 0; i < stack->heads; i++, layer += 2) {
        const rlc_product product = layer_product(layer, x, outputs, inference->width);
        inference->kernels->sparse->gemm(&product);
        outputs += product.columns;
    }
    for (int32_t row = 0; inference->free && row < rows; row++, outputs += inference->width)
        rlc_copy_words(outputs, inference->free->data, inference->free->columns);
}
