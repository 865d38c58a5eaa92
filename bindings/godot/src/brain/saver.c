#include "brain/brain.h"

#include "engine/files.h"
#include "engine/log.h"

#include <stdio.h>

enum { SLICE_WITHOUT_BUDGET_USEC = 1000 };

static void drop_snapshot(saver *self, rlcore_status status)
{
    if (status) (void)snprintf(self->failure, sizeof self->failure, "%s", rlcore_last_error());
    rlcore_snapshot_destroy(self->snapshot);
    self->snapshot = NULL;
}

static void write_on_worker(void *user)
{
    saver *self = user;
    drop_snapshot(self, rlcore_snapshot_save(self->snapshot, self->path));
}

static gd_value *ask_pool(const saver *self, const char *method)
{
    return gd_call(gd_singleton("WorkerThreadPool"), method, GD_ARGS(gd_int(self->task)));
}

static void choose_path(brain *owner)
{
    saver *self = &owner->saver;
    (void)snprintf(self->path, sizeof self->path, "%s", gd_system_path_to_write(&owner->checkpoint_path));
    *self->failure = 0;
    self->is_requested = false;
}

static void copy_slice(brain *owner)
{
    saver *self = &owner->saver;
    const int32_t slice = owner->budget_usec ? (int32_t)(owner->budget_usec + 3) / 4 : SLICE_WITHOUT_BUDGET_USEC;
    int32_t is_complete = 0;
    const rlcore_status status = self->snapshot ? rlcore_snapshot_step(self->snapshot, slice, &is_complete)
                                                : rlcore_snapshot_create(owner->agent, 0, &self->snapshot);
    if (status) {
        drop_snapshot(self, status);
        self->stage = SAVER_DONE;
    } else if (is_complete) {
        self->has_news = false;
        self->stage = SAVER_WRITING;
        GDExtensionObjectPtr pool = gd.global_get_singleton(gd_data(gd_name("WorkerThreadPool")));
        self->task = gd.worker_thread_pool_add_native_task(pool, write_on_worker, self, false,
                                                           gd_data(gd_string("rlcore checkpoint")));
    }
}

void saver_advance(brain *owner)
{
    saver *self = &owner->saver;
    const int64_t now = brain_clock_usec();
    if (!self->started_usec) self->started_usec = now;
    const bool is_due = owner->autosave_seconds && now - self->started_usec >= owner->autosave_seconds * 1000000;
    if (self->stage == SAVER_IDLE && (self->is_requested || (is_due && self->has_news)) &&
        gd_is_true(&owner->checkpoint_path)) {
        choose_path(owner);
        self->started_usec = now;
        self->stage = SAVER_COPYING;
    }
    if (self->stage == SAVER_WRITING && gd_is_true(ask_pool(self, "is_task_completed"))) {
        ask_pool(self, "wait_for_task_completion");
        self->stage = SAVER_DONE;
    }
    if (self->stage == SAVER_COPYING) copy_slice(owner);
}

static void complain(brain *owner, const char *failure)
{
    owner->saver.has_news = true;
    gd_error(owner, gd_format("Cannot save the checkpoint %s: %s.", owner->saver.path, failure));
}

void saver_announce(brain *owner)
{
    saver *self = &owner->saver;
    if (self->stage != SAVER_DONE) return;
    self->stage = SAVER_IDLE;
    const bool has_succeeded = !*self->failure;
    if (!has_succeeded) complain(owner, self->failure);
    /* Whoever asked meanwhile is waiting for a newer state than this. */
    if (!self->is_requested && owner->instance.object)
        gd_call(gd_self(owner), "emit_signal", GD_ARGS(gd_name("checkpoint_saved"), gd_bool(has_succeeded)));
}

void saver_finish(brain *owner)
{
    saver *self = &owner->saver;
    if (self->stage == SAVER_WRITING) ask_pool(self, "wait_for_task_completion");
    const bool is_owed = self->has_news || self->is_requested || self->stage == SAVER_COPYING || *self->failure;
    drop_snapshot(self, RLCORE_OK);
    self->stage = SAVER_IDLE;
    if (!is_owed || !gd_is_true(&owner->checkpoint_path)) return;
    choose_path(owner);
    self->has_news = false;
    if (rlcore_agent_save(owner->agent, self->path)) complain(owner, rlcore_last_error());
}
