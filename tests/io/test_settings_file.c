#include "io/settings_file.h"

#include "base/maths.h"
#include "base/random.h"
#include "support/allocator.h"
#include "support/scratch.h"

#include <string.h>

typedef struct settings {
    int64_t steps;
    uint64_t seed;
    double gamma;
    bool dueling;
    int32_t loss, episodes;
    rlc_integers hidden;
    rlc_numbers low;
    char title[RLC_SETTING_TEXT_CAPACITY];
} settings;

static const char *const losses[] = {"mse", "huber", NULL};
static const rlc_setting seed_table[] = {RLC_SETTING(settings, seed, RLC_SEED, "0", 0, 0, ""), {0}};
static const rlc_setting loop_table[] = {RLC_SETTING(settings, episodes, RLC_INTEGER, "10", 1, 100, ""), {0}};
static const rlc_setting learner_table[] = {
    RLC_SETTING(settings, steps, RLC_COUNT, "5", 0, RLC_MAX_COUNT, ""),
    RLC_SETTING(settings, gamma, RLC_NUMBER, "0.99", 0, 1, ""),
    RLC_SETTING(settings, dueling, RLC_SWITCH, "false", 0, 0, ""),
    RLC_SETTING(settings, loss, RLC_CHOICE, "mse", 0, 0, "", .choices = losses),
    RLC_SETTING(settings, hidden, RLC_INTEGERS, "64,64", 1, 1000, ""),
    RLC_SETTING(settings, low, RLC_NUMBERS, "", -1e30, 1e30, ""),
    RLC_SETTING(settings, title, RLC_TEXT, "", 0, 0, ""),
    {0},
};
static const rlc_schema learner = {"toy", sizeof(settings), {{seed_table, 0}, {learner_table, 0}}, NULL};
static const rlc_schema loop = {"loop", sizeof(settings), {{seed_table, 0}, {loop_table, 0}}, NULL};

static rlcore_config *config_of(const rlc_schema *schema, const char *pairs)
{
    rlcore_config *config;
    assert_ok(rlc_config_create(NULL, schema, &config));
    assert_ok(rlcore_config_set_many(config, pairs));
    return config;
}

/* Destroys the config. */
static void assert_settings(rlcore_config *config, const char *pairs)
{
    rlcore_config *want = config_of(config->schema, pairs);
    assert_memory_equal(config->values, want->values, sizeof(settings));
    rlcore_config_destroy(want);
    rlcore_config_destroy(config);
}

static void the_saved_text_is_plain_json(void **state)
{
    (void)state;
    static const char want[] = "{\n  \"algorithm\": \"toy\",\n  \"seed\": \"18446744073709551615\",\n  \"steps\": 5,\n"
                               "  \"gamma\": 0.99,\n  \"dueling\": false,\n  \"loss\": \"mse\",\n"
                               "  \"hidden\": [64,64],\n  \"low\": [],\n  \"title\": \"a\\\"b\\\\\"\n}\n";
    rlcore_config *config = config_of(&learner, "seed=18446744073709551615 title=a\"b\\");
    assert_ok(rlcore_config_save(config, "file"));
    assert_file_text("file", want);
    char text[sizeof want];
    int32_t size = 0;
    assert_ok(rlcore_config_get_json(config, NULL, 0, &size));
    assert_int_equal(size, sizeof want);
    assert_refused(rlcore_config_get_json(config, text, size - 1, &size), RLCORE_ERROR_ARGUMENT, "capacity");
    assert_ok(rlcore_config_get_json(config, text, size, &size));
    assert_string_equal(text, want);
    assert_refused(
        rlcore_run_file_save("file", 0, NULL, NULL, 1, (const char *[]){"\xFF"}, (const rlcore_config *[]){config}),
        RLCORE_ERROR_ARGUMENT, "not UTF-8");
    rlcore_config_destroy(config);
}

static void random_values_come_back_exactly(void **state)
{
    (void)state;
    rlc_random random = rlc_random_seeded(1, 0);
    for (int round = 0; round < 200; round++) {
        rlcore_config *config = config_of(&learner, ""), *back = config_of(&learner, "");
        settings *values = config->values;
        values->seed = rlc_random_next(&random) >> round % 64;
        values->steps = (int64_t)(rlc_random_next(&random) >> (11 + round % 53));
        values->gamma = rlc_random_double(&random) * rlc_pow(0.1, round % 30);
        values->low.count = round % 4;
        rlc_random_normals(&random, values->low.count, values->low.at);
        for (int i = 0; i < 10; i++) values->title[i] = i % 9 ? (char)(1 + rlc_random_below(&random, 127)) : 'x';
        char text[1000];
        int32_t size;
        assert_ok(rlcore_config_get_json(config, text, sizeof text, &size));
        assert_ok(rlcore_config_set_json(back, text));
        assert_memory_equal(back->values, values, sizeof *values);
        rlcore_config_destroy(config);
        rlcore_config_destroy(back);
    }
}

