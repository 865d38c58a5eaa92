#include "brain/tick.h"

#include "brain/decisions.h"
#include "brain/episodes.h"
#include "brain/startup.h"

enum { TICKS_BETWEEN_ADVICE = 256 };

static void play(brain *self)
{
    if (self->must_restart) {
        episodes_settle(self);
        startup_undo(self);
    }
    if (!self->roster.slot_count && self->roster.queue && !self->has_failed) startup_begin(self);
    if (self->has_failed || !self->roster.slot_count) return;
    episodes_close(self);
    if (!roster_seat_queue(&self->roster, self->decision_interval))
        brain_warn_once(self, gd_format("Too many characters: those past %d wait for a place. Raise max_characters.",
                                        self->roster.slot_count));
    episodes_begin(self);
    decisions_make(self);
}

static void advise(brain *self)
{
    const char *finding;
    if (++self->ticks % TICKS_BETWEEN_ADVICE) return;
    for (int32_t i = 0; (finding = rlcore_agent_advice(self->agent, i)); i++) brain_warn_once(self, finding);
}

static void learn(brain *self, int64_t used_usec)
{
    /* Slow scripts must not stop it from learning altogether. */
    const int64_t least = (self->budget_usec + 3) / 4, left = self->budget_usec - used_usec;
    const int32_t allowed = self->budget_usec ? (int32_t)(left > least ? left : least) : RLCORE_NO_LIMIT;
    int32_t updates;
    if (rlcore_agent_learn(self->agent, RLCORE_NO_LIMIT, allowed, &updates))
        brain_warn_once(self, gd_format("An update was discarded: %s.", rlcore_last_error()));
    self->saver.has_news |= updates > 0;
}

static void tick(brain *self)
{
    const int64_t started = brain_clock_usec();
    const bool is_running = gd_is_true(gd_call(gd_self(self), "can_process", NULL));
    if (is_running) play(self);
    if (!self->instance.object) return;
    saver_advance(self);
    if (is_running && self->agent && self->learning && !self->player) {
        advise(self);
        learn(self, brain_clock_usec() - started);
    }
    self->tick_usec = brain_clock_usec() - started;
    saver_announce(self);
}

static void on_physics_frame(void *instance, const GDExtensionConstVariantPtr *arguments, GDExtensionInt count,
                             GDExtensionVariantPtr result, GDExtensionCallError *error)
{
    (void)arguments, (void)count, (void)result;
    brain *self = instance;
    error->error = GDEXTENSION_CALL_OK;
    /* An earlier listener may have taken it out of the tree. */
    if (self->is_ticking || !self->is_connected) return;
    gd_scope scope = gd_enter();
    self->is_ticking = true;
    tick(self);
    self->is_ticking = false;
    if (!self->instance.object) brain_release(self);
    gd_leave(scope);
}

/* The tree's signal comes before any node's _physics_process, and also while the game is paused, so that a save can
 * finish there. And Godot does not touch a listener after its call, so a script may free the brain in mid-tick. */
static void set_connected(brain *self, bool is_connected)
{
    GDExtensionCallableCustomInfo2 info = {.callable_userdata = self,
                                           .token = gd.library,
                                           .object_id = gd.object_get_instance_id(self->instance.object),
                                           .call_func = on_physics_frame};
    uint64_t callable[2];
    gd.callable_custom_create2(callable, &info);
    gd_call(gd_call(gd_self(self), "get_tree", NULL), is_connected ? "connect" : "disconnect",
            GD_ARGS(gd_name("physics_frame"), gd_wrap(GD_TYPE(CALLABLE), callable)));
    gd.variant_get_ptr_destructor(GD_TYPE(CALLABLE))(callable);
    self->is_connected = is_connected;
}

void tick_connect(brain *self)
{
    set_connected(self, true);
}

void tick_disconnect(brain *self)
{
    set_connected(self, false);
}
