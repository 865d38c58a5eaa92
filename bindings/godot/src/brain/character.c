#include "brain/brain.h"

#include "engine/log.h"
#include "engine/members.h"

#include <float.h>
#include <math.h>

static bool is_first(character *self, mistake kind)
{
    const bool is_new = !(self->mistakes & 1U << kind);
    self->mistakes |= 1U << kind;
    return is_new;
}

bool character_complain(character *self, mistake kind, const char *message)
{
    return is_first(self, kind) && gd_error(self, message);
}

const gd_value *character_call(character *self, const char *method, const gd_value *argument, mistake kind)
{
    const uint64_t id = gd.object_get_instance_id(self->instance.object);
    const gd_value *result = gd_call_script(self->instance.object, method, argument);
    if (!gd.object_get_instance_from_id(id)) return NULL;
    if (!result)
        character_complain(self, kind,
                           gd_format("Its script needs func %s(%s).", method, argument ? "action: Array" : ""));
    return result;
}

/* ---- Joining and leaving ----------------------------------------------------------------------------------------- */

/* The nearest one that is above the character, or is a child of a node above it. */
static brain *find_brain(character *self)
{
    const gd_value *any = gd_string("*"), *kind = gd_string(brain_class.name), *no = gd_bool(false);
    for (const gd_value *node = gd_self(self); gd_is_true(node); node = gd_call(node, "get_parent", NULL)) {
        if (gd_instance_of(node, &brain_class)) return gd_instance_of(node, &brain_class);
        const gd_value *found = gd_call(node, "find_children", GD_ARGS(any, kind, no, no));
        if (gd_element(found, 1)) return NULL;
        if (gd_element(found, 0)) return gd_instance_of(gd_element(found, 0), &brain_class);
    }
    return NULL;
}

static void set_seeking(character *self, bool is_seeking)
{
    gd_call(gd_self(self), "set_physics_process_internal", GD_ARGS(gd_bool(is_seeking)));
}

void character_seek_brain(character *self)
{
    set_seeking(self, true);
}

static bool join(character *self)
{
    if (self->brain || !gd_is_true(gd_call(gd_self(self), "is_inside_tree", NULL)) || gd_is_editor()) return true;
    self->brain =
        self->chosen_brain ? gd_instance_of(gd_object_with_id(self->chosen_brain), &brain_class) : find_brain(self);
    if (self->brain) roster_enqueue(&self->brain->roster, self);
    set_seeking(self, !self->brain);
    return self->brain != NULL;
}

static void leave(character *self, episode_end end)
{
    if (self->slot != NO_SLOT) self->former_brain = gd.object_get_instance_id(self->brain->instance.object);
    if (self->brain) roster_remove(&self->brain->roster, self, end);
    self->brain = NULL;
}

bool character_leave_if_doomed(character *self)
{
    if (!gd_is_doomed(gd_self(self))) return false;
    leave(self, END_NONE);
    return true;
}

static void notify(void *instance, int32_t what)
{
    character *self = instance;
    if (what == GD_POST_ENTER_TREE) join(self);
    if (what == GD_EXIT_TREE) leave(self, END_VANISHED);
    if (what == GD_INTERNAL_PHYSICS_PROCESS && !join(self) && is_first(self, MISTAKE_BRAIN))
        gd_warning(self, "It has no brain. Set its brain property, or put exactly one RLBrain beside it or beside a "
                         "node above it.");
}

static void set_and_rejoin(void *self, const gd_property *property, const gd_value *value)
{
    const gd_value *old = gd_get(gd_self(self), gd_name(property->value.name));
    if (gd_is_true(gd_evaluate(old, GDEXTENSION_VARIANT_OP_EQUAL, value))) return;
    leave(self, END_ABANDONED);
    gd_write_field(self, property, value);
    join(self);
}

static void init(void *instance)
{
    character *self = instance;
    self->seat = -1;
    self->slot = NO_SLOT;
}

static void destroy(void *self)
{
    leave(self, END_VANISHED);
    gd_free(self);
}

/* ---- Methods ----------------------------------------------------------------------------------------------------- */

/* Its seat, or the one that it left in an episode that is still open: a body's _exit_tree() comes after its own. */
static roster *find_seat(const character *self, int32_t *slot)
{
    *slot = self->slot;
    if (*slot != NO_SLOT) return &self->brain->roster;
    brain *former = gd_instance_of(gd_object_with_id(self->former_brain), &brain_class);
    if (former) *slot = roster_slot_of(&former->roster, gd.object_get_instance_id(self->instance.object));
    return *slot == NO_SLOT ? NULL : &former->roster;
}

static const gd_value *add_reward(void *instance, const gd_value *amount)
{
    character *self = instance;
    int32_t slot;
    roster *seated = find_seat(self, &slot);
    if (!(fabs(gd_to_float(amount)) <= FLT_MAX))
        character_complain(self, MISTAKE_REWARD, gd_format("A reward must be finite, not %s.", gd_to_text(amount)));
    else if (seated)
        seated->seats[slot].reward += gd_to_float(amount);
    return NULL;
}

static const gd_value *end_with(character *self, episode_end end)
{
    int32_t slot;
    roster *seated = find_seat(self, &slot);
    if (seated) roster_end(seated, slot, end);
    return NULL;
}

static const gd_value *end_episode(void *self, const gd_value *nothing)
{
    (void)nothing;
    return end_with(self, END_TERMINATED);
}

static const gd_value *truncate_episode(void *self, const gd_value *nothing)
{
    (void)nothing;
    return end_with(self, END_TRUNCATED);
}