static void files_as_people_save_them_work(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\xEF\xBB\xBF{\r\n\t\"gamma\": 0.5,\r\n\t\"steps\": 1e5\r\n}\r\n", "gamma=0.5 steps=100000"},
        {"{\"ALGORITHM\": \" Toy \", \"Loss\": \"HUBER\", \"Dueling\": True}", "loss=huber dueling=true"},
        {"{\"gamma\":\" 0.5 \",\"steps\":\"7\",\"dueling\":\"yes\"}", "gamma=0.5 steps=7 dueling=true"},
        {"{\"gamma\": .5, \"steps\": 7.0, \"dueling\": 1}", "gamma=0.5 steps=7 dueling=true"},
        {"{\"hidden\": [32, \"16\",8], \"low\": [-1,2.5e-1]}", "hidden=32,16,8 low=-1,0.25"},
        {"{\"hidden\": \"32, 16\", \"low\": -2}", "hidden=32,16 low=-2"},
        {"{\"hidden\": []}", "hidden="},
        {"{\"seed\": 18446744073709551615}", "seed=18446744073709551615"},
        {"{\"seed\": 9007199254740993}", "seed=9007199254740993"},
        {"{\"title\": \"1:[\\\"true\"}", "title=1:[\"true"},
        {"{}", ""},
    };
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++) {
        rlcore_config *config = config_of(&learner, "");
        write_text("file", cases[i][0]);
        assert_ok(rlcore_config_set_file(config, "file"));
        assert_settings(config, cases[i][1]);
    }
}

