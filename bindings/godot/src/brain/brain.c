#include "brain/brain.h"

#include "brain/claim.h"
#include "brain/episodes.h"
#include "brain/startup.h"
#include "brain/tick.h"
#include "engine/log.h"
#include "engine/members.h"
#include "policy.h"

#include <string.h>

int64_t brain_clock_usec(void)
{
    return gd_to_int(gd_call(gd_singleton("Time"), "get_ticks_usec", NULL));
}

bool brain_report(const brain *self, const char *failed_to)
{
    return gd_error(self, gd_format("%s: %s.", failed_to, rlcore_last_error()));
}

void brain_warn_once(brain *self, const char *message)
{
    const gd_value *kind = gd_string(gd_format("%.*s", (int)strcspn(message, ":"), message));
    if (gd_is_true(gd_call(&self->warned, "has", GD_ARGS(kind)))) return;
    gd_call(&self->warned, "append", GD_ARGS(kind));
    gd_warning(self, message);
}

/* ---- Lifetime ---------------------------------------------------------------------------------------------------- */

static void init(void *instance)
{
    brain *self = instance;
    self->learning = true;
    self->decision_interval = 4;
    self->budget_usec = 2000;
    self->threads = 1;
    self->autosave_seconds = 60;
    gd_assign(&self->checkpoint_path, gd_string(""));
    gd_assign(&self->algorithm, gd_string("ppo"));
    gd_assign(&self->settings, gd_construct(GD_TYPE(DICTIONARY), NULL));
    gd_assign(&self->former_paths, gd_construct(GD_TYPE(ARRAY), NULL));
    gd_assign(&self->warned, gd_construct(GD_TYPE(ARRAY), NULL));
}

static void notify(void *instance, int32_t what)
{
    brain *self = instance;
    if (what == GD_ENTER_TREE && !gd_is_editor()) tick_connect(self);
    if (what == GD_EXIT_TREE && self->is_connected) {
        tick_disconnect(self);
        episodes_settle(self);
        saver_finish(self);
        claim_drop(self);
        monitors_remove(self);
        self->must_restart = true;
    }
}

void brain_release(brain *self)
{
    saver_finish(self);
    startup_undo(self);
    rlcore_agent_destroy(self->agent);
    rlcore_context_destroy(self->context);
    gd_value *held[] = {&self->policy,   &self->checkpoint_path, &self->algorithm,
                        &self->settings, &self->former_paths,    &self->warned};
    for (size_t i = 0; i < sizeof held / sizeof(gd_value *); i++) gd_assign(held[i], NULL);
    gd_free(self);
}

static void destroy(void *instance)
{
    brain *self = instance;
    roster_dismiss(&self->roster);
    if (!self->is_ticking) brain_release(self);
}

/* ---- Properties -------------------------------------------------------------------------------------------------- */

static void set_and_retry(void *instance, const gd_property *property, const gd_value *value)
{
    brain *self = instance;
    gd_write_field(self, property, value);
    self->must_restart |= self->has_failed;
    gd_call(gd_self(self), "update_configuration_warnings", NULL);
}

static void set_learning(void *instance, const gd_property *property, const gd_value *value)
{
    brain *self = instance;
    self->must_restart |= self->learning != gd_is_true(value);
    set_and_retry(self, property, value);
}

static void set_policy(void *instance, const gd_property *property, const gd_value *value)
{
    brain *self = instance;
    self->must_restart |= !self->learning;
    set_and_retry(self, property, value);
}

static void set_checkpoint_path(void *instance, const gd_property *property, const gd_value *value)
{
    (void)property;
    brain *self = instance;
    self->must_restart |= self->has_failed;
    if (!gd_is_true(gd_evaluate(&self->checkpoint_path, GDEXTENSION_VARIANT_OP_EQUAL, value))) claim_move(self, value);
}

