#include "nn/transfer.h"

#include "nn/layout.h"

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
}
