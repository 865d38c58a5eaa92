/* A kind of layer is two functions: one runs it, and one adds it and its parameters to a network. */
#include "nn/layers.h"

#include "nn/entity_layers.h"
#include "tensor/ops/split.h"

static rlcore_tensor *run_convolution(rlc_pass *pass, const rlc_layer *layer, rlcore_tensor *parameters)
{
    if (layer->first_parameter == 0 && pass->input->bytes.count)
        return rlc_op_convolve_bytes(pass->tape, pass->input->bytes, &parameters[0], &parameters[1],
                                     &layer->stage->layer);
    rlcore_tensor *added = layer->stage->residual ? pass->previous_x : NULL;
    return rlc_op_convolve(pass->tape, pass->x, &parameters[0], &parameters[1], added, &layer->stage->layer);
}

static rlcore_status add_convolution(rlcore_network *network, const char *name, const rlc_stage *stage)
{
    const int32_t side = stage->layer.window.kernel, channels = stage->layer.window.channels;
    const int32_t taps = rlc_window_taps(&stage->layer.window);
    const int32_t outputs = stage->filters * rlc_window_positions(rlc_last_window(&stage->layer));
    const int64_t tap = rlc_stride_for(stage->filters), pixel = channels * tap;
    const rlc_array view = {RLC_F32, NULL, 4, {stage->filters, channels, side, side}, {1, tap, side * pixel, pixel}};
    rlc_add_layer(network, (rlc_layer){run_convolution, RLC_LAYER_CONVOLUTION, outputs, .stage = stage});
    network->work += (int64_t)taps * stage->filters * rlc_window_positions(&stage->layer.window);
    RLC_TRY(rlc_add_tensor(network, name, "weight", taps, stage->filters, view,
                           (rlc_start){RLC_ROLE_WEIGHT, taps, RLC_RELU_GAIN}));
    return rlc_add_bias(network, name, stage->filters, taps);
}

/* PyTorch flattens channels first, and the next layer's weights are in its order. */
static rlcore_tensor *run_flatten(rlc_pass *pass, const rlc_layer *layer, rlcore_tensor *parameters)
{
    (void)parameters;
    return rlc_op_flatten(pass->tape, pass->x, layer->stage->filters);
}

static rlcore_tensor *run_join_features(rlc_pass *pass, const rlc_layer *layer, rlcore_tensor *parameters)
{
    (void)layer, (void)parameters;
    return rlcore_op_concat(pass->tape, pass->x, pass->input->features);
}

static rlcore_status add_torso(rlcore_network *network)
{
    const rlc_torso *torso = &network->torso;
    for (int32_t i = 0; i < torso->count; i++)
        RLC_TRY(add_convolution(network, rlc_numbered_name("torso", i, "").text, &torso->stages[i]));
    rlc_add_layer(network, (rlc_layer){run_flatten, RLC_LAYER_FLATTEN, torso->outputs,
                                       .stage = &torso->stages[torso->count - 1]});
    return RLCORE_OK;
}

static rlcore_tensor *run_dense(rlc_pass *pass, const rlc_layer *layer, rlcore_tensor *parameters)
{
    return rlc_op_dense(pass->tape, pass->x, &parameters[0], &parameters[1], layer->activation, layer->slope);
}

/* Adds `layer` with a weight and a bias. */
static rlcore_status add_linear(rlcore_network *network, const char *name, rlc_layer layer, rlc_start start)
{
    rlc_add_layer(network, layer);
    RLC_TRY(rlc_add_matrix(network, name, "weight", start.fan_in, layer.outputs, layer.outputs <= RLC_NARROW, start));
    return rlc_add_bias(network, name, layer.outputs, start.fan_in);
}

static rlcore_tensor *run_normalised_dense(rlc_pass *pass, const rlc_layer *layer, rlcore_tensor *parameters)
{
    rlcore_tensor *x = rlc_op_dense(pass->tape, pass->x, &parameters[0], &parameters[1], RLC_IDENTITY, 0);
    x = rlcore_op_layer_norm(pass->tape, x, &parameters[2], &parameters[3], RLC_LAYER_NORM_EPS);
    return rlc_op_activate(pass->tape, x, layer->activation, layer->slope);
}

static rlcore_status add_hidden(rlcore_network *network, int32_t number, int32_t inputs, int32_t outputs)
{
    const rlc_body_settings *body = &network->spec.body;
    const rlc_layer layer = {
        .run = body->layer_norm ? run_normalised_dense : run_dense,
        .kind = body->layer_norm ? RLC_LAYER_NORMALISED : RLC_LAYER_DENSE,
        .outputs = outputs,
        .activation = (rlc_activation)body->activation,
        .slope = body->activation == RLC_LEAKY_RELU ? (float)body->leaky_slope : 0,
    };
    RLC_TRY(add_linear(network, rlc_numbered_name("hidden", number, "").text, layer,
                       (rlc_start){RLC_ROLE_WEIGHT, inputs, RLC_RELU_GAIN}));
    if (!body->layer_norm) return RLCORE_OK;
    const rlc_layer_name norm = rlc_numbered_name("hidden", number, ".norm");
    RLC_TRY(rlc_add_constant(network, norm.text, "weight", outputs, 1));
    return rlc_add_constant(network, norm.text, "bias", outputs, 0);
}

static rlcore_tensor *run_lstm(rlc_pass *pass, const rlc_layer *layer, rlcore_tensor *parameters)
{
    const rlc_network_input *input = pass->input;
    pass->output.memory = rlcore_op_lstm(pass->tape, pass->x, parameters, input->memory, input->lengths, NULL);
    return rlcore_op_columns(pass->tape, pass->output.memory, 0, layer->outputs);
}