static const gd_value *request_decision(void *self, const gd_value *nothing)
{
    (void)nothing;
    ((character *)self)->wants_decision = true;
    return NULL;
}

static const gd_value *override_action(void *instance, const gd_value *value)
{
    character *self = instance;
    brain *owner = self->brain;
    if (self->slot == NO_SLOT || owner->player || !owner->roster.seats[self->slot].has_moved) return NULL;
    float *action = rows_action(&owner->rows, self->slot);
    if (rows_read_action(&owner->rows, self, value, MISTAKE_OVERRIDE, "override_action() was given", action) &&
        rlcore_agent_override(owner->agent, 1, &self->slot, action))
        character_complain(self, MISTAKE_OVERRIDE, gd_format("Cannot override: %s.", rlcore_last_error()));
    return NULL;
}

static const gd_method virtuals[] = {
    {"_observe", .result = {.type = GD_ANY},
     .help = "Return an array of what the character knows: numbers, bools, vectors, colours and arrays of them, in any "
             "units. It must always come to the same count of numbers. Required, unless [method _get_entities] tells "
             "all."},
    {"_act", .parameters = {{"action", GD_TYPE(ARRAY)}},
     .help = "Required. Carry out [param action], and hold it until the next. It has an [int] for each of [member "
             "RLBrain.discrete_actions], and then a [float] for each of [member RLBrain.action_low]."},
    {"_begin_episode", .help = "Called before the first decision of each episode. Put the character at its start.\n"
                               "That decision comes in the same tick, when rays and overlaps still find other bodies "
                               "where they were. It is also called while the character is disabled, as in a pool."},
    {"_demonstrate", .result = {.type = GD_ANY},
     .help = "Return an action to decide in the brain's place, as from the keyboard or a script. It goes to [method "
             "_act], and a learning brain imitates it. Return [code][][/code] to let the brain decide."},
    {"_get_action_mask", .result = {.type = GD_ANY},
     .help = "Return a [bool] for each option of each discrete choice. An option with [code]false[/code] is never "
             "chosen. The first character that a brain decides for must have this method if any has."},
    {"_get_entities", .result = {.type = GD_ANY},
     .help = "Return a list for each of [member RLBrain.entities]. Each entry of a list is like the result of [method "
             "_observe]. Entries past a list's room are left out with a warning. To keep the nearest, sort the list "
             "and slice it."},
    {0},
};

static const gd_method methods[] = {
    {"add_reward", add_reward, .parameters = {{"amount", GD_TYPE(FLOAT)}},
     .help = "Rewards the latest action, or with a negative amount punishes it. Rewards add up."},
    {"end_episode", end_episode,
     .help = "The character has died, won or lost, and in a match so has every seat. At the next tick, [signal "
             "episode_ended] is emitted and a new episode begins. There is no signal if the brain had made no decision "
             "in it."},
    {"truncate_episode", truncate_episode,
     .help = "Ends an episode that could have gone on, as at a time limit. The brain observes once more, so leave the "
             "character where it is until [method _begin_episode]."},
    {"request_decision", request_decision,
     .help = "Asks for a decision at the next tick, as when it is this character's turn. See [member "
             "RLBrain.decision_interval]. Ending an episode cancels earlier requests. In a match, so does [member "
             "RLBrain.max_episode_decisions], so ask for the first move in [method _begin_episode]."},
    {"override_action", override_action, .parameters = {{"action", GD_TYPE(ARRAY)}},
     .help = "Says that the game replaced the latest action, as by a stun. The brain learns what came of it, and does "
             "not imitate it. Call it in [method _act], or later but before the match's next decision."},
    {0},
};

static const gd_method signals[] = {
    {"episode_ended", .parameters = {{"total_reward", GD_TYPE(FLOAT)}},
     .help = "Emitted when an episode has ended, before the next begins."},
    {0},
};

static const gd_property properties[] = {
    {.value = {"brain", GD_TYPE(OBJECT), "RLBrain"},
     .hint = GD_HINT_NODE,
     .offset = offsetof(character, chosen_brain),
     .set = set_and_rejoin,
     .help = "The brain that decides. If empty, the nearest one that is above this node or is a child of a node above "
             "it, such as the scene's root."},
    {.value = {"arena", GD_TYPE(OBJECT), "Node"},
     .group = "Matches",
     .hint = GD_HINT_NODE,
     .offset = offsetof(character, arena),
     .set = set_and_rejoin,
     .help = "With several [member RLBrain.players], characters that name the same node here are in the same match."},
    {.value = {"seat", GD_TYPE(INT)},
     .low = -1,
     .high = 7,
     .offset = offsetof(character, seat),
     .set = set_and_rejoin,
     .help = "Its place in the match, which [member RLBrain.teams] refers to, or -1 for the first that is free."},
    {.value = {0}},
};

const gd_class character_class = {
    .name = "RLCharacter",
    .parent = "Node",
    .brief = "Lets an [RLBrain] see and control one character.",
    .help = "Add one to a character's scene, and give it a script with [method _observe] and [method _act]. Call "
            "[method add_reward] and [method end_episode] from anywhere.\n"
            "It joins its brain on entering the tree. Leaving the tree, even by [method Node.reparent], counts as "
            "dying, unless [method "
            "truncate_episode] came first; a match goes on while any seat is taken. It makes no decisions while it "
            "is paused or disabled.\n"
            "An episode that is open when its brain leaves the tree is dropped. So if a death reloads the scene, call "
            "[method end_episode] first.",
    .size = sizeof(character),
    .init = init,
    .destroy = destroy,
    .notify = notify,
    .methods = methods,
    .signals = signals,
    .virtuals = virtuals,
    .properties = properties,
};