static void set_temperature(void *instance, const gd_property *property, const gd_value *value)
{
    brain *self = instance;
    gd_write_field(self, property, value);
    if (self->player) startup_set_temperature(self);
}

static void set_before_learning(void *instance, const gd_property *property, const gd_value *value)
{
    brain *self = instance;
    if (self->agent) {
        gd_error(self, gd_format("Cannot change %s once learning has begun.", property->value.name));
        return;
    }
    self->must_restart = true;
    set_and_retry(self, property, value);
}

static void set_algorithm(void *self, const gd_property *property, const gd_value *value)
{
    set_before_learning(self, property, value);
    if (gd_is_editor()) settings_drop_foreign(self);
    gd_call(gd_self(self), "notify_property_list_changed", NULL);
}

static const gd_value *get_settings(void *self, const gd_property *property)
{
    (void)property;
    return gd_call(&((brain *)self)->settings, "duplicate", GD_ARGS(gd_bool(true)));
}

static void set_settings(void *self, const gd_property *property, const gd_value *values)
{
    (void)property;
    settings_replace(self, values);
}

static const gd_property properties[] = {
    {.value = {"learning", GD_TYPE(BOOL)},
     .offset = offsetof(brain, learning),
     .set = set_learning,
     .help = "Whether it explores and learns. If not, it plays [member policy], or without one what it has learned or "
             "finds at [member checkpoint_path]. A change begins new episodes."},
    {.value = {"policy", GD_TYPE(OBJECT), "RLPolicy", true},
     .hint = GD_HINT_RESOURCE,
     .offset = offsetof(brain, policy),
     .set = set_policy,
     .help = "What it plays while [member learning] is off, and what it learns on from if it has no checkpoint."},
    {.value = {"temperature", GD_TYPE(FLOAT)},
     .high = 100,
     .hint_text = ",0.01,exp",
     .offset = offsetof(brain, temperature),
     .set = set_temperature,
     .help = "While [member learning] is off: 0 always takes the best action, 1 varies as in training, and more makes "
             "an easier opponent."},
    {.value = {"decision_interval", GD_TYPE(INT)},
     .high = 3600,
     .offset = offsetof(brain, decision_interval),
     .help = "Physics ticks from one decision of a character to its next. At 0 it decides only after [method "
             "RLCharacter.request_decision], as in a game of turns.\n"
             "Ticks do not count while [member Engine.time_scale] is 0. Any other scale changes the game time between "
             "decisions, unless [member Engine.physics_ticks_per_second] changes with it."},
    {.value = {"max_episode_decisions", GD_TYPE(INT)},
     .high = 1e6,
     .offset = offsetof(brain, max_episode_decisions),
     .help = "Decisions after which an episode is truncated, once the next is due, or 0 for no limit."},
    {.value = {"budget_usec", GD_TYPE(INT)},
     .high = 1e6,
     .offset = offsetof(brain, budget_usec),
     .help = "Microseconds that it aims to take of each tick. Learning gets what deciding and saving leave, and at "
             "least a quarter. At 0 it does all the learning that is due, which suits headless training and makes a "
             "run repeatable."},
    {.value = {"max_characters", GD_TYPE(INT)},
     .high = 65536,
     .offset = offsetof(brain, max_characters),
     .set = set_before_learning,
     .help = "Characters that it can serve at once; any more wait for a place. At 0 it has room for those that are "
             "there at its first tick, and for at least 64 while learning or 1024 while playing."},
    {.value = {"threads", GD_TYPE(INT)},
     .low = 1,
     .high = 64,
     .offset = offsetof(brain, threads),
     .set = set_before_learning,
     .help = "Threads that share the learning. It is read at the first tick."},
    {.value = {"algorithm", GD_TYPE(STRING)},
     .hint = GD_HINT_ENUM,
     .hint_text = settings_algorithms,
     .offset = offsetof(brain, algorithm),
     .set = set_algorithm,
     .help = "How it learns. [code]ppo[/code] suits every kind of action, and matches."},
    {.value = {"settings", GD_TYPE(DICTIONARY)},
     .usage = GD_STORED,
     .get = get_settings,
     .set = set_settings,
     .help = "A copy of those of rlcore's settings that have been set. Each is also a property, such as [member "
             "gamma]."},
    {.value = {"checkpoint_path", GD_TYPE(STRING)},
     .group = "Checkpoints",
     .offset = offsetof(brain, checkpoint_path),
     .set = set_checkpoint_path,
     .help = "A file such as [code]user://brain.safetensors[/code]. The brain resumes from it, saves to it during "
             "play, and saves once more as it leaves the tree. If it cannot use the file, it stops and leaves it be.\n"
             "While another brain learns with the same file, it waits. Once learning has begun, this cannot change to "
             "a file that another brain wrote."},
    {.value = {"autosave_seconds", GD_TYPE(INT)},
     .high = 86400,
     .offset = offsetof(brain, autosave_seconds),
     .help = "Real time from one save to the next, or 0 for none during play."},
    {.value = {0}},
};

