#include "nn/pair.h"

#include "base/workers.h"

/* In multiply-adds per network. Below the first, handing over costs more than it saves. Above the second, more than two
 * threads do better by sharing each product. */
enum { LEAST_WORK = 1 << 18, WORK_FOR_MANY = 1 << 24 };

static void record(rlcore_tape *tape, rlc_branch *branch)
{
    rlc_network_call *call = branch->user;
    const rlc_network_input input = {.image = branch->inputs[0], .features = branch->inputs[1]};
    call->output = rlc_network_forward(call->network, tape, &input, call->frozen);
    for (int32_t i = 0; i < RLC_MAX_HEADS; i++) branch->outputs[i] = call->output.heads[i];
}

void rlc_network_forward_pair(rlcore_tape *tape, rlc_network_call *calls)
{
    rlc_branch branches[2];
    for (int32_t i = 0; i < 2; i++) {
        branches[i] = (rlc_branch){record, &calls[i], .inputs = {calls[i].input->image, calls[i].input->features}};
        calls[i].output = (rlc_network_output){0};
    }
    const rlcore_tensor *any = branches[1].inputs[0] ? branches[1].inputs[0] : branches[1].inputs[1];
    const int64_t work = any ? any->rows * rlc_network_work(calls[1].network) : 0;
    const bool many = !branches[1].inputs[0] && rlc_workers_parts(rlc_tape_workers(tape), work, WORK_FOR_MANY / 3) > 2;
    rlc_op_pair(tape, branches, work >= LEAST_WORK && !many);
}
