/* What depends on the operating system or on the size of a pointer. It writes to the current folder, which must start
 * out empty. */
#include "support/checks.h"

#include "base/system/clock.h"
#include "base/system/thread.h"
#include "io/system.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#define NOT_ASCII "\xC3\xA9\xE4\xB8\x96\xF0\x9F\x8E\xB2"

#if defined(_WIN32)
enum { ON_WINDOWS = 1, ON_WEB = 0 };
#elif defined(__EMSCRIPTEN__)
enum { ON_WINDOWS = 0, ON_WEB = 1 };
#else
enum { ON_WINDOWS = 0, ON_WEB = 0 };
#endif

static rlcore_status write_text(const rlc_os_file *file, void *text)
{
    return rlc_os_write(file, 0, text, (int64_t)strlen(text));
}

static rlcore_status save(const char *path, const char *text)
{
    return rlc_os_replace(path, write_text, (void *)text);
}

static void assert_holds(const char *path, const char *text)
{
    char found[256] = "";
    int64_t size;
    assert_ok(rlc_os_read_start(path, found, sizeof found - 1, &size));
    assert_string_equal(found, text);
}

/* ---- Files ------------------------------------------------------------------------------------------------------- */

static void paths_can_be_long_and_in_any_script(void **unused)
{
    (void)unused;
    char folder[600], path[700];
    (void)snprintf(folder, sizeof folder, NOT_ASCII "/%0200d/./%0200d", 1, 2);
    (void)snprintf(path, sizeof path, "%s/a " NOT_ASCII, folder);
    assert_ok(rlc_os_make_folder(folder));
    assert_ok(rlc_os_make_folder(folder));
    assert_false(rlc_os_exists(path));
    assert_ok(save(path, "a longer\ntext"));
    assert_ok(save(path, "short\n"));
    assert_holds(path, "short\n");
    assert_true(rlc_os_exists(path));
    rlc_os_remove(path);
    assert_false(rlc_os_exists(path));
}

static void bad_paths_are_refused(void **unused)
{
    (void)unused;
    rlcore_file *file;
    char long_path[RLC_PATH_CAPACITY + 1] = "";
    memset(long_path, 'x', RLC_PATH_CAPACITY);
    assert_ok(rlc_os_make_folder("folder"));
    assert_ok(save("plain", "x"));
    assert_refused(save("folder", "x"), RLCORE_ERROR_SYSTEM, "is a folder");
    assert_refused(save("missing/file", "x"), RLCORE_ERROR_SYSTEM, "cannot create");
    assert_refused(save("", "x"), RLCORE_ERROR_ARGUMENT, "empty");
    assert_refused(save(long_path, "x"), RLCORE_ERROR_ARGUMENT, "longer than 4095 bytes");
    assert_refused(rlc_os_make_folder("plain/inner"), RLCORE_ERROR_SYSTEM, "cannot make the folder");
    assert_refused(rlcore_file_open(NULL, "folder", &file), RLCORE_ERROR_SYSTEM, "is a folder");
    assert_refused(rlcore_file_open(NULL, "no " NOT_ASCII, &file), RLCORE_ERROR_SYSTEM, NOT_ASCII "\": ");
    assert_non_null(strstr(rlcore_last_error(), NO_SUCH_FILE));
    if (!ON_WINDOWS) return;
    assert_refused(save("caf\xE9", "x"), RLCORE_ERROR_ARGUMENT, "\"caf?\" is not UTF-8");
    assert_refused(save("NUL", "x"), RLCORE_ERROR_SYSTEM, "a device");
}

static rlcore_status fail_halfway(const rlc_os_file *file, void *unused)
{
    (void)unused;
    assert_ok(write_text(file, "ne"));
    assert_holds("kept", "old");
    return rlc_fail(RLCORE_ERROR_SYSTEM, "the disk is full");
}

static void a_failed_save_leaves_the_old_file_and_no_litter(void **unused)
{
    (void)unused;
    assert_ok(save("kept" RLC_TEMPORARY_SUFFIX, "what a killed save left"));
    assert_ok(save("kept", "old"));
    assert_refused(rlc_os_replace("kept", fail_halfway, NULL), RLCORE_ERROR_SYSTEM, "the disk is full");
    assert_holds("kept", "old");
    assert_false(rlc_os_exists("kept" RLC_TEMPORARY_SUFFIX));
}

static void a_reader_keeps_the_file_that_it_opened(void **unused)
{
    (void)unused;
    rlc_os_file reader = {0};
    char found[4] = "";
    assert_ok(save("open", "old"));
    assert_ok(rlc_os_open(&reader, "open"));
    if (ON_WINDOWS)
        assert_refused(save("open", "new"), RLCORE_ERROR_SYSTEM, "open elsewhere");
    else
        assert_ok(save("open", "new"));
    assert_ok(rlc_os_read(&reader, 1, found, 2));
    assert_string_equal(found, "ld");
    assert_refused(rlc_os_read(&reader, 1, found, 3), RLCORE_ERROR_SYSTEM, "shrank");
    rlc_os_close(&reader);
    assert_holds("open", ON_WINDOWS ? "old" : "new");
    assert_false(rlc_os_exists("open" RLC_TEMPORARY_SUFFIX));
}

