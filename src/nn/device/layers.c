#include "nn/device/layers.h"

/* The order of a layer's parameters. */
enum { LAYER_WEIGHT, LAYER_BIAS, NORM_WEIGHT, NORM_BIAS };

int32_t rlc_device_input_width(const rlcore_network *network)
{
    const rlc_network_spec *spec = &network->spec;
    return network->torso.count ? spec->channels * spec->height * spec->width : spec->features;
}

int32_t rlc_unpooled_width(const rlc_layer *layer)
{
    if (layer->kind != RLC_LAYER_CONVOLUTION || !layer->stage->layer.pool.kernel) return 0;
    return rlc_window_inputs(&layer->stage->layer.pool);
}

/* `flat` is the weights or their gradients. */
static rlc_device_rows parameter_in(const rlc_device_pass *pass, float *flat, int32_t index, int32_t which)
{
    const rlcore_network *network = pass->network;
    const int32_t number = network->layers[index].first_parameter + which;
    return (rlc_device_rows){flat + network->details[number].offset, network->parameters.tensors[number].stride};
}

static float *weights_of(const rlc_device_pass *pass, int32_t index, int32_t which)
{
    return parameter_in(pass, pass->weights, index, which).values;
}

static float *weight_gradients_of(const rlc_device_pass *pass, int32_t index, int32_t which)
{
    return parameter_in(pass, pass->weight_gradients, index, which).values;
}

static rlc_device_rows input_rows(const rlc_device_pass *pass, int32_t index)
{
    return (rlc_device_rows){pass->inputs[index].values, pass->inputs[index].width};
}

static rlc_device_rows gradient_rows(const rlc_device_pass *pass, int32_t index)
{
    return (rlc_device_rows){rlc_device_gradient(pass, index), pass->inputs[index].width};
}

/* ---- Convolutions ------------------------------------------------------------------------------------------------ */

static float *input_row(const rlc_device_pass *pass, int32_t index, int32_t row)
{
    return pass->inputs[index].values + (int64_t)row * pass->inputs[index].width;
}

static rlc_device_convolution convolution_of(const rlc_device_pass *pass, int32_t index, int32_t first, int32_t count)
{
    const rlc_stage *stage = pass->network->layers[index].stage;
    return (rlc_device_convolution){.window = stage->layer.window,
                                    .images = count,
                                    .filters = stage->filters,
                                    .rectify_input = stage->layer.rectify_input,
                                    .x = input_row(pass, index, first),
                                    .weight = parameter_in(pass, pass->weights, index, LAYER_WEIGHT)};
}

static rlc_device_pool pool_of(const rlc_device_pass *pass, int32_t index, int32_t first, int32_t count)
{
    const rlc_layer *layer = &pass->network->layers[index];
    return (rlc_device_pool){layer->stage->layer.pool, count,
                             pass->inputs[index].winners + (int64_t)first * layer->outputs};
}

void rlc_device_convolve(const rlc_device_pass *pass, int32_t index, int32_t first, int32_t count)
{
    const rlc_stage *stage = pass->network->layers[index].stage;
    const rlc_device_convolution convolution = convolution_of(pass, index, first, count);
    float *y = input_row(pass, index + 1, first);
    RLC_QUEUE(pass->device, convolve, &convolution, weights_of(pass, index, LAYER_BIAS),
              stage->residual ? input_row(pass, index - 1, first) : NULL,
              stage->layer.pool.kernel ? pass->unpooled : y);
    if (!stage->layer.pool.kernel) return;
    const rlc_device_pool pooling = pool_of(pass, index, first, count);
    RLC_QUEUE(pass->device, max_pool, &pooling, pass->unpooled, y);
}

static void convolution_there(const rlc_device_pass *pass, int32_t index)
{
    rlc_device_convolve(pass, index, 0, pass->rows);
}

