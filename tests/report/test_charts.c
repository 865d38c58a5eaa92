#include "base/random.h"
#include "report/html.h"
#include "report/metrics.h"
#include "scene.h"

#include <math.h>
#include <string.h>

static FILE *start_csv(void)
{
    FILE *file = fopen("metrics.csv", "wb");
    if (!file) fail_test("cannot create metrics.csv");
    return file;
}

static report_metrics *read_metrics(FILE *csv)
{
    static report_metrics metrics;
    assert_int_equal(fclose(csv), 0);
    memset(&metrics, 0, sizeof metrics);
    report_error error;
    if (!report_metrics_read(&metrics, "metrics.csv", &error)) fail_test("%s", error.text);
    for (int32_t i = 0; i < metrics.count; i++) report_series_finish(&metrics.series[i]);
    return &metrics;
}

static void a_million_rows_keep_their_mean_and_their_spike(void **unused)
{
    (void)unused;
    FILE *csv = start_csv();
    for (int32_t step = 0; step < 1000000; step++) html(csv, "%d,loss,%d\n", step, step == 654321 ? 900 : 1 + step % 2);
    const report_series *loss = read_metrics(csv)->series;
    assert_in_range(loss->count, REPORT_MAX_POINTS / 2, REPORT_MAX_POINTS);
    double rows = 0;
    for (int32_t i = 0; i < loss->count; i++) {
        const chart_point point = loss->points[i];
        const bool spike = rows <= 654321 && rows + loss->rows[i] > 654321;
        assert_true(point.low == 1 && point.high == (spike ? 900 : 2));
        assert_near(point.x, rows + (loss->rows[i] - 1) / 2, 1e-3);
        assert_near(point.y, 1.5 + spike * 898 / loss->rows[i], 1e-6);
        rows += loss->rows[i];
    }
    assert_true(rows == 1e6);
}

static void names_are_unquoted_and_other_lines_passed_over(void **unused)
{
    (void)unused;
    FILE *csv = start_csv();
    html(csv, "step,name,value\r\n1,loss,0\n1,train_return,0\n2,\"'=a,\"\"b\"\"\",1e308\r\n");
    html(csv, "\n3\n3,4\n-1,x,1\n3,x,nan\n3,x,\n1,late,1\n3,%0200d,1\n%0600d,x,1\n", 0, 3);
    html(csv, "4,loss,0.5\n9223372036854775807,loss,0\n9223372036854775807,torn,1");
    report_metrics *metrics = read_metrics(csv);
    assert_int_equal(metrics->count, 3);
    assert_string_equal(metrics->series[0].name, "train_return");
    assert_string_equal(metrics->series[1].name, "=a,\"b\"");
    assert_true(metrics->series[1].points[0].y < 1e100);
    const report_series *loss = report_metrics_find(metrics, "loss");
    assert_true(loss && loss->count == 2 && loss->points[0].x == 4 && loss->points[1].y == 0);

    csv = start_csv();
    for (int32_t i = 0; i < 1000; i++) html(csv, "1,name%d,1\n", i);
    metrics = read_metrics(csv);
    assert_true(metrics->count == REPORT_MAX_SERIES && metrics->crowded);
}

static char *page_text;
static size_t page_size;

static FILE *start_page(void)
{
    return open_memstream(&page_text, &page_size);
}

/* Free the result. */
static char *finish(FILE *page)
{
    assert_int_equal(fclose(page), 0);
    return page_text;
}

static void points_land_where_the_labels_say(void **unused)
{
    (void)unused;
    const chart_point points[] = {chart_point_at(1000, -200), chart_point_at(4000, 1000)};
    FILE *page = start_page();
    chart_write(page, &(chart){"t", NULL, "x", true, .traces = {{NULL, "blue", CHART_DOTS, 2, points}}});
    char *text = finish(page);
    assert_int_equal(occurrences(text, "cx='25.00%' cy='100.00%' r='5'><title>&minus;200 at 1,000<"), 1);
    assert_int_equal(occurrences(text, "x='25.00%' y='100%' dy='19'>1k<"), 1);
    assert_int_equal(occurrences(text, "y='100.00%' dy='4'>&minus;200<"), 1);
    assert_int_equal(occurrences(text, "cx='100.00%' cy='0.00%'"), 1);
    assert_int_equal(occurrences(text, "y='0.00%' dy='4'>1000<"), 1);
    free(text);
}

static void any_values_stay_inside_the_plot(void **unused)
{
    (void)unused;
    rlc_random random = rlc_random_seeded(2, 0);
    for (int32_t trial = 0; trial < 1500; trial++) {
        const double size = trial % 7 ? pow(10, 98 - rlc_random_below(&random, trial % 2 ? 105 : 430)) : 0;
        const double spread = trial % 5 ? size * pow(10, 1 - rlc_random_below(&random, 18)) : 0;
        chart_point points[3];
        for (int32_t i = 0; i < 3; i++) {
            const double value = trial % 11 ? size - spread * rlc_random_double(&random) : size * pow(1e-20, i);
            points[i] = chart_point_at(trial % 4 ? floor(fabs(value)) : value, trial % 13 ? value : -value);
        }
        FILE *page = start_page();
        chart_write(page, &(chart){"t", NULL, "x", .counts_steps = trial % 4, .may_be_logarithmic = true,
                                   .traces = {{NULL, "blue", CHART_DOTTED_LINE, 1 + trial % 3, points}}});
        char *text = finish(page);
        assert_int_equal(occurrences(text, "<circle"), 1 + trial % 3);
        assert_in_range(occurrences(text, "<text"), 4, 20);
        for (char *at = text; (at = strstr(at, "cx='"));) {
            assert_near(strtod(at + 4, &at), 50, 50.01);
            assert_near(strtod(at + strlen("%' cy='"), &at), 50, 50.01);
        }
        free(text);
    }
}

static void text_numbers_and_bytes_are_encoded(void **unused)
{
    (void)unused;
    FILE *page = start_page();
    html_text(page, "[", "<a b='c'>\"&\n%s", "]");
    static const double numbers[] = {0, 0.012345, 999.96, -1234567.8, 2e20};
    for (int32_t i = 0; i < 5; i++) html_number(page, numbers[i]), html(page, " ");
    for (size_t length = 3; length <= 5; length++) {
        char bytes[] = "\xFF\xEF\0ab";
        FILE *source = fmemopen(bytes, length, "rb");
        html_base64(page, source);
        assert_int_equal(fclose(source), 0);
    }
    char *text = finish(page);
    assert_string_equal(text, "[&#60;a b=&#39;c&#39;&#62;&#34;&#38; %s]0 0.01235 1,000 &minus;1,234,568 2e+20 "
                              "/+8A/+8AYQ==/+8AYWI=");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_million_rows_keep_their_mean_and_their_spike),
        scratch_test(names_are_unquoted_and_other_lines_passed_over),
        scratch_test(points_land_where_the_labels_say),
        scratch_test(any_values_stay_inside_the_plot),
        scratch_test(text_numbers_and_bytes_are_encoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
