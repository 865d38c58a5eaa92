#include "train/presets.h"

#include "base/config.h"
#include "base/maths.h"
#include "base/status.h"
#include "base/text.h"

static const rlc_preset *preset_at(int32_t index)
{
    static const rlc_preset *const lists[] = {rlc_tuned_presets, rlc_game_presets, rlc_classic_presets,
                                              rlc_bench_presets};
    for (int32_t i = 0; i < RLC_COUNT_OF(lists) && index >= 0; i++)
        for (const rlc_preset *preset = lists[i]; preset->name; preset++)
            if (index-- == 0) return preset;
    return NULL;
}

const char *rlcore_preset_name(int32_t index)
{
    const rlc_preset *preset = preset_at(index);
    return preset ? preset->name : NULL;
}

const char *rlcore_preset_summary(int32_t index)
{
    const rlc_preset *preset = preset_at(index);
    return preset ? preset->summary : NULL;
}

static const char *name_at(const void *unused, int32_t index)
{
    (void)unused;
    return rlcore_preset_name(index);
}

static rlcore_status load(rlcore_context *context, const rlc_preset *preset, rlcore_config **agent,
                          rlcore_config **trainer)
{
    RLC_TRY(rlcore_config_create(context, preset->algorithm, agent));
    RLC_TRY(rlcore_config_set_many(*agent, preset->agent));
    RLC_TRY(rlcore_trainer_config_create(context, trainer));
    RLC_TRY(rlcore_config_set(*trainer, "run_name", preset->name));
    RLC_TRY(rlcore_config_set(*trainer, "env", preset->env));
    RLC_TRY(rlcore_config_set_many(*trainer, preset->trainer));
    rlc_config_forget_choices(*agent);
    rlc_config_forget_choices(*trainer);
    return RLCORE_OK;
}

rlcore_status rlcore_preset_load(rlcore_context *context, const char *name, rlcore_config **agent_config,
                                 rlcore_config **trainer_config)
{
    if (trainer_config) *trainer_config = NULL;
    RLC_CLEAR_OUT(agent_config);
    RLC_REQUIRE(trainer_config);
    int32_t index;
    RLC_TRY(rlc_find_name("preset", name, name_at, NULL, &index));
    const rlcore_status status = load(context, preset_at(index), agent_config, trainer_config);
    if (status) {
        rlcore_config_destroy(*agent_config);
        rlcore_config_destroy(*trainer_config);
        *agent_config = *trainer_config = NULL;
    }
    return status;
}