typedef struct saver {
    rlc_thread thread;
    const char *text;
    char failure[RLC_MESSAGE_CAPACITY];
} saver;

static void save_and_read_often(void *argument)
{
    saver *self = argument;
    for (int32_t round = 0; round < 20 && !*self->failure; round++) {
        char found[32] = "";
        int64_t size;
        if (save("shared", self->text) || rlc_os_read_start("shared", found, sizeof found - 1, &size))
            (void)snprintf(self->failure, sizeof self->failure, "%s", rlcore_last_error());
        else if (strcmp(found, "aaaaaaaaaaaa") != 0 && strcmp(found, "bbbb") != 0)
            (void)snprintf(self->failure, sizeof self->failure, "read \"%s\"", found);
    }
}

static void concurrent_savers_never_mix(void **unused)
{
    (void)unused;
    if (ON_WEB) skip();
    saver savers[] = {{.text = "aaaaaaaaaaaa"}, {.text = "bbbb"}};
    for (int i = 0; i < 2; i++) {
        savers[i].thread = (rlc_thread){.body = save_and_read_often, .argument = &savers[i]};
        assert_ok(rlc_thread_start(&savers[i].thread));
    }
    for (int i = 0; i < 2; i++) rlc_thread_join(&savers[i].thread);
    for (int i = 0; i < 2; i++) assert_string_equal(savers[i].failure, "");
    assert_false(rlc_os_exists("shared" RLC_TEMPORARY_SUFFIX));
}

static void a_log_has_one_writer_and_resumes(void **unused)
{
    (void)unused;
    const char *const name = "loss";
    rlcore_log *log, *second;
    assert_ok(rlcore_log_create(NULL, "log " NOT_ASCII, &log));
    assert_ok(rlcore_log_write(log, 5000000000, 1, &name, &(double){1.5e-7}));
    assert_ok(rlcore_log_write(log, 6000000000, 1, &name, &(double){-0.1}));
    assert_holds("log " NOT_ASCII "/metrics.csv", "step,name,value\n5000000000,loss,1.5e-7\n6000000000,loss,-0.1\n");
    if (!ON_WEB) assert_refused(rlcore_log_resume(NULL, "log " NOT_ASCII, 0, &second), RLCORE_ERROR_SYSTEM, "in use");
    rlcore_log_destroy(log);

    assert_ok(rlcore_log_resume(NULL, "log " NOT_ASCII, 5000000000, &log));
    assert_ok(rlcore_log_write(log, 5000000001, 1, &name, &(double){2}));
    rlcore_log_destroy(log);
    assert_holds("log " NOT_ASCII "/metrics.csv", "step,name,value\n5000000000,loss,1.5e-7\n5000000001,loss,2\n");
}

/* ---- Time, sizes and messages ------------------------------------------------------------------------------------ */

/* The clock's interval lies between two of the calendar's, so a busy machine cannot upset this. */
static void the_clocks_agree(void **unused)
{
    (void)unused;
    const time_t before = time(NULL);
    const double outer_start = rlc_os_wall_time();
    const int64_t start = rlc_clock_nanoseconds();
    const double inner_start = rlc_os_wall_time();
    double inner_end;
    do inner_end = rlc_os_wall_time();
    while (inner_end < inner_start + 0.2);
    const double seconds = (double)(rlc_clock_nanoseconds() - start) * 1e-9, outer_end = rlc_os_wall_time();
    assert_true(seconds > 0.15 && seconds < outer_end - outer_start + 0.05);
    assert_true(outer_start > (double)before - 1 && outer_end < (double)time(NULL) + 2);
}

static void messages_hold_wide_numbers(void **unused)
{
    (void)unused;
    assert_refused(rlc_check_integer("step", INT64_MIN, 0, INT64_MAX), RLCORE_ERROR_ARGUMENT,
                   "step is -9223372036854775808, but must be from 0 to 9223372036854775807");
    assert_refused(rlc_check_number("rate", -1.25e-300, 0.1, 1e30), RLCORE_ERROR_ARGUMENT,
                   "rate is -1.25e-300, but must be from 0.1 to 1e30");
    assert_refused(rlc_fail(1, "%zu %lld %g %s", (size_t)7, -5000000000LL, 1e-5, "end"), 1, "7 -5000000000 1e-05 end");
}

