#include "nn/device/op.h"

#include "nn/device/frames.h"
#include "tensor/job.h"

/* The first parameter stands for them all. */
enum { ANY_PARAMETER, FEATURES };

/* Each is unpadded, and holds values on the way forward and their gradient on the way back. */
typedef struct staged_pass {
    rlc_device_pass pass;
    float *features, *outputs;
} staged_pass;

static int64_t bytes_of_rows(const rlc_device_pass *pass, int32_t width)
{
    return (int64_t)pass->rows * width * (int64_t)sizeof(float);
}

static void send_rows(const rlc_device_pass *pass, rlc_matrix rows, float *staging, float *to)
{
    rlc_copy_rows(rows.rows, rows.columns, rows.values, rows.stride, staging, rows.columns);
    RLC_QUEUE(pass->device, upload, to, staging, bytes_of_rows(pass, rows.columns));
}

/* ---- Backward ---------------------------------------------------------------------------------------------------- */

static void start_writing_gradients(rlc_device_pass *pass)
{
    const rlcore_network *network = pass->network;
    rlc_resident *gradients = network->parameters.resident_gradients;
    pass->weight_gradients = rlc_resident_to_change(gradients);
    pass->adds = network->parameters.tensors->has_gradient;
    for (int32_t i = 0; i < network->parameters.count && network->details[i].offset < gradients->count; i++)
        network->parameters.tensors[i].has_gradient = true;
}

static void queue_backward(staged_pass *staged, const rlc_node *node)
{
    rlc_device_pass *pass = &staged->pass;
    const rlcore_network *network = pass->network;
    const int32_t convolutions = network->torso.count;
    pass->weights = rlc_resident_to_read(network->parameters.resident_values);
    if (node->wanted[ANY_PARAMETER]) start_writing_gradients(pass);
    send_rows(pass, rlc_gradient_of(node->output), staged->outputs, rlc_device_gradient(pass, network->device_layers));
    /* A frozen network only goes back as far as its features, which join after the torso has been flattened. */
    const int32_t last = node->wanted[ANY_PARAMETER] || !convolutions ? 0 : convolutions + 1;
    for (int32_t index = network->device_layers - 1; index >= last; index--)
        rlc_device_backward(pass, index, index > last || (!convolutions && node->wanted[FEATURES]));
    if (node->wanted[FEATURES])
        RLC_QUEUE(pass->device, download, staged->features,
                  convolutions ? pass->features : rlc_device_gradient(pass, 0),
                  bytes_of_rows(pass, network->spec.features));
}

static void backward_on_device(const rlcore_tape *tape, const rlc_node *node)
{
    staged_pass *staged = node->saved;
    if (rlc_tape_step_is_due(tape)) queue_backward(staged, node);
    if (!rlc_tape_device_finishes(tape) || !node->wanted[FEATURES]) return;
    rlcore_tensor *features = node->op.inputs[FEATURES];
    float *gradient = rlc_gradient_to_add_to(features);
    for (int64_t row = 0; row < features->rows; row++)
        for (int32_t i = 0; i < features->columns; i++)
            gradient[row * features->stride + i] += staged->features[row * features->columns + i];
}

/* ---- Forward ----------------------------------------------------------------------------------------------------- */

/* Returns the most floats that a row has in any array. */
static int32_t take_layers_memory(rlc_tape_memory *memory, rlc_device_pass *pass, bool goes_back)
{
    const rlcore_network *network = pass->network;
    const rlc_region region = goes_back ? RLC_KEPT : RLC_PASSING;
    int32_t widest = network->torso.count ? 0 : pass->inputs->width, unpooled = 0;
    for (int32_t index = 0; index < network->device_layers; index++) {
        const rlc_layer *layer = &network->layers[index];
        rlc_device_input *input = &pass->inputs[index];
        const int64_t bytes = bytes_of_rows(pass, layer->outputs);
        input[1] = (rlc_device_input){rlc_tape_memory_take(memory, region, bytes), .width = layer->outputs};
        if (rlc_unpooled_width(layer)) input->winners = rlc_tape_memory_take(memory, region, bytes / 4);
        if (layer->kind == RLC_LAYER_NORMALISED) {
            input->standardised = rlc_tape_memory_take(memory, region, bytes);
            input->inverse_deviations = rlc_tape_memory_take(memory, region, bytes_of_rows(pass, 1));
        }
        widest = rlc_max(widest, layer->outputs);
        unpooled = rlc_max(unpooled, rlc_unpooled_width(layer));
    }
    pass->unpooled = rlc_tape_memory_take(memory, RLC_PASSING, bytes_of_rows(pass, unpooled));
    for (int32_t i = 0; i < RLC_GRADIENT_BUFFERS && goes_back; i++)
        pass->gradients[i] = rlc_tape_memory_take(memory, RLC_PASSING, bytes_of_rows(pass, widest));
    return rlc_max(rlc_max(widest, unpooled), pass->inputs->width);
}

