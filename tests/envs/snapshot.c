#include "envs/snapshot.h"

static rlcore_status transfer(rlc_visitor *visitor, const char *name, const rlc_array *array)
{
    (void)name;
    snapshot *saved = (snapshot *)visitor;
    const int64_t count = rlc_array_count(array), start = saved->size;
    saved->size += count * rlc_dtype_size(array->type);
    assert_true(saved->size <= (int64_t)sizeof saved->bytes);
    if (visitor->loading)
        rlc_array_write(array, 0, count, saved->bytes + start);
    else
        rlc_array_read(array, 0, count, saved->bytes + start);
    return RLCORE_OK;
}

static rlcore_status walk(snapshot *saved, rlcore_env *env, bool loading)
{
    saved->visitor = (rlc_visitor){.visit = transfer, .loading = loading};
    saved->size = 0;
    rlc_env_visit(env, &saved->visitor);
    return saved->visitor.status;
}

rlcore_status snapshot_save(snapshot *saved, rlcore_env *env)
{
    return walk(saved, env, false);
}

rlcore_status snapshot_load(snapshot *saved, rlcore_env *env)
{
    return walk(saved, env, true);
}