/* This buffer's size would wrap around in 32 bits. */
static void sizes_past_a_pointers_reach_are_refused(void **unused)
{
    (void)unused;
    rlcore_config *config;
    rlcore_agent *agent;
    int64_t bytes;
    assert_ok(rlcore_config_create(NULL, "dqn", &config));
    assert_ok(rlcore_config_set_many(config, "observation_shape=1024 discrete_actions=2 replay_size=1048576"));
    if (sizeof(size_t) == 4) {
        assert_refused(rlcore_agent_create(NULL, config, &agent), RLCORE_ERROR_MEMORY, "limit of 2147483647 bytes");
    } else {
        assert_ok(rlcore_agent_bytes_needed(NULL, config, &bytes));
        assert_true(bytes > (int64_t)1 << 32);
    }
    rlcore_config_destroy(config);
}

/* ---- Training ---------------------------------------------------------------------------------------------------- */

static rlcore_trainer *trainer_for(const char *preset, const char *agent_pairs, const char *trainer_pairs)
{
    rlcore_config *agent_config, *trainer_config;
    rlcore_trainer *trainer;
    assert_ok(rlcore_preset_load(NULL, preset, &agent_config, &trainer_config));
    assert_ok(rlcore_config_set_many(agent_config, agent_pairs));
    assert_ok(rlcore_config_set_many(trainer_config, trainer_pairs));
    assert_ok(rlcore_trainer_create(NULL, agent_config, trainer_config, NULL, &trainer));
    rlcore_config_destroy(agent_config);
    rlcore_config_destroy(trainer_config);
    return trainer;
}

static double metric(const rlcore_trainer *trainer, const char *name)
{
    double value;
    assert_ok(rlcore_trainer_metric(trainer, name, &value));
    return value;
}

/* Random play lasts about 22 steps. */
static void a_recorded_run_resumes_and_learns(void **unused)
{
    (void)unused;
    rlcore_trainer *trainer = trainer_for("ppo-cartpole", "seed=1", "max_steps=400 mark=200 final_episodes=10");
    assert_ok(rlcore_trainer_record(trainer, "run " NOT_ASCII));
    assert_ok(rlcore_trainer_run(trainer, NULL, NULL));
    rlcore_trainer_destroy(trainer);

    assert_ok(rlcore_trainer_resume(NULL, "run " NOT_ASCII, NULL, &trainer));
    assert_near(metric(trainer, "steps"), 400, 0);
    assert_ok(rlcore_trainer_set(trainer, "max_steps", "60000"));
    assert_ok(rlcore_trainer_run(trainer, NULL, NULL));
    assert_true(metric(trainer, "eval_return") > 150);
    rlcore_trainer_destroy(trainer);

    rlcore_policy *policy;
    assert_ok(rlcore_policy_load(NULL, "run " NOT_ASCII "/" RLCORE_RUN_POLICY, &policy));
    rlcore_policy_destroy(policy);
}

#define SHORT_RUN "max_steps=1200 stop_at_mark=false eval_every=0 final_episodes=1 "

static rlcore_status run_with_actors(const char *trainer_pairs)
{
    rlcore_trainer *trainer = trainer_for("dqn-cartpole", "actors=2", trainer_pairs);
    const rlcore_status status = rlcore_trainer_run(trainer, NULL, NULL);
    if (!status) assert_true(metric(trainer, "steps") >= 1200 && metric(trainer, "updates") > 0);
    rlcore_trainer_destroy(trainer);
    return status;
}

static void actors_play_on_threads_or_in_turns(void **unused)
{
    (void)unused;
    assert_ok(run_with_actors(SHORT_RUN "actor_mode=turns"));
    if (ON_WEB)
        assert_refused(run_with_actors(SHORT_RUN "actor_mode=threads"), RLCORE_ERROR_SYSTEM, "has no threads");
    else
        assert_ok(run_with_actors(SHORT_RUN "actor_mode=threads"));
}

static void a_context_has_threads_or_says_why_not(void **unused)
{
    (void)unused;
    rlcore_context *context;
    assert_ok(rlcore_context_create(NULL, &context));
    if (ON_WEB)
        assert_refused(rlcore_context_set(context, "threads", "2"), RLCORE_ERROR_SYSTEM,
                       "threads is 2, but this WebAssembly build has no threads");
    else
        assert_ok(rlcore_context_set(context, "threads", "2"));
    assert_ok(rlcore_context_set(context, "threads", "1"));
    rlcore_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_can_be_long_and_in_any_script),
        cmocka_unit_test(bad_paths_are_refused),
        cmocka_unit_test(a_failed_save_leaves_the_old_file_and_no_litter),
        cmocka_unit_test(a_reader_keeps_the_file_that_it_opened),
        cmocka_unit_test(concurrent_savers_never_mix),
        cmocka_unit_test(a_log_has_one_writer_and_resumes),
        cmocka_unit_test(the_clocks_agree),
        cmocka_unit_test(messages_hold_wide_numbers),
        cmocka_unit_test(sizes_past_a_pointers_reach_are_refused),
        cmocka_unit_test(a_recorded_run_resumes_and_learns),
        cmocka_unit_test(actors_play_on_threads_or_in_turns),
        cmocka_unit_test(a_context_has_threads_or_says_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
