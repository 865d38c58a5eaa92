#include "nn/layout.h"

#include <stdio.h>

#define RELU_GAIN 1.41421356F

/* A layer's place in the names of its parameters, such as "hidden.0". */
typedef struct layer_name {
    char text[32];
} layer_name;

static layer_name numbered(const char *group, int32_t number, const char *suffix)
{
    layer_name name;
    (void)snprintf(name.text, sizeof name.text, "%s.%d%s", group, number, suffix);
    return name;
}

/* Appends a tensor of [rows, columns], and gives it the view `view`. `kind` can be NULL. */
static rlcore_status add(rlcore_network *network, const char *layer, const char *kind, int32_t rows, int32_t columns,
                         rlc_array view, rlc_start start)
{
    rlc_parameters *parameters = &network->parameters;
    rlc_parameter *detail = &network->details[parameters->count];
    rlcore_tensor *tensor = &parameters->tensors[parameters->count++];
    *detail = (rlc_parameter){.offset = parameters->span, .view = view, .start = start};
    (void)snprintf(detail->name, sizeof detail->name, "%s%s%s", layer, kind ? "." : "", kind ? kind : "");
    *tensor = (rlcore_tensor){.rows = rows, .columns = columns, .stride = rlc_stride_for(columns)};
    parameters->span += rlc_tensor_span(tensor);
    if (parameters->span > RLC_MAX_PARAMETERS)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s, of %d by %d, takes the network past the limit of %d parameters",
                        detail->name, rows, columns, RLC_MAX_PARAMETERS);
    return rlc_initialiser_check((rlc_initialiser)network->spec.body.initialiser, rows, columns);
}

static rlcore_status add_row(rlcore_network *network, const char *layer, const char *kind, int32_t size,
                             rlc_start start)
{
    return add(network, layer, kind, 1, size, (rlc_array){RLC_F32, NULL, 1, {size}, {1}}, start);
}

static rlcore_status add_bias(rlcore_network *network, const char *layer, int32_t size, int32_t fan_in)
{
    return add_row(network, layer, "bias", size, (rlc_start){RLC_ROLE_BIAS, fan_in, 0});
}

static rlcore_status add_constant(rlcore_network *network, const char *layer, const char *kind, int32_t size,
                                  float value)
{
    return add_row(network, layer, kind, size, (rlc_start){RLC_ROLE_CONSTANT, 0, value});
}

/* A weight that is [outputs, inputs] in files. In memory it is that too if `as_in_files`, and else transposed. */
static rlcore_status add_matrix(rlcore_network *network, const char *layer, const char *kind, int32_t inputs,
                                int32_t outputs, bool as_in_files, rlc_start start)
{
    const int32_t rows = as_in_files ? outputs : inputs, columns = as_in_files ? inputs : outputs;
    rlc_array view = {RLC_F32, NULL, 2, {outputs, inputs}, {1, 1}};
    view.strides[as_in_files ? 0 : 1] = rlc_stride_for(columns);
    network->work += (int64_t)inputs * outputs;
    return add(network, layer, kind, rows, columns, view, start);
}

static rlcore_status add_dense(rlcore_network *network, const char *layer, int32_t inputs, int32_t outputs,
                               rlc_role role, float gain)
{
    const rlc_start start = {role, inputs, gain};
    RLC_TRY(add_matrix(network, layer, "weight", inputs, outputs, outputs <= RLC_NARROW, start));
    return add_bias(network, layer, outputs, inputs);
}

static rlcore_status add_convolution(rlcore_network *network, const char *layer, const rlc_stage *stage)
{
    const int32_t side = stage->layer.window.kernel, channels = stage->layer.window.channels;
    const int32_t taps = rlc_window_taps(&stage->layer.window);
    const int64_t tap = rlc_stride_for(stage->filters), pixel = channels * tap;
    const rlc_array view = {RLC_F32, NULL, 4, {stage->filters, channels, side, side}, {1, tap, side * pixel, pixel}};
    network->work += (int64_t)taps * stage->filters * rlc_window_positions(&stage->layer.window);
    RLC_TRY(add(network, layer, "weight", taps, stage->filters, view, (rlc_start){RLC_ROLE_WEIGHT, taps, RELU_GAIN}));
    return add_bias(network, layer, stage->filters, taps);
}

