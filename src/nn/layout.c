#include "nn/layout.h"

#include <stdio.h>
#include <string.h>

rlcore_status rlc_lay_out(rlcore_network *network, rlcore_status (*describe)(rlcore_network *network))
{
    RLC_TRY(describe(network));
    RLC_NEW(network->context, network->layers, network->layer_count);
    RLC_NEW(network->context, network->details, network->parameters.count);
    RLC_NEW(network->context, network->parameters.tensors, network->parameters.count);
    network->layer_count = network->parameters.count = 0;
    network->work = 0;
    return describe(network);
}

rlc_layer_name rlc_numbered_name(const char *group, int32_t number, const char *suffix)
{
    rlc_layer_name name;
    (void)snprintf(name.text, sizeof name.text, "%s.%d%s", group, number, suffix);
    return name;
}

void rlc_add_layer(rlcore_network *network, rlc_layer layer)
{
    layer.first_parameter = network->parameters.count;
    layer.work_before = network->work;
    if (network->layers) network->layers[network->layer_count] = layer;
    network->layer_count++;
}

rlcore_status rlc_add_tensor(rlcore_network *network, const char *layer, const char *part, int32_t rows,
                             int32_t columns, rlc_array view, rlc_start start)
{
    rlc_parameters *parameters = &network->parameters;
    const int32_t index = parameters->count++;
    if (!network->layers) return RLCORE_OK;
    rlc_parameter *detail = &network->details[index];
    rlcore_tensor *tensor = &parameters->tensors[index];
    *detail = (rlc_parameter){.offset = parameters->span, .view = view, .start = start};
    (void)snprintf(detail->name, sizeof detail->name, "%s%s%s", layer, part ? "." : "", part ? part : "");
    *tensor = (rlcore_tensor){.rows = rows, .columns = columns, .stride = rlc_stride_for(columns)};
    parameters->span += rlc_tensor_span(tensor);
    if (parameters->span > RLC_MAX_PARAMETERS)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s, of %d by %d, takes the network past the limit of %d parameters",
                        detail->name, rows, columns, RLC_MAX_PARAMETERS);
    return rlc_initialiser_check((rlc_initialiser)network->spec.body.initialiser, rows, columns);
}

rlcore_status rlc_add_matrix(rlcore_network *network, const char *layer, const char *part, int32_t inputs,
                             int32_t outputs, bool as_in_files, rlc_start start)
{
    const int32_t rows = as_in_files ? outputs : inputs, columns = as_in_files ? inputs : outputs;
    rlc_array view = {RLC_F32, NULL, 2, {outputs, inputs}, {1, 1}};
    view.strides[as_in_files ? 0 : 1] = rlc_stride_for(columns);
    network->work += (int64_t)inputs * outputs;
    return rlc_add_tensor(network, layer, part, rows, columns, view, start);
}

static rlcore_status add_row(rlcore_network *network, const char *layer, const char *part, int32_t size,
                             rlc_start start)
{
    return rlc_add_tensor(network, layer, part, 1, size, (rlc_array){RLC_F32, NULL, 1, {size}, {1}}, start);
}

rlcore_status rlc_add_bias(rlcore_network *network, const char *layer, int32_t size, int32_t fan_in)
{
    return add_row(network, layer, "bias", size, (rlc_start){RLC_ROLE_BIAS, fan_in, 0});
}

rlcore_status rlc_add_gate_bias(rlcore_network *network, const char *layer, int32_t size)
{
    return add_row(network, layer, "bias", 4 * size, (rlc_start){RLC_ROLE_GATE_BIAS, size, 0});
}

rlcore_status rlc_add_constant(rlcore_network *network, const char *layer, const char *part, int32_t size, float value)
{
    return add_row(network, layer, part, size, (rlc_start){RLC_ROLE_CONSTANT, 0, value});
}

static bool same_layer(const rlc_layer *a, const rlc_layer *b)
{
    return a->run == b->run && a->activation == b->activation && a->slope == b->slope &&
           (!a->stage || rlc_same_stage(a->stage, b->stage));
}

static bool same_parameter(const rlc_parameter *a, const rlc_parameter *b)
{
    return strcmp(a->name, b->name) == 0 && memcmp(a->view.shape, b->view.shape, sizeof a->view.shape) == 0;
}

bool rlc_same_layout(const rlcore_network *a, const rlcore_network *b)
{
    bool same = a->layer_count == b->layer_count && a->parameters.count == b->parameters.count;
    for (int32_t i = 0; same && i < a->layer_count; i++) same = same_layer(&a->layers[i], &b->layers[i]);
    for (int32_t i = 0; same && i < a->parameters.count; i++) same = same_parameter(&a->details[i], &b->details[i]);
    return same;
}

rlc_array rlc_network_view(const rlcore_network *network, int32_t index, float *flat)
{
    rlc_array view = network->details[index].view;
    view.data = flat + network->details[index].offset;
    return view;
}
