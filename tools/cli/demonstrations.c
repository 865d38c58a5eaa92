/* --demonstrations: gives a recording to the agent of a run. */
#include "cli.h"

#include <stdio.h>
#include <string.h>

static int add_recording(rlcore_agent *agent, const rlcore_recording *recording, const char *path)
{
    int32_t episodes;
    int64_t steps;
    CHECK(rlcore_recording_size(recording, &episodes, &steps));
    if (!steps) return fail(EXIT_USAGE, "%s holds no steps to learn from", path);
    if (rlcore_agent_add_recording(agent, recording))
        return fail(EXIT_USAGE, "cannot learn from %s: %s", path, rlcore_last_error());
    return 0;
}

int give_demonstrations(rlcore_context *context, const char *path, rlcore_agent *agent)
{
    double held;
    CHECK(rlcore_agent_metric(agent, "demonstrated_steps", &held));
    if (held > 0) {
        if (path) printf("The run has its demonstrations already, so --demonstrations is ignored\n");
        return 0;
    }
    if (!path && !strcmp(rlcore_config_kind(rlcore_agent_config(agent)), "bc"))
        return fail(EXIT_USAGE, "bc learns only from a recording; give one with --demonstrations FILE");
    if (!path) return 0;
    rlcore_recording *recording;
    CHECK(rlcore_recording_load(context, path, &recording));
    const int code = add_recording(agent, recording, path);
    rlcore_recording_destroy(recording);
    return code;
}
