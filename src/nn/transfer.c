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
