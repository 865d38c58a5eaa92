/* The host's process: its floating-point mode, its locale, its threads and fork. */
#include "host/cases.h"
#include "host/game.h"

#include <dirent.h>
#include <locale.h>
#include <math.h>
#include <unistd.h>

/* Uses an agent, an actor and a policy, and mixes all that they gave into one number. */
static uint64_t exercise(const rlcore_config *config)
{
    rlcore_agent *agent = create_agent(NULL, config), *actor;
    game own = start_game(agent, 1);
    train(&own, 30);
    assert_ok(rlcore_agent_create_actor(agent, &actor));
    game remote = start_game(actor, 2);
    play(&remote, 20);
    assert_ok(rlcore_agent_set(agent, "learning_rate", "0.003"));
    learn_all(agent);

    rlcore_policy *policy = create_policy(agent);
    assert_ok(rlcore_policy_set(policy, "sample", "true"));
    assert_ok(rlcore_policy_set(policy, "slots", "2"));
    assert_ok(rlcore_agent_adopt_policy(agent, policy));
    float row[GAME_ROW_FLOATS];
    union {
        float action[GAME_ACTION_FLOATS];
        double figure;
        uint64_t bits[2];
    } out = {{0}};
    draw_rows(&own, 1, row);
    assert_ok(rlcore_policy_act(policy, 1, NULL, row, out.action));
    uint64_t hash = state_hash(agent) ^ out.bits[0] ^ out.bits[1];
    for (int32_t i = 0; rlcore_agent_metric_name(agent, i); i++) {
        out.figure = metric(agent, rlcore_agent_metric_name(agent, i));
        hash = 31 * hash + out.bits[0];
    }
    (void)rlcore_agent_values(agent, 1, row, out.action);
    row[last_float(own.spaces)] = NAN;
    assert_refused(rlcore_agent_act(agent, 1, NULL, row, out.action), RLCORE_ERROR_ARGUMENT, "finite");
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(actor);
    rlcore_agent_destroy(agent);
    return hash ^ out.bits[0];
}

#ifdef __SSE2__
#include <xmmintrin.h>

enum { FLAGS = 0x3F, USUAL_MODE = 0x1F80, DOWNWARD = 0x2000, UPWARD = 0x4000, FLUSHING = 0x8040, EVERY_TRAP = 0 };

static int restore_mode(void **unused)
{
    _mm_setcsr(USUAL_MODE);
    return name_failed_case(unused);
}

EVERY_FEATURE(the_hosts_floating_point_mode_neither_matters_nor_changes)
{
    assert_ok(rlcore_config_set(config, "actors", "1"));
    const uint64_t want = exercise(config);
    assert_int_equal(_mm_getcsr() & ~FLAGS, USUAL_MODE);
    const unsigned modes[] = {USUAL_MODE | UPWARD, USUAL_MODE | DOWNWARD | FLUSHING, EVERY_TRAP};
    for (int32_t i = 0; i < 3; i++) {
        _mm_setcsr(modes[i]);
        const uint64_t got = exercise(config);
        const unsigned after = _mm_getcsr();
        _mm_setcsr(USUAL_MODE);
        assert_int_equal(after & ~FLAGS, modes[i]);
        assert_int_equal(got, want);
    }
}

static void a_bad_number_is_refused_without_a_trap(void **unused)
{
    (void)unused;
    const float zero = 0;
    const uint8_t end = 0;
    float out;
    _mm_setcsr(EVERY_TRAP);
    assert_refused(rlcore_gae(1, &(float){NAN}, &end, &zero, &zero, 1, 1, &out), RLCORE_ERROR_ARGUMENT, "rewards");
    assert_refused(rlcore_gae(1, &zero, &end, &zero, &zero, NAN, 1, &out), RLCORE_ERROR_ARGUMENT, "gamma");
    _mm_setcsr(USUAL_MODE);
}
#endif

EVERY_ALGORITHM(a_decimal_comma_changes_nothing, "actors=1 learning_rate=0.001")
{
    const uint64_t want = exercise(config);
    if (!setlocale(LC_ALL, GERMAN)) skip();
    assert_refused(rlcore_config_set(config, "learning_rate", "0,001"), RLCORE_ERROR_ARGUMENT, "0,001");
    assert_ok(rlcore_config_set(config, "learning_rate", "0.001"));
    assert_int_equal(exercise(config), want);
    assert_non_null(setlocale(LC_ALL, "C"));
}

#ifndef _WIN32
#include <sys/wait.h>

EVERY_ALGORITHM(both_sides_of_a_fork_go_on_alike, "")
{
    game host = start_game(create_agent(NULL, config), 1);
    train(&host, 30);
    int channel[2], status;
    assert_int_equal(pipe(channel), 0);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) alarm(60);
    train(&host, 30);
    uint64_t ours = state_hash(host.agent), theirs = 0;
    if (child == 0) _exit(write(channel[1], &ours, sizeof ours) != sizeof ours);
    close(channel[1]);
    assert_int_equal(read(channel[0], &theirs, sizeof theirs), sizeof theirs);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(theirs, ours);
    close(channel[0]);
    rlcore_agent_destroy(host.agent);
}
#endif

#ifdef __linux__
#include <linux/seccomp.h>
#include <sys/prctl.h>

static int32_t count_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks) fail_test("/proc/self/task cannot be read");
    int32_t count = 0;
    for (const struct dirent *entry; (entry = readdir(tasks));) count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

EVERY_ALGORITHM(no_thread_starts_unasked, "actors=1 hidden=128,128")
{
    /* An emulator has threads of its own. Without one, this also shows that loading the library started none. */
    const int32_t usual = getenv("MESON_EXE_WRAPPER") ? count_threads() : 1;
    game host = start_game(create_agent(NULL, config), 1);
    rlcore_agent *actor;
    assert_ok(rlcore_agent_create_actor(host.agent, &actor));
    train(&host, 20);
    assert_int_equal(count_threads(), usual);
    rlcore_agent_destroy(actor);
    rlcore_agent_destroy(host.agent);
}

#ifdef NDEBUG /* sanitizers make calls of their own */
/* In strict mode, any system call but read and write kills the child before it can answer. */
EVERY_FEATURE(an_actor_makes_no_system_call)
{
    assert_ok(rlcore_config_set_many(config, "actors=1 actor_queue=8"));
    game own = start_game(create_agent(NULL, config), 1);
    rlcore_agent *actor;
    assert_ok(rlcore_agent_create_actor(own.agent, &actor));
    train(&own, 30);
    game remote = start_game(actor, 2);
    int channel[2];
    assert_int_equal(pipe(channel), 0);
    bool strict = false;
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        strict = prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0;
        play(&remote, 30);
        _exit(write(channel[1], &strict, 1) != 1);
    }
    close(channel[1]);
    assert_int_equal(read(channel[0], &strict, 1), 1);
    assert_int_equal(waitpid(child, NULL, 0), child);
    close(channel[0]);
    rlcore_agent_destroy(actor);
    rlcore_agent_destroy(own.agent);
    if (!strict) skip();
}
#endif
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifdef __SSE2__
        cmocka_unit_test_teardown(the_hosts_floating_point_mode_neither_matters_nor_changes, restore_mode),
        cmocka_unit_test_teardown(a_bad_number_is_refused_without_a_trap, restore_mode),
#endif
#ifdef __linux__
        case_test(no_thread_starts_unasked),
#ifdef NDEBUG
        case_test(an_actor_makes_no_system_call),
#endif
#endif
        case_test(a_decimal_comma_changes_nothing),
#ifndef _WIN32
        case_test(both_sides_of_a_fork_go_on_alike),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
