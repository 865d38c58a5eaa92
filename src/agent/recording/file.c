/* A recording as a file, whose arrays have its episodes back to back. docs/files.md lists them. */
#include "agent/recording/recording.h"
#include "io/safetensors.h"
#include "policy/description.h"

#define KIND "recording"

typedef struct packed {
    const rlc_spaces *spaces;
    int64_t episodes, steps, rows;
    int32_t *lengths;
    uint8_t *ends;
    char *observations;
    float *actions, *rewards;
} packed;

static rlcore_status allocate(const rlcore_context *context, packed *p)
{
    RLC_NEW(context, p->lengths, p->episodes);
    RLC_NEW(context, p->ends, p->episodes);
    RLC_NEW(context, p->observations, p->rows * p->spaces->row_bytes);
    RLC_NEW(context, p->actions, p->steps * p->spaces->action_size);
    RLC_NEW(context, p->rewards, p->steps);
    return RLCORE_OK;
}

static void release(const rlcore_context *context, const packed *p)
{
    void *blocks[] = {p->lengths, p->ends, p->observations, p->actions, p->rewards};
    for (int32_t i = 0; i < RLC_COUNT_OF(blocks); i++) rlc_free(context, blocks[i]);
}

static void visit(void *object, rlc_visitor *visitor)
{
    const packed *p = object;
    const rlc_dtype type = p->spaces->bytes ? RLC_U8 : RLC_F32;
    rlc_visit(visitor, "lengths", RLC_I32, p->lengths, p->episodes);
    rlc_visit(visitor, "ends", RLC_U8, p->ends, p->episodes);
    rlc_visit_rows(visitor, "observations", type, p->observations, p->rows,
                   p->spaces->row_bytes / rlc_dtype_size(type));
    rlc_visit_rows(visitor, "actions", RLC_F32, p->actions, p->steps, p->spaces->action_size);
    rlc_visit(visitor, "rewards", RLC_F32, p->rewards, p->steps);
}

/* Release `p` even if this fails. */
static rlcore_status pack(const rlcore_recording *self, packed *p, rlc_saved_state *state)
{
    *p = (packed){&self->spaces, self->episode_count, self->steps, .rows = rlc_recording_observations(self)};
    *state = (rlc_saved_state){self->context,  KIND,        .settings = self->config,
                               .visit = visit, .object = p, .space_description = self->space_description};
    RLC_TRY(allocate(self->context, p));
    for (int64_t i = 0, step = 0, row = 0; i < p->episodes; i++) {
        RLC_TRY(rlcore_recording_episode_size(self, (int32_t)i, &p->lengths[i], &p->ends[i]));
        RLC_TRY(rlcore_recording_read_episode(self, (int32_t)i, p->observations + row * p->spaces->row_bytes,
                                              p->actions + step * p->spaces->action_size, p->rewards + step));
        step += p->lengths[i];
        row += p->lengths[i] + (p->ends[i] == RLCORE_END_TRUNCATED);
    }
    return RLCORE_OK;
}

rlcore_status rlcore_recording_save(const rlcore_recording *recording, const char *path)
{
    RLC_REQUIRE(recording);
    packed p;
    rlc_saved_state state;
    rlcore_status status = pack(recording, &p, &state);
    if (!status) status = rlc_state_save(&state, path);
    release(recording->context, &p);
    return status;
}

rlcore_status rlcore_recording_save_memory(const rlcore_recording *recording, void *bytes, int64_t capacity,
                                           int64_t *size)
{
    RLC_REQUIRE(recording);
    packed p;
    rlc_saved_state state;
    rlcore_status status = pack(recording, &p, &state);
    if (!status) status = rlc_state_save_memory(&state, bytes, capacity, size);
    release(recording->context, &p);
    return status;
}

static int64_t first_size(const rlcore_file *file, const char *name)
{
    const rlc_file_entry *entry = rlc_file_find(file, name);
    return entry && entry->rank ? entry->shape[0] : 0;
}

static rlcore_status add_episodes(const rlcore_file *file, const packed *p, rlcore_recording *self)
{
    int64_t step = 0, row = 0;
    for (int64_t i = 0; i < p->episodes; i++) {
        const int64_t rows = (int64_t)p->lengths[i] + (p->ends[i] == RLCORE_END_TRUNCATED);
        if (step + p->lengths[i] > p->steps || row + rows > p->rows) break;
        const rlcore_status status =
            rlcore_recording_add_episode(self, p->lengths[i], p->observations + row * p->spaces->row_bytes,
                                         p->actions + step * p->spaces->action_size, p->rewards + step, p->ends[i]);
        if (status == RLCORE_ERROR_ARGUMENT)
            return rlc_fail(RLCORE_ERROR_FORMAT, "in episode %d of %s, %s", (int32_t)i, file->label,
                            rlcore_last_error());
        RLC_TRY(status);
        step += p->lengths[i];
        row += rows;
    }
    if (self->episode_count == p->episodes && step == p->steps && row == p->rows) return RLCORE_OK;
    return rlc_fail(RLCORE_ERROR_FORMAT, "the lengths and ends in %s do not add up to its rewards and observations",
                    file->label);
}

static rlcore_status unpack(const rlcore_file *file, rlcore_recording *self)
{
    packed p = {&self->spaces, first_size(file, "lengths"), first_size(file, "rewards"),
                .rows = first_size(file, "observations")};
    /* The shapes come first, so that no more is allocated than the file holds. */
    RLC_TRY(rlc_file_check_state(file, visit, &p));
    rlcore_status status = allocate(self->context, &p);
    if (!status) status = rlc_file_read_state(file, visit, &p);
    if (!status) status = add_episodes(file, &p, self);
    release(self->context, &p);
    return status;
}

static rlcore_status load_and_close(rlcore_context *context, rlcore_file *file, rlcore_recording **out)
{
    rlcore_config *config = NULL;
    rlcore_status status = rlc_file_expect(file, KIND);
    if (!status) status = rlc_config_create(context, &rlc_recording_schema, &config);
    if (!status) status = rlc_file_read_settings(file, config);
    if (!status) status = rlc_file_blame(file, rlcore_recording_create(context, config, out));
    if (!status) status = rlc_description_load(context, &(*out)->space_description, file);
    if (!status) status = unpack(file, *out);
    rlcore_config_destroy(config);
    rlcore_file_destroy(file);
    if (!status) return RLCORE_OK;
    rlcore_recording_destroy(*out);
    *out = NULL;
    return status;
}

rlcore_status rlcore_recording_load(rlcore_context *context, const char *path, rlcore_recording **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_file *file;
    RLC_TRY(rlcore_file_open(context, path, &file));
    return load_and_close(context, file, out);
}

rlcore_status rlcore_recording_load_memory(rlcore_context *context, const void *bytes, int64_t size,
                                           rlcore_recording **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_file *file;
    RLC_TRY(rlcore_file_open_memory(context, bytes, size, &file));
    return load_and_close(context, file, out);
}
