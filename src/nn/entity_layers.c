#include "nn/entity_layers.h"

#include "tensor/op.h"

/* The character's own features are the same for every entry, and at first only hide what tells the entries apart. */
#define OWN_GAIN 0.25F

/* In multiply-adds, for each pair of entries and float of their width. Most of it is the softmax. */
enum { ATTENTION_WORK = 16 };

static rlcore_tensor *run_own(rlc_pass *pass, const rlc_layer *layer, rlcore_tensor *parameters)
{
    (void)layer;
    rlcore_tensor *features = pass->input->features;
    pass->own =
        features ? rlc_op_dense(pass->tape, features, &parameters[0], &parameters[1], RLC_IDENTITY, 0) : parameters;
    return pass->x;
}

static rlcore_status add_own(rlcore_network *network, int32_t list)
{
    const int32_t width = network->spec.lists.width, features = network->spec.features;
    const rlc_layer_name name = rlc_numbered_name("entities", list, ".own");
    rlc_add_layer(network, (rlc_layer){run_own, RLC_LAYER_OWN, width, .number = list});
    if (features)
        RLC_TRY(rlc_add_matrix(network, name.text, "weight", features, width, false,
                               (rlc_start){RLC_ROLE_WEIGHT, features, OWN_GAIN}));
    return rlc_add_bias(network, name.text, width, network->spec.lists.inputs[list]);
}

static rlcore_tensor *run_encoder(rlc_pass *pass, const rlc_layer *layer, rlcore_tensor *parameters)
{
    rlcore_tape *tape = pass->tape;
    if (tape->status) return NULL;
    const rlc_entries *list = &pass->input->lists[layer->number];
    rlcore_tensor *x = rlc_op_embed_entries(tape, list->values, &parameters[0], pass->own, list->runs);
    x = rlc_op_dense(tape, x, &parameters[1], &parameters[2], RLC_RELU, 0);
    if (layer->attention_heads) {
        rlcore_tensor *parts = rlc_op_dense(tape, x, &parameters[3], &parameters[4], RLC_IDENTITY, 0);
        rlcore_tensor *heard = rlc_op_attend(tape, parts, layer->attention_heads, list->runs);
        x = rlcore_op_add(tape, x, rlc_op_dense(tape, heard, &parameters[5], &parameters[6], RLC_IDENTITY, 0));
    }
    pass->encoded[layer->number] = x;
    rlcore_tensor *pooled = rlc_op_pool_entries(tape, x, list->runs);
    return pass->x ? rlcore_op_concat(tape, pass->x, pooled) : pooled;
}

static rlcore_status add_entry_linear(rlcore_network *network, int32_t list, const char *suffix, int32_t outputs,
                                      float gain)
{
    const int32_t width = network->spec.lists.width;
    const rlc_layer_name name = rlc_numbered_name("entities", list, suffix);
    RLC_TRY(
        rlc_add_matrix(network, name.text, "weight", width, outputs, false, (rlc_start){RLC_ROLE_WEIGHT, width, gain}));
    return rlc_add_bias(network, name.text, outputs, width);
}

static rlcore_status add_encoder(rlcore_network *network, int32_t list)
{
    const rlc_lists_spec *lists = &network->spec.lists;
    const int32_t inputs = lists->inputs[list];
    const int64_t work_before = network->work;
    rlc_add_layer(network, (rlc_layer){run_encoder, RLC_LAYER_ENTRIES, rlc_pooled_width(lists->width), .number = list,
                                       .attention_heads = lists->attention_heads});
    RLC_TRY(rlc_add_matrix(network, rlc_numbered_name("entities", list, ".embed").text, "weight", inputs, lists->width,
                           false, (rlc_start){RLC_ROLE_WEIGHT, inputs, RLC_RELU_GAIN}));
    RLC_TRY(add_entry_linear(network, list, ".hidden", lists->width, RLC_RELU_GAIN));
    if (lists->attention_heads) {
        RLC_TRY(add_entry_linear(network, list, ".attention.in", 3 * lists->width, 1));
        RLC_TRY(add_entry_linear(network, list, ".attention.out", lists->width, 0.25F));
    }
    const int64_t each = network->work - work_before, usual = lists->usual_entries[list],
                  most = lists->most_entries[list];
    network->work = work_before + each * usual;
    network->crowd_work +=
        each * (most - usual) + (lists->attention_heads ? ATTENTION_WORK * most * most * lists->width : 0);
    return RLCORE_OK;
}

rlcore_status rlc_add_entity_encoders(rlcore_network *network)
{
    for (int32_t list = 0; list < network->spec.lists.count; list++) {
        RLC_TRY(add_own(network, list));
        RLC_TRY(add_encoder(network, list));
    }
    return RLCORE_OK;
}

static rlcore_tensor *run_scorer(rlc_pass *pass, const rlc_layer *layer, rlcore_tensor *parameters)
{
    rlcore_tape *tape = pass->tape;
    if (tape->status) return NULL;
    const rlc_runs runs = pass->input->lists[layer->number].runs;
    rlcore_tensor *queries = rlc_op_dense(tape, pass->x, &parameters[0], &parameters[1], RLC_IDENTITY, 0);
    pass->output.heads[0] = rlc_op_score_entries(tape, pass->output.heads[0], layer->column + pass->widened, queries,
                                                 pass->encoded[layer->number], runs);
    pass->widened += runs.room - 1;
    return pass->x;
}

rlcore_status rlc_add_entity_scorers(rlcore_network *network, int32_t inputs)
{
    const rlc_lists_spec *lists = &network->spec.lists;
    const rlc_head_spec *head = &network->spec.heads[0];
    for (int32_t i = 0; i < lists->choice_count; i++) {
        const rlc_layer_name name = rlc_numbered_name(head->name, i, ".query");
        rlc_add_layer(network, (rlc_layer){run_scorer, RLC_LAYER_SCORER, lists->width, .number = lists->choices[i].list,
                                           .column = lists->choices[i].column});
        RLC_TRY(rlc_add_matrix(network, name.text, "weight", inputs, lists->width, false,
                               (rlc_start){RLC_ROLE_HEAD_WEIGHT, inputs, head->gain}));
        RLC_TRY(rlc_add_constant(network, name.text, "bias", lists->width, 0));
    }
    return RLCORE_OK;
}
