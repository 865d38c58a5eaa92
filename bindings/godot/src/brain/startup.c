#include "brain/startup.h"

#include "brain/claim.h"
#include "context.h"
#include "engine/files.h"
#include "engine/log.h"
#include "policy.h"

/* With more idle slots, the library would choose longer rounds of learning. A policy's cost next to nothing. */
enum { USUAL_LEARNING_SLOTS = 64, USUAL_PLAYING_SLOTS = 1024 };

static int32_t slots_wanted(const brain *self, int32_t players, int32_t usual)
{
    const int32_t present = roster_slots_wanted(&self->roster, players);
    const int32_t slots = self->max_characters ? (int32_t)self->max_characters : present > usual ? present : usual;
    return (slots + players - 1) / players * players;
}

static int32_t players_of(const brain *self)
{
    const int64_t players = gd_to_int(gd_get(gd_self(self), gd_name("players")));
    return players >= 1 && players <= MAX_PLAYERS ? (int32_t)players : 1;
}

static rlcore_status set_count(rlcore_config *config, const char *key, int64_t count)
{
    return rlcore_config_set(config, key, gd_format("%lld", (long long)count));
}

static bool has_checkpoint(const brain *self)
{
    return gd_is_true(&self->checkpoint_path) && gd_file_exists(&self->checkpoint_path);
}

static bool open_roster(brain *self, int32_t players, int32_t slots)
{
    return roster_open(&self->roster, players, slots) || gd_error(self, "There is no memory for its characters.");
}

static bool open_rows(brain *self, const rlcore_config *config, const char *origin)
{
    const char *fault = rows_open(&self->rows, config, self->roster.slot_count, origin);
    if (fault) return gd_error(self, gd_format("Cannot start: %s.", fault));
    monitors_add(self);
    return true;
}

/* ---- Playing ----------------------------------------------------------------------------------------------------- */

void startup_set_temperature(const brain *self)
{
    const gd_value *temperature = gd_float(self->temperature > 0 ? self->temperature : 1);
    if (rlcore_policy_set(self->player, "sample", self->temperature > 0 ? "true" : "false") ||
        rlcore_policy_set(self->player, "temperature", gd_to_text(temperature)))
        brain_report(self, "Cannot set the temperature");
}

static bool begin_playing(brain *self)
{
    rlcore_status status;
    if (gd_is_true(&self->policy))
        status = policy_open(self->context, &self->policy, &self->player);
    else if (self->agent)
        status = rlcore_policy_create(self->context, self->agent, &self->player);
    else if (has_checkpoint(self))
        status = rlcore_policy_load(self->context, gd_system_path(&self->checkpoint_path), &self->player);
    else
        return gd_error(self, "It has nothing to play. Give it a policy, or turn learning on.");

    const int32_t players = players_of(self), slots = slots_wanted(self, players, USUAL_PLAYING_SLOTS);
    const gd_value *rooms = gd_get(gd_self(self), gd_name("entities"));
    if (!status && gd_is_true(rooms)) status = rlcore_policy_set(self->player, "entities", gd_to_text(rooms));
    if (!status) status = rlcore_policy_set(self->player, "slots", gd_format("%d", slots));
    if (status) return brain_report(self, "Cannot play its policy");
    startup_set_temperature(self);
    return open_roster(self, players, slots) &&
           open_rows(self, rlcore_policy_config(self->player), "the brain's policy takes");
}

/* ---- Learning ---------------------------------------------------------------------------------------------------- */

/* An agent's slots are fixed, so more characters need a new one that takes over what was learned. */
static bool enlarge(brain *self, rlcore_agent **agent, rlcore_config *wanted)
{
    static const char *const inferred[] = {"observation_shape", "extra_features", "action_mask"};
    const rlcore_config *saved = rlcore_agent_config(*agent);
    const int32_t slots = slots_wanted(self, players_of(self), 0);
    if (slots <= settings_count(saved, "slots")) return true;
    rlcore_agent *larger = NULL;
    rlcore_status status = set_count(wanted, "slots", slots);
    for (size_t i = 0; !status && i < sizeof inferred / sizeof *inferred; i++)
        status = rlcore_config_set(wanted, inferred[i], settings_text(saved, inferred[i]));
    if (!status) status = rlcore_agent_create(self->context, wanted, &larger);
    if (!status) status = rlcore_agent_transfer(larger, *agent, NULL, NULL);
    rlcore_agent_destroy(*agent);
    *agent = larger;
    return !status || brain_report(self, "Cannot make room for more characters");
}