static void anything_else_gets_its_line_and_changes_nothing(void **state)
{
    (void)state;
#define AFTER_A_GOOD_LINE(text) "{\"title\": \"a:b\",\r\n\"steps\": 1,\n" text "\n}"
    static const struct {
        const char *json;
        rlcore_status status;
        const char *words;
    } cases[] = {
        {AFTER_A_GOOD_LINE("\"gama\": 1"), RLCORE_ERROR_ARGUMENT, "line 3: unknown setting \"gama\"; did you mean \"g"},
        {AFTER_A_GOOD_LINE("\"gamma\": 2"), RLCORE_ERROR_ARGUMENT, "line 3: gamma is \"2\""},
        {AFTER_A_GOOD_LINE("\"gamma\": 0,5"), RLCORE_ERROR_ARGUMENT, "write decimals with a point"},
        {AFTER_A_GOOD_LINE("\"gamma\": true"), RLCORE_ERROR_ARGUMENT, "line 3: gamma is \"true\""},
        {AFTER_A_GOOD_LINE("\"gamma\": {}"), RLCORE_ERROR_ARGUMENT, "line 3: \"gamma\" is a section"},
        {AFTER_A_GOOD_LINE("\"other\": {}"), RLCORE_ERROR_ARGUMENT, "line 3: unknown section \"other\""},
        {AFTER_A_GOOD_LINE("\"seed\": 18446744073709551616"), RLCORE_ERROR_ARGUMENT, "line 3: seed is"},
        {AFTER_A_GOOD_LINE("\"STEPS\": 1"), RLCORE_ERROR_ARGUMENT, "line 3: \"STEPS\" is already set on line 2"},
        {AFTER_A_GOOD_LINE("\"algorithm\": \"ppo\""), RLCORE_ERROR_ARGUMENT, "line 3: the settings are for \"ppo\""},
        {AFTER_A_GOOD_LINE("\"steps\": 1"), RLCORE_ERROR_FORMAT, "line 3: not valid JSON: duplicate"},
        {AFTER_A_GOOD_LINE("\"gamma\": null"), RLCORE_ERROR_FORMAT, "line 3: \"gamma\" is null"},
        {AFTER_A_GOOD_LINE("\"gamma\": NaN"), RLCORE_ERROR_FORMAT, "line 3: not valid JSON"},
        {AFTER_A_GOOD_LINE("// why"), RLCORE_ERROR_FORMAT, "line 3: not valid JSON"},
        {AFTER_A_GOOD_LINE("\"low\": [1, [2]]"), RLCORE_ERROR_FORMAT, "line 3: element 2 of \"low\""},
        {AFTER_A_GOOD_LINE("\"low\": [\"0,5\"]"), RLCORE_ERROR_FORMAT, "line 3: element 1 of \"low\""},
        {AFTER_A_GOOD_LINE("\"toy\": {\n\"x\": {}}"), RLCORE_ERROR_FORMAT, "line 4: \"x\" is a section within"},
        {AFTER_A_GOOD_LINE("\"gamma\": 1,"), RLCORE_ERROR_FORMAT, "line 4: not valid JSON"},
        {"[1]", RLCORE_ERROR_FORMAT, "must be a JSON object"},
        {AFTER_A_GOOD_LINE("\"hidden\": \"1.000\""), RLCORE_ERROR_ARGUMENT, "ambiguous"},
        {AFTER_A_GOOD_LINE("\"hidden\": 1.000"), RLCORE_ERROR_ARGUMENT, "ambiguous"},
        {AFTER_A_GOOD_LINE("\"hidden\": [64, 1.000]"), RLCORE_ERROR_ARGUMENT, "ambiguous"},
        {AFTER_A_GOOD_LINE("\"gamma\": 1 # why"), RLCORE_ERROR_FORMAT, "JSON has no comments"},
        {AFTER_A_GOOD_LINE("\"hidden\": [1, ]"), RLCORE_ERROR_FORMAT, "remove the comma"},
        {AFTER_A_GOOD_LINE("\"loss\": huber"), RLCORE_ERROR_FORMAT, "need double quotes"},
        {AFTER_A_GOOD_LINE("'gamma': 1"), RLCORE_ERROR_FORMAT, "need double quotes"},
        {"{\"title\": \"a\\u0000\"}", RLCORE_ERROR_FORMAT, "line 1: text cannot hold"},
        {"```json\n{}\n```", RLCORE_ERROR_FORMAT, "Markdown fence"},
        {" \r\n", RLCORE_ERROR_FORMAT, "the file is empty"},
        {"", RLCORE_ERROR_FORMAT, "line 1: not valid JSON"},
    };
    rlcore_config *config = config_of(&learner, "");
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++)
        assert_refused(rlcore_config_set_json(config, cases[i].json), cases[i].status, cases[i].words);

    write_file("wide", "\xFF\xFE{\0}", 6);
    assert_refused(rlcore_config_set_file(config, "wide"), RLCORE_ERROR_FORMAT, "UTF-16");
    static char spaces[RLC_MAX_SETTINGS_BYTES + 2];
    memset(spaces, ' ', sizeof spaces - 1);
    write_text("long", spaces);
    assert_refused(rlcore_config_set_file(config, "long"), RLCORE_ERROR_FORMAT, "limit");
    assert_refused(rlcore_config_set_json(config, spaces), RLCORE_ERROR_FORMAT, "limit");
    assert_refused(rlcore_config_set_file(config, "missing"), RLCORE_ERROR_SYSTEM, NO_SUCH_FILE);
    assert_refused(rlcore_config_set_file(config, "."), RLCORE_ERROR_SYSTEM, IS_A_FOLDER);
    static char list[2 * RLCORE_TEXT_CAPACITY];
    rlc_text text = {list, sizeof list, 0};
    while (text.length < RLCORE_TEXT_CAPACITY + 99) rlc_text_append(&text, text.length ? ",1" : "{\"hidden\": [1");
    rlc_text_append(&text, "]}");
    assert_refused(rlcore_config_set_json(config, list), RLCORE_ERROR_FORMAT, "the list \"hidden\" is longer");
    assert_refused(rlcore_config_set_file(config, NULL), RLCORE_ERROR_ARGUMENT, "path is NULL");
    assert_refused(rlcore_config_set_json(NULL, "{}"), RLCORE_ERROR_ARGUMENT, "config is NULL");
    assert_settings(config, "");
}

static void only_a_whole_file_from_before_a_setting_keeps_the_old_behaviour(void **state)
{
    (void)state;
    static const rlc_setting added[] = {RLC_SETTING(settings, gamma, RLC_NUMBER, "0.99", 0, 1, "", .before = "1"), {0}};
    static const rlc_schema grown = {"loop", sizeof(settings), {{seed_table, 0}, {loop_table, 0}, {added, 0}}, NULL};
    static const char *const cases[][2] = {
        {"{\"seed\": 1, \"EPISODES\": 2}", "seed=1 episodes=2 gamma=1"},
        {"{\"seed\": 1, \"episodes\": 2, \"gamma\": 0.5}", "seed=1 episodes=2 gamma=0.5"},
        {"{\"episodes\": 2}", "episodes=2 gamma=0.99"},
        {"{}", "gamma=0.99"},
    };
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++) {
        rlcore_config *config = config_of(&grown, "");
        assert_ok(rlcore_config_set_json(config, cases[i][0]));
        assert_settings(config, cases[i][1]);
    }
}