static rlcore_status add_torso(rlcore_network *network)
{
    const rlc_network_spec *spec = &network->spec;
    rlc_torso *torso = &network->torso;
    if (spec->channels < 1)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "torso is \"%.80s\", so the input must be an image: channels, height, width", spec->body.torso);
    RLC_TRY(rlc_torso_fit(torso, spec->channels, spec->height, spec->width));
    for (int32_t i = 0; i < torso->count; i++)
        RLC_TRY(add_convolution(network, numbered("torso", i, "").text, &torso->stages[i]));
    return RLCORE_OK;
}

static rlcore_status add_hidden(rlcore_network *network, int32_t number, int32_t inputs, int32_t outputs)
{
    RLC_TRY(add_dense(network, numbered("hidden", number, "").text, inputs, outputs, RLC_ROLE_WEIGHT, RELU_GAIN));
    if (!network->spec.body.layer_norm) return RLCORE_OK;
    const layer_name norm = numbered("hidden", number, ".norm");
    RLC_TRY(add_constant(network, norm.text, "weight", outputs, 1));
    return add_constant(network, norm.text, "bias", outputs, 0);
}

static rlcore_status add_lstm(rlcore_network *network, int32_t inputs, int32_t size)
{
    const int32_t gates = 4 * size;
    /* PyTorch scales all of an LSTM's parameters by its own size. */
    const int32_t fan_in = network->spec.body.initialiser == RLC_INIT_PYTORCH ? size : inputs;
    RLC_TRY(add_matrix(network, "lstm", "weight_ih", inputs, gates, gates <= RLC_NARROW,
                       (rlc_start){RLC_ROLE_WEIGHT, fan_in, 1}));
    RLC_TRY(add_bias(network, "lstm", gates, size));
    return add_matrix(network, "lstm", "weight_hh", size, gates, false, (rlc_start){RLC_ROLE_WEIGHT, size, 1});
}

static rlcore_status add_layers(rlcore_network *network, int32_t width)
{
    const rlc_body_settings *body = &network->spec.body;
    for (int32_t i = 0; i < body->hidden.count; width = body->hidden.at[i++])
        RLC_TRY(add_hidden(network, i, width, body->hidden.at[i]));
    if (body->lstm_size) {
        RLC_TRY(add_lstm(network, width, body->lstm_size));
        width = body->lstm_size;
    }
    for (const rlc_head_spec *head = network->spec.heads; head < network->spec.heads + RLC_MAX_HEADS; head++) {
        RLC_TRY(rlc_check_integer("the number of a network's outputs", head->size, 0, RLC_MAX_INPUTS));
        if (head->size) RLC_TRY(add_dense(network, head->name, width, head->size, RLC_ROLE_HEAD_WEIGHT, head->gain));
    }
    return RLCORE_OK;
}

rlcore_status rlc_network_lay_out(rlcore_network *network)
{
    const rlc_network_spec *spec = &network->spec;
    const bool has_layers =
        spec->body.hidden.count || spec->body.lstm_size || spec->heads[0].size || spec->heads[1].size;
    RLC_TRY(rlc_torso_parse(spec->body.torso, &network->torso));
    RLC_TRY(rlc_check_integer("the number of a network's inputs", spec->features, has_layers && !network->torso.count,
                              RLC_MAX_INPUTS));

    /* Two tensors for each stage and head, four for each hidden layer, three for the LSTM, and the free row. */
    const int32_t most = 2 * (network->torso.count + RLC_MAX_HEADS) + 4 * spec->body.hidden.count + 3 + 1;
    RLC_NEW(network->context, network->details, most);
    RLC_NEW(network->context, network->parameters.tensors, most);

    if (network->torso.count) RLC_TRY(add_torso(network));
    RLC_TRY(add_layers(network, network->torso.outputs + spec->features));
    return spec->free_size ? add_constant(network, spec->free_name, NULL, spec->free_size, spec->free_value)
                           : RLCORE_OK;
}

rlc_array rlc_network_view(const rlcore_network *network, int32_t index, float *flat)
{
    rlc_array view = network->details[index].view;
    view.data = flat + network->details[index].offset;
    return view;
}