static rlcore_status take_pass_memory(rlc_tape_memory *memory, staged_pass *staged, bool goes_back)
{
    rlc_device_pass *pass = &staged->pass;
    const rlcore_network *network = pass->network;
    const int64_t feature_bytes = bytes_of_rows(pass, network->spec.features);
    rlc_tape_memory_begin_op(memory);
    pass->features = rlc_tape_memory_take(memory, RLC_KEPT, feature_bytes);
    *pass->inputs = (rlc_device_input){pass->features, .width = rlc_device_input_width(network)};
    const int32_t widest = take_layers_memory(memory, pass, goes_back);
    staged->features = rlc_tape_memory_take(memory, RLC_STAGING, feature_bytes);
    staged->outputs =
        rlc_tape_memory_take(memory, RLC_STAGING, bytes_of_rows(pass, pass->inputs[network->device_layers].width));
    return rlc_shape_fits(pass->rows, widest) ? RLCORE_OK : rlc_refuse_shape(pass->rows, widest);
}

static void forward_on_device(const rlcore_tape *tape, staged_pass *staged, const rlc_frames *frames,
                              const rlcore_tensor *features, rlcore_tensor *y)
{
    rlc_device_pass *pass = &staged->pass;
    const rlcore_network *network = pass->network;
    pass->weights = rlc_resident_to_read(network->parameters.resident_values);
    const int32_t first = network->torso.count ? rlc_frames_send(tape, pass, frames) : 0;
    if (rlc_tape_step_is_due(tape)) {
        if (features) send_rows(pass, rlc_values_of(features), staged->features, pass->features);
        for (int32_t index = first; index < network->device_layers; index++) rlc_device_forward(pass, index);
        RLC_QUEUE(pass->device, download, staged->outputs, pass->inputs[network->device_layers].values,
                  bytes_of_rows(pass, y->columns));
    }
    if (rlc_tape_device_finishes(tape))
        rlc_copy_rows(y->rows, y->columns, staged->outputs, y->columns, y->data, y->stride);
}

rlcore_tensor *rlc_op_on_device(rlcore_tape *tape, const rlcore_network *network, rlcore_tensor *parameters,
                                const rlc_network_input *input)
{
    /* The features join after any lists, and those are encoded on the CPU. */
    const bool takes_features = network->spec.features && !network->spec.lists.count;
    rlcore_tensor *features = takes_features ? input->features : NULL;
    const rlc_op op = {"device", backward_on_device, takes_features ? 2 : 1, .inputs = {parameters, features}};
    if (!rlc_op_accepts(tape, &op)) return NULL;
    const int32_t rows = features ? features->rows : input->image ? input->image->rows : input->bytes.count;
    staged_pass staged = {.pass = {tape->device_memory.device, network, .rows = rows}};
    staged.pass.inputs = rlc_tape_note(tape, (network->device_layers + 1) * (int64_t)sizeof(rlc_device_input));
    if (!staged.pass.inputs) return NULL;
    const bool goes_back = parameters->needs_gradient || (features && features->needs_gradient);
    rlcore_status status = take_pass_memory(&tape->device_memory, &staged, goes_back);
    if (status) return rlc_op_fail(tape, op.name, status);
    const rlc_frames frames = network->torso.count ? rlc_frames_plan(tape, &staged.pass, input) : (rlc_frames){0};
    rlcore_tensor *y =
        rlc_op_output(tape, &op, rows, staged.pass.inputs[network->device_layers].width, &staged, sizeof staged);
    if (!rlc_tape_live(tape)) return y;

    forward_on_device(tape, &staged, &frames, features, y);
    status = rlc_device_status(staged.pass.device);
    return status ? rlc_op_fail(tape, op.name, status) : rlc_op_unless_paused(tape, y);
}