/* ---- Methods ----------------------------------------------------------------------------------------------------- */

static bool has_agent(const brain *self, const char *method)
{
    return self->agent || gd_error(self, gd_format("%s() came before the brain had begun to learn.", method));
}

static const gd_value *as_resource(const brain *self, rlcore_status status, rlcore_policy *policy)
{
    const gd_value *resource = status ? NULL : policy_from_handle(policy);
    if (!resource) brain_report(self, "Cannot make a policy");
    rlcore_policy_destroy(policy);
    return resource;
}

static const gd_value *make_policy(void *instance, const gd_value *nothing)
{
    (void)nothing;
    const brain *self = instance;
    rlcore_policy *policy;
    if (!has_agent(self, "make_policy")) return NULL;
    const rlcore_status status = rlcore_policy_create(self->context, self->agent, &policy);
    return as_resource(self, status, policy);
}

static const gd_value *make_past_policy(void *instance, const gd_value *index)
{
    const brain *self = instance;
    rlcore_policy *policy;
    if (!has_agent(self, "make_past_policy")) return NULL;
    const int32_t member = gd_to_int(index) < 0 || gd_to_int(index) > INT32_MAX ? -1 : (int32_t)gd_to_int(index);
    const rlcore_status status = rlcore_policy_create_from_pool(self->context, self->agent, member, &policy);
    return as_resource(self, status, policy);
}

static const gd_value *save_checkpoint(void *instance, const gd_value *nothing)
{
    (void)nothing;
    brain *self = instance;
    if (!gd_is_true(&self->checkpoint_path)) gd_error(self, "save_checkpoint() needs a checkpoint_path.");
    if (!gd_is_true(&self->checkpoint_path) || !has_agent(self, "save_checkpoint")) return gd_int(GD_ERR_UNCONFIGURED);
    self->saver.is_requested = true;
    return gd_int(GD_OK);
}

static const gd_value *get_metric(void *self, const gd_value *name)
{
    return gd_float(monitors_read(self, gd_to_text(name)));
}

static const gd_value *get_metrics(void *self, const gd_value *nothing)
{
    (void)nothing;
    gd_value *metrics = gd_construct(GD_TYPE(DICTIONARY), NULL);
    const char *name;
    for (int32_t i = 0; (name = monitors_name(self, i)); i++)
        gd_set(metrics, gd_string(name), gd_float(monitors_read(self, name)));
    return metrics;
}

static const gd_value *get_advice(void *self, const gd_value *nothing)
{
    (void)nothing;
    gd_value *advice = gd_construct(GD_TYPE(PACKED_STRING_ARRAY), NULL);
    const char *finding;
    for (int32_t i = 0; (finding = rlcore_agent_advice(((brain *)self)->agent, i)); i++)
        gd_call(advice, "append", GD_ARGS(gd_string(finding)));
    return advice;
}

