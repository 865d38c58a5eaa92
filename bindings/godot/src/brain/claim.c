#include "brain/claim.h"

#include "engine/files.h"
#include "engine/log.h"

/* A claim is membership of a group, which an underscore marks as internal. */
static const gd_value *group_of(const gd_value *path)
{
    return gd_name(gd_format("_rlcore %s", gd_system_path(path)));
}

/* Another brain, or null. */
static const gd_value *rival_for(const brain *self, const gd_value *path)
{
    if (!self->is_connected) return gd_null();
    const gd_value *tree = gd_call(gd_self(self), "get_tree", NULL);
    const gd_value *holder = gd_call(tree, "get_first_node_in_group", GD_ARGS(group_of(path)));
    return gd_instance_of(holder, &brain_class) == self ? gd_null() : holder;
}

/* The tree remembers each file's latest holder under this name, also once that has left. */
static gd_value *ask_tree(const brain *self, const char *method, const gd_value *holder)
{
    const gd_value *hash = gd_call(gd_string(gd_system_path(&self->checkpoint_path)), "md5_text", NULL);
    const gd_value *name = gd_name(gd_format("_rlcore_%s", gd_to_text(hash)));
    return gd_call(gd_call(gd_self(self), "get_tree", NULL), method, GD_ARGS(name, holder));
}

static const gd_value *id_of(const brain *self)
{
    return gd_int((int64_t)gd_to_id(gd_self(self)));
}

bool claim_was_lost(const brain *self)
{
    return gd_is_true(&self->checkpoint_path) && gd_file_exists(&self->checkpoint_path) &&
           gd_to_int(ask_tree(self, "get_meta", id_of(self))) != gd_to_int(id_of(self));
}

bool claim_take(brain *self)
{
    if (!gd_is_true(&self->checkpoint_path)) return true;
    const gd_value *rival = rival_for(self, &self->checkpoint_path);
    if (!gd_is_true(rival)) {
        gd_call(gd_self(self), "add_to_group", GD_ARGS(group_of(&self->checkpoint_path)));
        ask_tree(self, "set_meta", id_of(self));
    } else if (!gd_is_doomed(rival))
        brain_warn_once(self, gd_format("Its checkpoint is in use: it waits for %s to leave the tree. Give each brain "
                                        "a checkpoint_path of its own.",
                                        gd_to_text(gd_call(rival, "get_path", NULL))));
    return !gd_is_true(rival);
}

void claim_drop(brain *self)
{
    gd_call(gd_self(self), "remove_from_group", GD_ARGS(group_of(&self->checkpoint_path)));
}

static bool is_foreign(const brain *self, const gd_value *path)
{
    if (!gd_is_true(path)) return false;
    const bool was_own = gd_is_true(gd_call(&self->former_paths, "has", GD_ARGS(path)));
    return gd_is_true(rival_for(self, path)) || (!was_own && gd_file_exists(path));
}

void claim_move(brain *self, const gd_value *path)
{
    if (self->agent && is_foreign(self, path)) {
        gd_error(self, gd_format("Cannot change checkpoint_path to %s once learning has begun, since it would save "
                                 "over another brain's work. Resume from it with a new brain, or delete it first.",
                                 gd_to_text(path)));
        return;
    }
    claim_drop(self);
    if (self->agent) gd_call(&self->former_paths, "append", GD_ARGS(&self->checkpoint_path));
    gd_assign(&self->checkpoint_path, path);
    if (self->agent && self->is_connected) claim_take(self);
    /* It may have looked for a checkpoint already. */
    self->must_restart |= !self->agent;
}
