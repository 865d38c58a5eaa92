#include "nn/device/placement.h"

#include "nn/device/layers.h"

static int32_t count_device_layers(const rlcore_network *network)
{
    int32_t count = 0;
    while (count < network->layer_count && rlc_device_runs(&network->layers[count])) count++;
    return count;
}

int64_t rlc_network_device_work(const rlcore_network *network)
{
    const int32_t count = count_device_layers(network);
    return count < network->layer_count ? network->layers[count].work_before : network->work;
}

rlcore_status rlc_network_place(rlcore_network *network, rlc_device *device)
{
    rlc_parameters *parameters = &network->parameters;
    const int32_t count = count_device_layers(network);
    if (!count) return RLCORE_OK;
    network->device_layers = count;
    const int32_t span =
        (int32_t)(count < network->layer_count ? network->details[network->layers[count].first_parameter].offset
                                               : parameters->span);
    RLC_TRY(rlc_resident_create(device, parameters->values, span, &parameters->resident_values));
    return rlc_resident_create(device, parameters->gradients, span, &parameters->resident_gradients);
}

int64_t rlc_network_device_floats(const rlcore_network *network)
{
    int64_t floats = rlc_device_input_width(network);
    for (const rlc_layer *layer = network->layers; layer < network->layers + network->device_layers; layer++)
        floats += layer->outputs + rlc_unpooled_width(layer);
    return floats;
}