static void convolution_back(const rlc_device_pass *pass, int32_t index, bool to_input)
{
    const rlc_layer *layer = &pass->network->layers[index];
    const rlc_device_convolution convolution = convolution_of(pass, index, 0, pass->rows);
    const float *dy = rlc_device_gradient(pass, index + 1);
    if (layer->stage->layer.pool.kernel) {
        const rlc_device_pool pooling = pool_of(pass, index, 0, pass->rows);
        RLC_QUEUE(pass->device, max_pool_back, &pooling, dy, pass->unpooled);
        dy = pass->unpooled;
    }
    RLC_QUEUE(pass->device, convolve_back_to_weight, &convolution, dy, weight_gradients_of(pass, index, LAYER_WEIGHT),
              weight_gradients_of(pass, index, LAYER_BIAS), pass->adds);
    const bool skipped = layer[1].kind == RLC_LAYER_CONVOLUTION && layer[1].stage->residual;
    if (to_input)
        RLC_QUEUE(pass->device, convolve_back_to_x, &convolution, dy,
                  skipped ? rlc_device_gradient(pass, index + 2) : NULL, rlc_device_gradient(pass, index));
}

/* ---- From a torso to rows ---------------------------------------------------------------------------------------- */

static rlc_device_map map_of(const rlc_device_pass *pass, int32_t columns, rlc_device_rows from, rlc_device_rows to,
                             rlc_activation activation)
{
    return (rlc_device_map){.rows = pass->rows, .columns = columns, .from = from, .to = to, .activation = activation};
}

/* The channels are first already. */
static void flatten_there(const rlc_device_pass *pass, int32_t index)
{
    const rlc_device_map map =
        map_of(pass, pass->inputs[index].width, input_rows(pass, index), input_rows(pass, index + 1), RLC_RELU);
    RLC_QUEUE(pass->device, activate, &map);
}

static void flatten_back(const rlc_device_pass *pass, int32_t index, bool to_input)
{
    rlc_device_map map =
        map_of(pass, pass->inputs[index].width, gradient_rows(pass, index + 1), gradient_rows(pass, index), RLC_RELU);
    map.results = pass->inputs[index + 1].values;
    if (to_input) RLC_QUEUE(pass->device, activate_back, &map);
}

/* Between unpadded rows, and their place in wider ones. */
static void copy_columns(const rlc_device_pass *pass, rlc_device_rows part, rlc_device_rows whole, int32_t first,
                         bool joins)
{
    whole.values += first;
    const rlc_device_map map = map_of(pass, part.stride, joins ? part : whole, joins ? whole : part, RLC_IDENTITY);
    RLC_QUEUE(pass->device, activate, &map);
}

static void join_there(const rlc_device_pass *pass, int32_t index)
{
    const rlc_device_rows features = {pass->features, pass->network->spec.features};
    copy_columns(pass, input_rows(pass, index), input_rows(pass, index + 1), 0, true);
    copy_columns(pass, features, input_rows(pass, index + 1), pass->inputs[index].width, true);
}

static void join_back(const rlc_device_pass *pass, int32_t index, bool to_input)
{
    const rlc_device_rows features = {pass->features, pass->network->spec.features};
    if (to_input) copy_columns(pass, gradient_rows(pass, index), gradient_rows(pass, index + 1), 0, false);
    copy_columns(pass, features, gradient_rows(pass, index + 1), pass->inputs[index].width, false);
}

/* ---- Dense layers ------------------------------------------------------------------------------------------------ */

static rlc_device_norm norm_of(const rlc_device_pass *pass, int32_t index)
{
    return (rlc_device_norm){.rows = pass->rows,
                             .columns = pass->inputs[index + 1].width,
                             .x = pass->inputs[index].standardised,
                             .inverse_deviations = pass->inputs[index].inverse_deviations,
                             .weight = weights_of(pass, index, NORM_WEIGHT),
                             .bias = weights_of(pass, index, NORM_BIAS),
                             .eps = RLC_LAYER_NORM_EPS};
}

static rlc_device_map activation_in_place(const rlc_device_pass *pass, int32_t index, rlc_device_rows rows)
{
    const rlc_layer *layer = &pass->network->layers[index];
    rlc_device_map map = map_of(pass, rows.stride, rows, rows, layer->activation);
    map.slope = layer->slope;
    return map;
}

