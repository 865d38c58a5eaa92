/* A policy: an agent's acting network and normaliser, frozen. */
#ifndef RLC_POLICY_POLICY_H
#define RLC_POLICY_POLICY_H

#include "policy/selector.h"
#include "policy/units.h"

typedef struct rlc_policy_settings {
    rlc_behaviour_settings behaviour;
    char algorithm[RLC_SETTING_TEXT_CAPACITY];
    int32_t slots;
    uint64_t seed;
    bool sample;
    double sample_epsilon, sample_noise, temperature;
    double rating;
} rlc_policy_settings;

/* Of kind "policy". The algorithm's name is the setting `algorithm`. */
extern const rlc_schema rlc_policy_schema;

struct rlcore_policy {
    const rlcore_context *context;
    rlcore_config *config;
    rlc_policy_settings *settings; /* the config's values */
    rlc_encoder encoder;
    rlcore_network *network;
    rlc_value_units units; /* of Q-values */
    rlc_selector selector;
    char *space_description; /* or NULL */
};

/* A policy whose weights and normaliser are zeros, to be loaded. `config` is a policy's, or an agent's. */
rlcore_status rlc_policy_create_blank(const rlcore_context *context, const rlcore_config *config, rlcore_policy **out);

/* The same, with the weights and the normaliser of `source`. */
rlcore_status rlc_policy_create_like(const rlcore_context *context, const rlcore_config *config,
                                     const rlc_selector *source, rlc_value_units units, const char *space_description,
                                     rlcore_policy **out);

/* Visits the weights, as "policy.*", the normaliser, and the units of Q-values. */
void rlc_policy_visit(rlcore_policy *policy, rlc_visitor *visitor);

#endif