static rlcore_status add_lstm(rlcore_network *network, int32_t inputs, int32_t size)
{
    const int32_t gates = 4 * size;
    /* PyTorch scales all of an LSTM's parameters by its own size. */
    const int32_t fan_in = network->spec.body.initialiser == RLC_INIT_PYTORCH ? size : inputs;
    rlc_add_layer(network, (rlc_layer){run_dense, RLC_LAYER_DENSE, gates, .activation = RLC_IDENTITY});
    RLC_TRY(rlc_add_matrix(network, "lstm", "weight_ih", inputs, gates, gates <= RLC_NARROW,
                           (rlc_start){RLC_ROLE_WEIGHT, fan_in, 1}));
    RLC_TRY(rlc_add_gate_bias(network, "lstm", size));
    rlc_add_layer(network, (rlc_layer){.run = run_lstm, .outputs = size});
    return rlc_add_matrix(network, "lstm", "weight_hh", size, gates, false, (rlc_start){RLC_ROLE_WEIGHT, size, 1});
}

/* Every head reads the same features, so each hands them on. */
static rlcore_tensor *run_head(rlc_pass *pass, const rlc_layer *layer, rlcore_tensor *parameters)
{
    if (!pass->output.heads[layer->number]) pass->output.heads[layer->number] = run_dense(pass, layer, parameters);
    return pass->x;
}

/* Two narrow heads run as one where that lets the layer before them split its gradient. */
static rlcore_tensor *run_first_of_two_heads(rlc_pass *pass, const rlc_layer *layer, rlcore_tensor *parameters)
{
    rlcore_tape *tape = pass->tape;
    if (!RLC_HAS_SHORTCUTS || !pass->x || !rlc_split_suits_head(pass->x, layer[0].outputs + layer[1].outputs))
        return run_head(pass, layer, parameters);
    rlcore_tensor *weight = rlc_op_stack(tape, &parameters[0], &parameters[2]);
    rlcore_tensor *bias = rlcore_op_concat(tape, &parameters[1], &parameters[3]);
    rlcore_tensor *both = bias ? rlc_op_dense(tape, pass->x, weight, bias, RLC_IDENTITY, 0) : NULL;
    pass->output.heads[0] = rlcore_op_columns(tape, both, 0, layer[0].outputs);
    pass->output.heads[1] = rlcore_op_columns(tape, both, layer[0].outputs, layer[1].outputs);
    return pass->x;
}

static rlcore_status add_head(rlcore_network *network, int32_t number, int32_t inputs)
{
    const rlc_head_spec *head = &network->spec.heads[number];
    RLC_TRY(rlc_check_integer("the number of a network's outputs", head->size, 0, RLC_MAX_INPUTS));
    if (!head->size) return RLCORE_OK;
    const rlc_layer layer = {.run = !number && head[1].size ? run_first_of_two_heads : run_head,
                             .kind = RLC_LAYER_HEAD,
                             .outputs = head->size,
                             .activation = RLC_IDENTITY,
                             .number = number};
    return add_linear(network, head->name, layer, (rlc_start){RLC_ROLE_HEAD_WEIGHT, inputs, head->gain});
}

static rlcore_tensor *run_free_row(rlc_pass *pass, const rlc_layer *layer, rlcore_tensor *parameters)
{
    (void)layer;
    pass->output.free = parameters;
    return pass->x;
}

static rlcore_status add_free_row(rlcore_network *network)
{
    const rlc_network_spec *spec = &network->spec;
    rlc_add_layer(network, (rlc_layer){.run = run_free_row, .kind = RLC_LAYER_FREE, .outputs = spec->free_size});
    return rlc_add_constant(network, spec->free_name, NULL, spec->free_size, spec->free_value);
}

static rlcore_status describe(rlcore_network *network)
{
    const rlc_body_settings *body = &network->spec.body;
    if (network->torso.count) RLC_TRY(add_torso(network));
    RLC_TRY(rlc_add_entity_encoders(network));
    int32_t width = rlc_encoded_width(network) + network->spec.features;
    if (rlc_encoded_width(network) && network->spec.features)
        rlc_add_layer(network, (rlc_layer){run_join_features, RLC_LAYER_JOIN, .outputs = width});
    for (int32_t i = 0; i < body->hidden.count; width = body->hidden.at[i++])
        RLC_TRY(add_hidden(network, i, width, body->hidden.at[i]));
    if (body->lstm_size) {
        RLC_TRY(add_lstm(network, width, body->lstm_size));
        width = body->lstm_size;
    }
    for (int32_t i = 0; i < RLC_MAX_HEADS; i++) RLC_TRY(add_head(network, i, width));
    RLC_TRY(rlc_add_entity_scorers(network, width));
    return network->spec.free_size ? add_free_row(network) : RLCORE_OK;
}

rlcore_status rlc_network_add_layers(rlcore_network *network)
{
    const rlc_network_spec *spec = &network->spec;
    rlc_torso *torso = &network->torso;
    const bool reads_input =
        spec->body.hidden.count || spec->body.lstm_size || spec->heads[0].size || spec->heads[1].size;
    RLC_TRY(rlc_torso_parse(spec->body.torso, torso));
    RLC_TRY(rlc_check_integer("the number of a network's inputs", spec->features,
                              reads_input && !torso->count && !spec->lists.count, RLC_MAX_INPUTS));
    if (torso->count && spec->channels < 1)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "torso is \"%.80s\", so the input must be an image: channels, height, width", spec->body.torso);
    if (torso->count) RLC_TRY(rlc_torso_fit(torso, spec->channels, spec->height, spec->width));
    return rlc_lay_out(network, describe);
}