static const gd_value *get_configuration_warnings(void *instance, const gd_value *nothing)
{
    (void)nothing;
    const brain *self = instance;
    rlcore_config *config;
    const char *warning = NULL;
    if (settings_make_config(self, &config))
        warning = rlcore_last_error();
    else if (self->learning && !*settings_text(config, "discrete_actions") && !*settings_text(config, "action_low"))
        warning = "To learn, it needs Discrete Actions, or Action Low and Action High.";
    gd_value *warnings = gd_construct(GD_TYPE(PACKED_STRING_ARRAY), NULL);
    if (warning) gd_call(warnings, "append", GD_ARGS(gd_string(warning)));
    rlcore_config_destroy(config);
    return warnings;
}

static const gd_method methods[] = {
    {"make_policy", make_policy, .result = {NULL, GD_TYPE(OBJECT), "RLPolicy", true},
     .help = "A copy of the behaviour that it has learned so far."},
    {"make_past_policy", make_past_policy, .parameters = {{"index", GD_TYPE(INT)}},
     .result = {NULL, GD_TYPE(OBJECT), "RLPolicy", true},
     .help = "With several [member players], one of its past selves, as an easier opponent. [param index] is from 0, "
             "the oldest, to below the metric [code]pool_members[/code]."},
    {"save_checkpoint", save_checkpoint, .result = {.type = GD_TYPE(INT)},
     .help = "Starts saving to [member checkpoint_path] while play goes on, or while it is paused. If this returns "
             "[constant OK], [signal checkpoint_saved] follows."},
    {"get_metric", get_metric, .parameters = {{"name", GD_TYPE(STRING)}}, .result = {.type = GD_TYPE(FLOAT)},
     .help = "A metric of learning, such as [code]steps[/code] or [code]episode_return[/code], which is 0 until it has "
             "a value. [code]tick_usec[/code] is how long the latest tick took, the characters' methods included."},
    {"get_metrics", get_metrics, .result = {.type = GD_TYPE(DICTIONARY)},
     .help = "Every metric by its name. The debugger's Monitors tab shows them too."},
    {"get_advice", get_advice, .result = {.type = GD_TYPE(PACKED_STRING_ARRAY)},
     .help = "Why it may not be learning. Each kind of finding is also logged once, as a warning."},
    {0},
};

static const gd_method overrides[] = {
    {"_get_configuration_warnings", get_configuration_warnings, .result = {.type = GD_TYPE(PACKED_STRING_ARRAY)}},
    {0},
};

static const gd_method signals[] = {
    {"episode_ended", .parameters = {{"character", GD_TYPE(OBJECT), "RLCharacter"}, {"total_reward", GD_TYPE(FLOAT)}},
     .help = "Emitted for each character whose episode has ended. [param character] is [code]null[/code] if it has "
             "been freed."},
    {"checkpoint_saved", .parameters = {{"succeeded", GD_TYPE(BOOL)}},
     .help = "Emitted when a save during play has ended. A failure is logged, and leaves the old file whole."},
    {0},
};

const gd_class brain_class = {
    .name = "RLBrain",
    .parent = "Node",
    .brief = "Learns or plays one behaviour for any number of [RLCharacter] nodes.",
    .help = "Add one to the scene and give it actions: [member discrete_actions], or [member action_low] and [member "
            "action_high], or both. It takes the size of an observation from its first character.\n"
            "At the start of each physics tick it decides for all the characters that are due, in one batch, and then "
            "learns for the rest of [member budget_usec].",
    .size = sizeof(brain),
    .init = init,
    .destroy = destroy,
    .notify = notify,
    .methods = methods,
    .signals = signals,
    .overrides = overrides,
    .properties = properties,
    .extra_property = settings_property,
    .is_hidden = settings_is_hidden,
    .get_default = settings_get_default,
};
