#include "policy/kind.h"

#include "policy/algorithm_list.h"

#define KIND(name, head, takes_lstm) {#name, head, takes_lstm},
static const struct {
    const char *name;
    rlc_head head;
    bool takes_lstm;
} kinds[] = {RLC_ALGORITHMS(KIND)};

const char *rlcore_algorithm_name(int32_t index)
{
    return index >= 0 && index < RLC_COUNT_OF(kinds) ? kinds[index].name : NULL;
}

static const char *name_at(const void *unused, int32_t index)
{
    (void)unused;
    return rlcore_algorithm_name(index);
}

rlcore_status rlc_algorithm_index(const char *name, int32_t *index)
{
    return rlc_find_name("algorithm", name, name_at, NULL, index);
}

rlcore_status rlc_prepare_acting(const char *algorithm, const rlc_behaviour_settings *settings, rlc_encoder *encoder,
                                 rlc_head *head)
{
    int32_t index;
    RLC_TRY(rlc_algorithm_index(algorithm, &index));
    RLC_TRY(rlc_encoder_init(encoder, settings));
    if (settings->body.lstm_size && !kinds[index].takes_lstm)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "lstm_size is %d, but %s cannot train an LSTM; use ppo or impala, or set frame_stack",
                        settings->body.lstm_size, kinds[index].name);
    *head = kinds[index].head;
    return rlc_head_check(*head, kinds[index].name, encoder);
}