static void dense_there(const rlc_device_pass *pass, int32_t index)
{
    const bool normalises = pass->network->layers[index].kind == RLC_LAYER_NORMALISED;
    const rlc_device_rows x = input_rows(pass, index), y = input_rows(pass, index + 1);
    const rlc_device_rows sums = {normalises ? pass->inputs[index].standardised : y.values, y.stride};
    const rlc_device_rows weight = parameter_in(pass, pass->weights, index, LAYER_WEIGHT);
    RLC_QUEUE(
        pass->device, multiply,
        &(rlc_device_product){pass->rows, y.stride, x.stride, x, weight, sums, .b_transposed = y.stride <= RLC_NARROW});
    rlc_device_map map = activation_in_place(pass, index, sums);
    map.bias = weights_of(pass, index, LAYER_BIAS);
    if (normalises) {
        const rlc_device_norm norm = norm_of(pass, index);
        map.activation = RLC_IDENTITY;
        RLC_QUEUE(pass->device, activate, &map);
        RLC_QUEUE(pass->device, normalise, &norm, y.values);
        map = activation_in_place(pass, index, y);
    }
    RLC_QUEUE(pass->device, activate, &map);
}

static void sum_into_gradient(const rlc_device_pass *pass, int32_t index, const float *factors, int32_t which)
{
    const rlc_device_rows dy = gradient_rows(pass, index + 1);
    if (pass->weight_gradients)
        RLC_QUEUE(pass->device, sum_columns, pass->rows, dy.stride, dy.values, factors,
                  weight_gradients_of(pass, index, which), pass->adds);
}

static void dense_back(const rlc_device_pass *pass, int32_t index, bool to_input)
{
    const rlc_device_rows x = input_rows(pass, index), dy = gradient_rows(pass, index + 1);
    const bool row_per_output = dy.stride <= RLC_NARROW;
    rlc_device_map map = activation_in_place(pass, index, dy);
    map.results = pass->inputs[index + 1].values;
    RLC_QUEUE(pass->device, activate_back, &map);
    if (pass->network->layers[index].kind == RLC_LAYER_NORMALISED) {
        const rlc_device_norm norm = norm_of(pass, index);
        sum_into_gradient(pass, index, norm.x, NORM_WEIGHT);
        sum_into_gradient(pass, index, NULL, NORM_BIAS);
        RLC_QUEUE(pass->device, normalise_back, &norm, dy.values);
    }
    sum_into_gradient(pass, index, NULL, LAYER_BIAS);
    if (pass->weight_gradients) {
        const rlc_device_rows a = row_per_output ? dy : x, b = row_per_output ? x : dy;
        RLC_QUEUE(pass->device, multiply,
                  &(rlc_device_product){a.stride, b.stride, pass->rows, a, b,
                                        parameter_in(pass, pass->weight_gradients, index, LAYER_WEIGHT),
                                        .a_transposed = true, .adds = pass->adds});
    }
    if (to_input)
        RLC_QUEUE(pass->device, multiply,
                  &(rlc_device_product){pass->rows, x.stride, dy.stride, dy,
                                        parameter_in(pass, pass->weights, index, LAYER_WEIGHT),
                                        gradient_rows(pass, index), .b_transposed = !row_per_output});
}

/* ---- By kind ----------------------------------------------------------------------------------------------------- */

typedef struct device_kind {
    void (*forward)(const rlc_device_pass *pass, int32_t index);
    void (*backward)(const rlc_device_pass *pass, int32_t index, bool to_input);
} device_kind;

static const device_kind device_kinds[RLC_LAYER_KINDS] = {
    [RLC_LAYER_CONVOLUTION] = {convolution_there, convolution_back},
    [RLC_LAYER_FLATTEN] = {flatten_there, flatten_back},
    [RLC_LAYER_JOIN] = {join_there, join_back},
    [RLC_LAYER_DENSE] = {dense_there, dense_back},
    [RLC_LAYER_NORMALISED] = {dense_there, dense_back},
};

bool rlc_device_runs(const rlc_layer *layer)
{
    return device_kinds[layer->kind].forward;
}

void rlc_device_forward(const rlc_device_pass *pass, int32_t index)
{
    device_kinds[pass->network->layers[index].kind].forward(pass, index);
}

void rlc_device_backward(const rlc_device_pass *pass, int32_t index, bool to_input)
{
    device_kinds[pass->network->layers[index].kind].backward(pass, index, to_input);
}