/* The brain takes the agent only if all is well, so that it never saves over a checkpoint that it could not use. */
static bool resume(brain *self, rlcore_config *wanted)
{
    rlcore_agent *agent;
    if (rlcore_agent_load(self->context, gd_system_path(&self->checkpoint_path), &agent))
        return brain_report(self, gd_format("Cannot resume from %s", gd_to_text(&self->checkpoint_path)));
    if (settings_apply(self, wanted, agent) && enlarge(self, &agent, wanted))
        self->agent = agent;
    else
        rlcore_agent_destroy(agent);
    return self->agent != NULL;
}

static bool find_agent(brain *self)
{
    rlcore_config *wanted;
    bool is_well = !settings_make_config(self, &wanted) || brain_report(self, "Cannot learn");
    if (is_well && has_checkpoint(self)) is_well = resume(self, wanted);
    rlcore_config_destroy(wanted);
    return is_well;
}

static bool begin_learning(brain *self)
{
    const char *origin = self->agent ? "the brain takes" : "the brain's checkpoint takes";
    if (!self->agent && !find_agent(self)) return false;
    const int32_t players = players_of(self);
    if (!self->agent) return open_roster(self, players, slots_wanted(self, players, USUAL_LEARNING_SLOTS));
    const rlcore_config *config = rlcore_agent_config(self->agent);
    const int32_t slots = settings_count(config, "slots");
    if (rlcore_agent_reset(self->agent, slots, NULL)) return brain_report(self, "Cannot start");
    return open_roster(self, players, slots) && open_rows(self, config, origin);
}

static rlcore_status create(const brain *self, int64_t observation_size, bool has_mask, rlcore_agent **out)
{
    rlcore_config *config;
    rlcore_status status = settings_make_config(self, &config);
    /* What only the critic sees must be among the extra features. */
    const int32_t hidden = status ? 0 : settings_count(config, "critic_features");
    const int64_t extras = hidden < observation_size ? hidden : observation_size;
    if (!status && extras < observation_size)
        status = set_count(config, "observation_shape", observation_size - extras);
    if (!status) status = set_count(config, "extra_features", extras);
    if (!status) status = set_count(config, "slots", self->roster.slot_count);
    if (!status) status = rlcore_config_set(config, "action_mask", has_mask ? "true" : "false");
    if (!status) status = rlcore_agent_create(self->context, config, out);
    rlcore_config_destroy(config);
    return status;
}

static rlcore_status adopt(const brain *self, rlcore_agent *agent)
{
    rlcore_policy *policy;
    rlcore_status status = policy_open(self->context, &self->policy, &policy);
    if (!status) status = rlcore_agent_adopt_policy(agent, policy);
    rlcore_policy_destroy(policy);
    return status;
}

void startup_create_agent(brain *self, character *const *seated)
{
    int64_t size;
    if (!rows_measure(seated, &size)) return;
    rlcore_agent *agent = NULL;
    if (create(self, size, gd_script_has((*seated)->instance.object, "_get_action_mask"), &agent))
        brain_report(self, "Cannot learn");
    else if (gd_is_true(&self->policy) && adopt(self, agent))
        brain_report(self, "Cannot learn on from its policy");
    else if (settings_count(rlcore_agent_config(agent), "players") == self->roster.players)
        self->agent = agent;
    if (!self->agent) rlcore_agent_destroy(agent);
    self->has_failed = !self->agent || !open_rows(self, rlcore_agent_config(agent), "the brain's first character gave");
}

void startup_begin(brain *self)
{
    if (self->learning && self->agent && self->saver.stage == SAVER_IDLE && claim_was_lost(self)) {
        rlcore_agent_destroy(self->agent);
        self->agent = NULL;
    }
    if (self->learning && !claim_take(self)) return;
    if (!self->context && context_create(self->threads, &self->context))
        self->has_failed = !brain_report(self, "Cannot start");
    else
        self->has_failed = !(self->learning ? begin_learning(self) : begin_playing(self));
}

void startup_undo(brain *self)
{
    monitors_remove(self);
    roster_close(&self->roster);
    rows_close(&self->rows);
    rlcore_policy_destroy(self->player);
    self->player = NULL;
    self->has_failed = self->must_restart = false;
}
