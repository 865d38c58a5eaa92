#include "base/config.h"
#include "support/allocator.h"
#include "train/presets.h"
#include "train/runs.h"

#include <string.h>

static void every_preset_has_a_mark_and_plays(void **state)
{
    (void)state;
    int32_t count = 0;
    for (const char *name; (name = rlcore_preset_name(count)); count++) {
        assert_true(strlen(rlcore_preset_summary(count)) > 10);
        for (int32_t i = 0; i < count; i++) assert_string_not_equal(name, rlcore_preset_name(i));
        rlcore_config *agent, *settings;
        rlcore_trainer *trainer;
        char text[64];
        if (rlcore_preset_load(NULL, name, &agent, &settings)) fail_test("%s: %s", name, rlcore_last_error());
        assert_ok(rlcore_config_get(settings, "mark_on", text, sizeof text));
        assert_string_not_equal(text, "none");
        assert_ok(rlcore_config_get(settings, "run_name", text, sizeof text));
        assert_string_equal(text, name);

        assert_ok(rlcore_config_set_many(settings, "max_steps=8 time_limit=3 final_episodes=1 eval_slots=1"));
        if (rlcore_trainer_create(NULL, agent, settings, NULL, &trainer))
            fail_test("%s: %s", name, rlcore_last_error());
        run_to(trainer, "steps");
        rlcore_trainer_destroy(trainer);
        rlcore_config_destroy(agent);
        rlcore_config_destroy(settings);
    }
    assert_true(count >= 26);
    assert_null(rlcore_preset_summary(count));
    assert_null(rlcore_preset_name(-1));
}

static bool names_key(const char *pairs, const char *key)
{
    for (const char *at = pairs; (at = strstr(at, key)); at++)
        if ((at == pairs || at[-1] == ' ') && at[strlen(key)] == '=') return true;
    return false;
}

/* Such as those for a teacher, or for several players. */
static bool has_no_effect_here(const rlc_setting *setting)
{
    return setting->before && !strcmp(setting->before, RLC_ANY_VALUE);
}

static void assert_names_every_setting(const rlc_preset *preset)
{
    static const char from_the_run[] = "observation_shape= observation_type= extra_features= discrete_actions= "
                                       "action_low= action_high= action_mask= entities= entity_choices= "
                                       "critic_features= critic_lists= seed=";
    rlcore_config *config;
    assert_ok(rlcore_config_create(NULL, preset->algorithm, &config));
    const char *key;
    for (int32_t i = 0; (key = rlcore_config_key(config, i)); i++)
        if (!names_key(preset->agent, key) && !names_key(from_the_run, key) &&
            !has_no_effect_here(rlc_config_setting(config, i)))
            fail_test("%s leaves %s to its default", preset->name, key);
    rlcore_config_destroy(config);
}

static void no_default_reaches_a_recipe(void **state)
{
    (void)state;
    for (const rlc_preset *preset = rlc_classic_presets; preset->name; preset++) assert_names_every_setting(preset);
    for (const rlc_preset *preset = rlc_bench_presets; preset->name; preset++) assert_names_every_setting(preset);
    for (const rlc_preset *preset = rlc_tuned_presets; preset->name; preset++)
        if (strcmp(preset->name, "impala-cartpole") != 0 && strcmp(preset->name, "ppo-arena") != 0)
            assert_names_every_setting(preset);
}

static void assert_unaided(const rlc_preset *preset)
{
    static const char *const helps[] = {
        "normalise_observations", "normalise_rewards",  "learning_rate_half_life", "layer_norm",
        "critic_layer_norm",      "importance_weights", "recent_replay",           "max_policy_lag"};
    rlcore_config *agent, *settings;
    assert_ok(rlcore_preset_load(NULL, preset->name, &agent, &settings));
    for (size_t i = 0; i < sizeof helps / sizeof *helps; i++) {
        char text[64];
        if (!names_key(preset->agent, helps[i])) continue; /* not a setting of this algorithm */
        assert_ok(rlcore_config_get(agent, helps[i], text, sizeof text));
        if (strcmp(text, "false") != 0 && strcmp(text, "0") != 0)
            fail_test("%s has %s=%s", preset->name, helps[i], text);
    }
    rlcore_config_destroy(agent);
    rlcore_config_destroy(settings);
}

static void classic_and_bench_recipes_are_unaided(void **state)
{
    (void)state;
    for (const rlc_preset *preset = rlc_classic_presets; preset->name; preset++) assert_unaided(preset);
    for (const rlc_preset *preset = rlc_bench_presets; preset->name; preset++) assert_unaided(preset);
}

static void no_trainer_key_is_an_agents(void **state)
{
    (void)state;
    rlcore_config *settings = trainer_settings("");
    for (int32_t i = 0; rlcore_algorithm_name(i); i++) {
        rlcore_config *agent = small_agent(rlcore_algorithm_name(i), "");
        char text[RLCORE_TEXT_CAPACITY];
        for (int32_t key = 0; rlcore_config_key(settings, key); key++)
            assert_refused(rlcore_config_get(agent, rlcore_config_key(settings, key), text, sizeof text),
                           RLCORE_ERROR_ARGUMENT, "unknown");
        rlcore_config_destroy(agent);
    }
    rlcore_config_destroy(settings);
}

static rlcore_status load(rlcore_context *context, void *name)
{
    rlcore_config *agent, *settings;
    const rlcore_status status = rlcore_preset_load(context, name, &agent, &settings);
    if (status) assert_true(!agent && !settings);
    rlcore_config_destroy(agent);
    rlcore_config_destroy(settings);
    return status;
}

static void refuses_bad_input(void **state)
{
    (void)state;
    rlcore_config *config;
    assert_refused(load(NULL, "dqn-cartpol"), RLCORE_ERROR_ARGUMENT, "did you mean \"dqn-cartpole\"");
    assert_refused(load(NULL, NULL), RLCORE_ERROR_ARGUMENT, "NULL");
    assert_refused(rlcore_preset_load(NULL, "dqn-cartpole", &config, NULL), RLCORE_ERROR_ARGUMENT, "trainer_config");
    assert_refused(rlcore_preset_load(NULL, "dqn-cartpole", NULL, &config), RLCORE_ERROR_ARGUMENT, "agent_config");
    refuse_each_allocation(load, "DQN-CartPole");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_preset_has_a_mark_and_plays),
        cmocka_unit_test(no_default_reaches_a_recipe),
        cmocka_unit_test(classic_and_bench_recipes_are_unaided),
        cmocka_unit_test(no_trainer_key_is_an_agents),
        cmocka_unit_test(refuses_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
