#include "nn/transfer.h"

#include "nn/layout.h"
#include "tensor/device/resident.h"

#include <assert.h>
#include <string.h>

void rlc_network_copy_shared(rlcore_network *to, const rlcore_network *from)
{
    for (int32_t i = 0; i < to->parameters.count; i++) {
        for (int32_t j = 0; j < from->parameters.count; j++) {
            if (strcmp(to->details[i].name, from->details[j].name) != 0) continue;
            const rlcore_tensor *target = &to->parameters.tensors[i], *source = &from->parameters.tensors[j];
            assert(target->rows == source->rows && target->columns == source->columns);
            memcpy(target->data, source->data, sizeof(float) * (size_t)rlc_tensor_span(source));
        }
    }
    rlc_resident_touch(to->parameters.resident_values);
}

/* A parameter as files have it: [outputs, inputs, taps...], with 1 for each axis that it lacks. */
static rlc_array view_of(const rlcore_network *network, int32_t index)
{
    rlc_array view = rlc_network_view(network, index, network->parameters.values);
    for (int32_t axis = view.rank; axis < RLC_MAX_RANK; axis++) view.shape[axis] = 1;
    return view;
}

static float *element(const rlc_array *view, int64_t output, int64_t input, int64_t tap)
{
    return (float *)view->data + output * view->strides[0] + input * view->strides[1] +
           tap / view->shape[3] * view->strides[2] + tap % view->shape[3] * view->strides[3];
}

/* An axis starts with `kept` entries that stay in place. Then come the pooled lists, up to `first_mapped` and in the
 * source up to `first_there`, and `map` covers the rest. */
typedef struct axis_map {
    const int32_t *map, *lists;
    int32_t kept, pooled_width, first_mapped, first_there;
} axis_map;

static int64_t source_of(axis_map axis, int64_t index)
{
    if (!axis.map || index < axis.kept) return index;
    if (index >= axis.first_mapped) {
        const int32_t there = axis.map[index - axis.first_mapped];
        return there < 0 ? -1 : axis.first_there + there;
    }
    const int64_t list = (index - axis.kept) / axis.pooled_width;
    const int64_t there = index + (axis.lists[list] - list) * axis.pooled_width;
    return axis.lists[list] < 0 || there >= axis.first_there ? -1 : there;
}

/* `from` can be NULL, for zeros. */
static void graft_parameter(const rlc_array *to, const rlc_array *from, axis_map outputs, axis_map inputs, bool zeroes)
{
    for (int64_t output = 0; output < to->shape[0]; output++) {
        for (int64_t input = 0; input < to->shape[1]; input++) {
            const int64_t row = source_of(outputs, output), column = source_of(inputs, input);
            const bool known = from && row >= 0 && column >= 0 && column < from->shape[1];
            for (int64_t tap = 0; tap < to->shape[2] * to->shape[3] && (known || zeroes); tap++)
                *element(to, output, input, tap) = known ? *element(from, row, column, tap) : 0;
        }
    }
}

static int32_t parameter_named(const rlcore_network *network, const char *name)
{
    int32_t index = network->parameters.count - 1;
    while (index >= 0 && strcmp(network->details[index].name, name) != 0) index--;
    return index;
}

/* The source's parameter for one of a list's encoder, or -1. */
static int32_t parameter_of_list(const rlcore_network *from, const char *name, int32_t list)
{
    const char *after_number = strchr(strchr(name, '.') + 1, '.');
    return parameter_named(from, rlc_numbered_name("entities", list, after_number).text);
}

static axis_map inputs_of(const rlcore_network *to, const rlc_layer *layer, const rlc_graft *graft, axis_map joined)
{
    if (layer->stage) return (axis_map){.map = layer == to->layers ? graft->channels : NULL};
    if (layer->kind == RLC_LAYER_OWN) return (axis_map){.map = graft->features};
    return layer->kind == RLC_LAYER_ENTRIES ? (axis_map){0} : joined;
}

