/* Records a scripted player, for the program's tests. Usage: record_cartpole FILE STEPS */
#include <rlcore/rlcore.h>

#include <stdio.h>
#include <stdlib.h>

enum { EPISODE_STEPS = 100 };

static void check(rlcore_status status)
{
    if (!status) return;
    (void)fprintf(stderr, "%s\n", rlcore_last_error());
    _Exit(EXIT_FAILURE);
}

static void play(rlcore_env *env, rlcore_recording *recording, long steps)
{
    float seen[4], final[4], reward;
    for (long step = 0; step < steps; step++) {
        if (step % EPISODE_STEPS == 0) check(rlcore_env_reset(env, seen));
        const float action = 0.1F * seen[0] + 0.5F * seen[1] + 10 * seen[2] + 2 * seen[3] > 0 ? 1.0F : 0.0F;
        uint8_t end;
        check(rlcore_recording_demonstrate(recording, 1, NULL, seen, &action));
        check(rlcore_env_step(env, &action, &reward, final, &end, seen));
        if (!end && (step + 1) % EPISODE_STEPS == 0)
            check(rlcore_recording_observe(recording, 1, NULL, &reward, seen, &(uint8_t){RLCORE_END_TRUNCATED}));
        else
            check(rlcore_recording_observe(recording, 1, NULL, &reward, final, &end));
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) return EXIT_FAILURE;
    rlcore_env *env;
    rlcore_config *spaces;
    rlcore_recording *recording;
    check(rlcore_env_create(NULL, "CartPole-v1", 1, 0, &env));
    check(rlcore_config_create(NULL, "bc", &spaces));
    check(rlcore_env_write_spaces(env, spaces));
    check(rlcore_recording_create(NULL, spaces, &recording));
    play(env, recording, strtol(argv[2], NULL, 10));
    check(rlcore_recording_save(recording, argv[1]));
    rlcore_recording_destroy(recording);
    rlcore_config_destroy(spaces);
    rlcore_env_destroy(env);
    return 0;
}
