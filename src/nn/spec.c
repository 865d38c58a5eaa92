#include "nn/spec.h"

#include "nn/torso.h"

const char *const rlc_activation_names[] = {"relu", "leaky_relu", "tanh", "sigmoid", NULL};

static rlcore_status check_torso(const char *text)
{
    rlc_torso torso;
    return rlc_torso_parse(text, &torso);
}

#define SETTING(...) RLC_SETTING(rlc_body_settings, __VA_ARGS__)
const rlc_setting rlc_body_table[] = {
    SETTING(torso, RLC_TEXT, "none", 0, 0,
            "Convolutions before the dense layers: none, shallow, deep, or your own, such as 16x3p,32x3s2",
            .check = check_torso),
    SETTING(hidden, RLC_INTEGERS, "64,64", 1, RLC_MAX_WIDTH, "The width of each dense layer; can be empty"),
    SETTING(activation, RLC_CHOICE, "relu", 0, 0, "What follows each dense layer", .choices = rlc_activation_names),
    SETTING(leaky_slope, RLC_NUMBER, "0.01", 0, 1, "The slope of leaky_relu below zero",
            .needs = "activation=leaky_relu|critic_activation=leaky_relu"),
    SETTING(layer_norm, RLC_SWITCH, "false", 0, 0, "Whether each dense layer is normalised before its activation"),
    SETTING(lstm_size, RLC_INTEGER, "0", 0, RLC_MAX_LSTM_SIZE,
            "The width of an LSTM after the dense layers; 0 for none"),
    SETTING(initialiser, RLC_CHOICE, "pytorch", 0, 0, "How the first weights are drawn",
            .choices = rlc_initialiser_names),
    {0},
};

bool rlc_body_has_torso(const rlc_body_settings *body)
{
    return body->torso[0] && !rlc_same_name(body->torso, "none");
}

bool rlc_same_body(const rlc_body_settings *a, const rlc_body_settings *b)
{
    bool same = rlc_same_name(a->torso, b->torso) && a->hidden.count == b->hidden.count &&
                a->activation == b->activation && a->leaky_slope == b->leaky_slope && a->layer_norm == b->layer_norm &&
                a->lstm_size == b->lstm_size;
    for (int32_t i = 0; same && i < a->hidden.count; i++) same = a->hidden.at[i] == b->hidden.at[i];
    return same;
}