void rlc_network_graft(rlcore_network *to, const rlcore_network *from, const rlc_graft *graft)
{
    axis_map joined = {graft->features,       graft->lists,
                       to->torso.outputs,     rlc_pooled_width(to->spec.lists.width),
                       rlc_encoded_width(to), rlc_encoded_width(from)};
    for (const rlc_layer *layer = to->layers; layer < to->layers + to->layer_count; layer++) {
        const bool is_last = layer + 1 == to->layers + to->layer_count, is_free = layer->kind == RLC_LAYER_FREE;
        /* Nothing reads a new list yet, and zeros on both sides would never learn. */
        const bool encodes = layer->kind == RLC_LAYER_OWN || layer->kind == RLC_LAYER_ENTRIES;
        const int32_t list = encodes ? graft->lists[layer->number] : 0;
        if (encodes && (list < 0 || list >= from->spec.lists.count)) continue;
        const axis_map outputs = {.map = is_free                         ? graft->free
                                         : layer->kind == RLC_LAYER_HEAD ? graft->heads[layer->number]
                                                                         : NULL};
        const axis_map inputs = inputs_of(to, layer, graft, joined);
        for (int32_t i = layer->first_parameter; i < (is_last ? to->parameters.count : layer[1].first_parameter); i++) {
            const int32_t there = encodes ? parameter_of_list(from, to->details[i].name, list)
                                          : parameter_named(from, to->details[i].name);
            const rlc_array ours = view_of(to, i), theirs = there < 0 ? ours : view_of(from, there);
            graft_parameter(&ours, there < 0 ? NULL : &theirs, outputs, ours.rank > 1 ? inputs : (axis_map){0},
                            !is_free);
        }
        if (layer->kind == RLC_LAYER_DENSE || layer->kind == RLC_LAYER_NORMALISED) joined.map = NULL;
    }
    rlc_resident_touch(to->parameters.resident_values);
}

static const rlc_layer *first_head(const rlcore_network *network)
{
    const rlc_layer *head = network->layers;
    while (head->kind != RLC_LAYER_HEAD) head++;
    return head;
}

void rlc_network_shift_outputs(rlcore_network *network, int32_t first, int32_t count, float shift)
{
    float *biases = network->parameters.tensors[first_head(network)->first_parameter + 1].data;
    for (int32_t i = first; i < first + count; i++) biases[i] += shift;
}

void rlc_network_average_new_outputs(rlcore_network *network, const int32_t *map, int32_t first, int32_t count)
{
    const rlc_layer *head = first_head(network);
    for (int32_t index = head->first_parameter; index < head->first_parameter + 2; index++) {
        const rlc_array view = view_of(network, index);
        for (int64_t input = 0; input < view.shape[1]; input++) {
            double sum = 0, known = 0;
            for (int32_t i = first; i < first + count; i++)
                if (map[i] >= 0) sum += *element(&view, i, input, 0), known++;
            for (int32_t i = first; i < first + count && known; i++)
                if (map[i] < 0)
                    *element(&view, i, input, 0) = (float)(sum / known) - (view.rank == 1 ? RLC_NEW_OUTPUT_MARGIN : 0);
        }
    }
}

void rlc_network_rescale_head(rlcore_network *network, const char *head, double factor, double shift)
{
    const size_t length = strlen(head);
    for (int32_t i = 0; i < network->parameters.count; i++) {
        const rlc_parameter *detail = &network->details[i];
        if (strncmp(detail->name, head, length) != 0 || detail->name[length] != '.') continue;
        const rlcore_tensor *tensor = &network->parameters.tensors[i];
        const double added = detail->start.role == RLC_ROLE_BIAS ? shift : 0;
        for (int32_t row = 0; row < tensor->rows; row++) {
            float *values = rlc_tensor_row(tensor, row);
            for (int32_t j = 0; j < tensor->columns; j++) values[j] = (float)(factor * values[j] + added);
        }
    }
}