static const char *const sections[] = {"agent", "trainer"};

/* Reads "file" as the command-line program would, and checks what its configs end up with. */
static rlcore_status read_run(const char *learner_pairs, const char *loop_pairs)
{
    rlcore_run_file *file;
    assert_ok(rlcore_run_file_load(NULL, "file", &file));
    rlcore_config *configs[] = {config_of(&learner, ""), config_of(&loop, "")};
    const char *env, *preset = "";
    assert_ok(rlcore_run_file_take(file, "preset", &preset));
    assert_null(preset);
    int32_t line;
    assert_ok(rlcore_run_file_line(file, "preset", &line));
    assert_int_equal(line, 0);
    assert_ok(rlcore_run_file_line(file, "ENV", &line));
    assert_in_range(line, 1, 2);
    assert_ok(rlcore_run_file_take(file, "mine", NULL));
    rlcore_status status = rlcore_run_file_take(file, "env", &env);
    if (!status) assert_string_equal(env, "maze");
    if (!status) status = rlcore_run_file_apply(file, 2, sections, configs);
    rlcore_run_file_destroy(file);
    assert_settings(configs[0], learner_pairs);
    assert_settings(configs[1], loop_pairs);
    return status;
}

static void a_run_file_serves_several_configs(void **state)
{
    (void)state;
    rlcore_config *configs[] = {config_of(&learner, "seed=1 gamma=0.5"), config_of(&loop, "seed=2 episodes=3")};
    assert_ok(rlcore_run_file_save("file", 2, (const char *[]){"preset", "env"}, (const char *[]){NULL, "maze"}, 2,
                                   sections, (const rlcore_config *const *)configs));
    rlcore_config_destroy(configs[0]);
    rlcore_config_destroy(configs[1]);
    assert_ok(read_run("seed=1 gamma=0.5", "seed=2 episodes=3"));

    write_text("file", "{\"Env\": \"maze\", \"algorithm\": \"toy\", \"seed\": 4, \"episodes\": 3, \"mine\": {\"x\": 1},"
                       " \"AGENT\": {\"steps\": 9}}");
    assert_ok(read_run("seed=4 steps=9", "seed=4 episodes=3"));
    write_text("file", "{\"env\": \"maze\", \"steps\": 1, \"seed\": 4,\n\"trainer\": {\"seed\": 5}}");
    assert_refused(read_run("", ""), RLCORE_ERROR_ARGUMENT, "file, line 2: \"seed\" is already set on line 1");
    write_text("file", "{\"env\": \"maze\", \"steps\": 1, \"trainer\": {\n\"gamma\": 1}}");
    assert_refused(read_run("", ""), RLCORE_ERROR_ARGUMENT, "line 2: unknown loop setting \"gamma\"");
    write_text("file", "{\"env\": \"maze\", \"episode\": 1}");
    assert_refused(read_run("", ""), RLCORE_ERROR_ARGUMENT, "did you mean \"episodes\"");
    write_text("file", "{\"env\": \"maze\",\n\"ENV\": \"maze\"}");
    assert_refused(read_run("", ""), RLCORE_ERROR_ARGUMENT, "line 2: \"ENV\" is already set");
    write_text("file", "{\"env\": {}}");
    assert_refused(read_run("", ""), RLCORE_ERROR_ARGUMENT, "must be a value");
}

static rlcore_status save_and_read(rlcore_context *context, void *user)
{
    (void)user;
    rlcore_config *config;
    RLC_TRY(rlc_config_create(context, &learner, &config));
    rlcore_status status = rlcore_config_save(config, "file");
    if (!status) status = rlcore_config_set_file(config, "file");
    rlcore_config_destroy(config);
    return status;
}

static void every_allocation_can_fail(void **state)
{
    (void)state;
    refuse_each_allocation(save_and_read, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_saved_text_is_plain_json),
        cmocka_unit_test(random_values_come_back_exactly),
        scratch_test(files_as_people_save_them_work),
        scratch_test(anything_else_gets_its_line_and_changes_nothing),
        scratch_test(a_run_file_serves_several_configs),
        scratch_test(every_allocation_can_fail),
        cmocka_unit_test(only_a_whole_file_from_before_a_setting_keeps_the_old_behaviour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
