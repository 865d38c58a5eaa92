#include "nn/network.h"

#include "base/system/float_mode.h"
#include "nn/device/op.h"
#include "nn/layers.h"
#include "tensor/device/resident.h"
#include "tensor/op.h"

#include <string.h>

/* `values` is NULL for a network with weights of its own. */
static rlcore_status build(rlcore_network *network, float *values)
{
    rlc_parameters *parameters = &network->parameters;
    RLC_TRY(rlc_kernels_choose(network->context, &network->kernels));
    RLC_TRY(rlc_network_add_layers(network));
    if (!values) RLC_NEW_BULK(network->context, network->own_values, parameters->span + RLC_LANES);
    RLC_NEW(network->context, network->frozen, parameters->count);
    for (int32_t i = 0; i < parameters->count; i++) {
        network->frozen[i] = parameters->tensors[i];
        parameters->tensors[i].needs_gradient = network->spec.trainable;
    }
    rlc_network_bind(network, values ? values : network->own_values);
    if (!network->spec.trainable) return RLCORE_OK;
    RLC_NEW_BULK(network->context, parameters->gradients, parameters->span + RLC_LANES);
    for (int32_t i = 0; i < parameters->count; i++)
        parameters->tensors[i].gradient = parameters->gradients + network->details[i].offset;
    return RLCORE_OK;
}

static rlcore_status create(const rlcore_context *context, const rlc_network_spec *spec, float *values,
                            rlcore_network **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_network *network;
    RLC_NEW(context, network, 1);
    rlc_context_count_user(context, 1);
    network->context = context;
    network->spec = *spec;
    const rlcore_status status = build(network, values);
    if (status)
        rlcore_network_destroy(network);
    else
        *out = network;
    return status;
}

rlcore_status rlc_network_create(const rlcore_context *context, const rlc_network_spec *spec, rlcore_network **out)
{
    return create(context, spec, NULL, out);
}

rlcore_status rlc_network_add_shard(rlcore_network *last, rlcore_network **out)
{
    RLC_TRY(create(last->context, &last->spec, last->parameters.values, out));
    last->parameters.next_shard = &(*out)->parameters;
    return RLCORE_OK;
}

void rlcore_network_destroy(rlcore_network *network)
{
    if (!network) return;
    rlc_context_count_user(network->context, -1);
    if (RLC_HAVE_DEVICES) {
        rlc_resident_destroy(network->parameters.resident_values);
        rlc_resident_destroy(network->parameters.resident_gradients);
    }
    rlc_free(network->context, network->own_values);
    rlc_free(network->context, network->parameters.gradients);
    rlc_free(network->context, network->parameters.tensors);
    rlc_free(network->context, network->frozen);
    rlc_free(network->context, network->details);
    rlc_free(network->context, network->layers);
    rlc_free(network->context, network);
}

rlcore_status rlc_network_initialise(rlcore_network *network, rlc_random *random)
{
    const rlc_float_mode host_mode = rlc_float_enter();
    rlcore_status status = RLCORE_OK;
    for (int32_t i = 0; i < network->parameters.count && !status; i++)
        status = rlc_initialise(network->context, (rlc_initialiser)network->spec.body.initialiser,
                                &network->details[i].start, random, &network->parameters.tensors[i]);
    rlc_float_leave(host_mode);
    return status;
}

rlc_network_output rlc_network_forward(rlcore_network *network, rlcore_tape *tape, const rlc_network_input *input,
                                       bool frozen)
{
    rlcore_tensor *parameters = frozen ? network->frozen : network->parameters.tensors;
    const rlc_network_spec *spec = &network->spec;
    rlc_network_input own_part;
    if (input->features && input->features->columns > spec->features) {
        own_part = *input;
        own_part.features = spec->features ? rlcore_op_columns(tape, input->features, 0, spec->features) : NULL;
        input = &own_part;
    }
    rlc_pass pass = {.tape = tape, .input = input, .x = rlc_encoded_width(network) ? input->image : input->features};
    if (RLC_HAVE_DEVICES && network->device_layers) pass.x = rlc_op_on_device(tape, network, parameters, input);
    for (int32_t i = network->device_layers; i < network->layer_count; i++) {
        const rlc_layer *layer = &network->layers[i];
        rlcore_tensor *next = layer->run(&pass, layer, parameters + layer->first_parameter);
        pass.previous_x = pass.x;
        pass.x = next;
    }
    return tape->status ? (rlc_network_output){0} : pass.output;
}

const rlc_network_spec *rlc_network_spec_of(const rlcore_network *network)
{
    return &network->spec;
}

rlc_parameters *rlc_network_parameters(rlcore_network *network)
{
    return &network->parameters;
}

int64_t rlc_network_most_work(const rlcore_network *network)
{
    return network->work + network->crowd_work;
}

int64_t rlc_network_work(const rlcore_network *network)
{
    return network->work;
}

rlc_device *rlc_network_device(const rlcore_network *network)
{
    return RLC_HAVE_DEVICES && network->device_layers ? network->parameters.resident_values->device : NULL;
}

rlcore_status rlc_network_fetch(const rlcore_network *network)
{
    return rlc_resident_fetch(network->parameters.resident_values);
}

double rlc_network_norm(const rlcore_network *network)
{
    const rlc_parameters *parameters = &network->parameters;
    const rlc_float_mode host_mode = rlc_float_enter();
    /* Volatile, so that the root is taken before the host's rounding mode is back. */
    const volatile double norm =
        sqrt(network->kernels->optimizer->sum_of_squares(parameters->span, parameters->values));
    rlc_float_leave(host_mode);
    return norm;
}

rlcore_status rlc_network_check_target(const rlcore_network *target, const rlcore_network *source)
{
    if (target == source) return rlc_fail(RLCORE_ERROR_ARGUMENT, "target and source are the same network");
    if (rlc_same_layout(target, source)) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "target and source differ in their inputs, layers, activation or outputs");
}

void rlc_network_blend(rlcore_network *target, const rlcore_network *source, float tau)
{
    const rlc_parameters *from = &source->parameters;
    const rlc_float_mode host_mode = rlc_float_enter();
    if (tau == 1)
        memcpy(target->parameters.values, from->values, (size_t)from->span * sizeof(float));
    else if (tau > 0)
        target->kernels->optimizer->blend(from->span, target->parameters.values, from->values, tau);
    rlc_resident_touch(target->parameters.resident_values);
    rlc_float_leave(host_mode);
}

void rlc_network_bind(rlcore_network *network, float *values)
{
    rlc_resident *resident = network->parameters.resident_values;
    if (resident) resident->host = values;
    rlc_resident_touch(resident);
    network->parameters.values = values;
    for (int32_t i = 0; i < network->parameters.count; i++)
        network->parameters.tensors[i].data = network->frozen[i].data = values + network->details[i].offset;
}

void rlc_network_visit(const rlcore_network *network, float *flat, rlc_visitor *visitor)
{
    for (int32_t i = 0; i < network->parameters.count; i++) {
        const rlc_array view = rlc_network_view(network, i, flat);
        rlc_visit_array(visitor, network->details[i].name, &view);
    }
}

void rlc_visit_network(rlcore_network *network, const char *name, rlc_visitor *visitor)
{
    const size_t entered = rlc_visit_enter(visitor, name);
    rlc_resident_open_to(network->parameters.resident_values, visitor);
    rlc_network_visit(network, network->parameters.values, visitor);
    rlc_visit_leave(visitor, entered);
}
