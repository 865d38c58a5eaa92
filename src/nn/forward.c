/* A network's forward pass. It takes the parameters in the order in which layout.c lays them out. */
#include "nn/layout.h"

#include "tensor/op.h"

#define LAYER_NORM_EPS 1e-5F

typedef struct pass {
    rlcore_tape *tape;
    rlcore_tensor *next;
} pass;

static inline rlcore_tensor *dense(pass *p, rlcore_tensor *x, rlc_activation activation, float slope)
{
    rlcore_tensor *weight = p->next++, *bias = p->next++;
    return rlc_op_dense(p->tape, x, weight, bias, activation, slope);
}

static rlcore_tensor *run_torso(pass *p, const rlc_torso *torso, rlcore_tensor *x)
{
    rlcore_tensor *previous_input = NULL;
    for (const rlc_stage *stage = torso->stages; stage < torso->stages + torso->count; stage++) {
        rlcore_tensor *input = x, *weight = p->next++, *bias = p->next++;
        x = rlc_op_convolve(p->tape, x, weight, bias, stage->residual ? previous_input : NULL, &stage->layer);
        previous_input = input;
    }
    /* PyTorch flattens channels first, and the next layer's weights are in its order. */
    return rlcore_op_relu(p->tape, rlcore_op_channels_first(p->tape, x, torso->channels));
}

static inline rlcore_tensor *run_hidden(pass *p, const rlc_body_settings *body, rlcore_tensor *x)
{
    const rlc_activation activation = (rlc_activation)body->activation;
    const float slope = (float)body->leaky_slope;
    if (!body->layer_norm) return dense(p, x, activation, slope);
    x = dense(p, x, RLC_IDENTITY, 0);
    rlcore_tensor *weight = p->next++, *bias = p->next++;
    return rlc_op_activate(p->tape, rlcore_op_layer_norm(p->tape, x, weight, bias, LAYER_NORM_EPS), activation, slope);
}

rlc_network_output rlc_network_forward(rlcore_network *network, rlcore_tape *tape, const rlc_network_input *input,
                                       bool frozen)
{
    const rlc_network_spec *spec = &network->spec;
    pass p = {tape, frozen ? network->frozen : network->parameters.tensors};
    rlc_network_output output = {0};

    rlcore_tensor *x = input->features;
    if (network->torso.count) {
        x = run_torso(&p, &network->torso, input->image);
        if (spec->features) x = rlcore_op_concat(tape, x, input->features);
    }
    for (int32_t i = 0; i < spec->body.hidden.count; i++) x = run_hidden(&p, &spec->body, x);
    if (spec->body.lstm_size) {
        rlcore_tensor *gates = dense(&p, x, RLC_IDENTITY, 0);
        output.memory = rlcore_op_lstm(tape, gates, p.next++, input->memory, input->lengths, NULL);
        x = rlcore_op_columns(tape, output.memory, 0, spec->body.lstm_size);
    }
    for (int32_t i = 0; i < RLC_MAX_HEADS; i++)
        if (spec->heads[i].size) output.heads[i] = dense(&p, x, RLC_IDENTITY, 0);
    if (spec->free_size) output.free = p.next++;
    return tape->status ? (rlc_network_output){0} : output;
}
