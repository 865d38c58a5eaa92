#include "metrics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST 1e99

static void append(report_series *s, chart_point point, double rows, int64_t step)
{
    const int32_t last = s->count - 1;
    if (last < 0 || s->steps[last] >> s->shift != step >> s->shift) {
        s->points[s->count] = point;
        s->rows[s->count] = rows;
        s->steps[s->count++] = step;
        return;
    }
    chart_point *into = &s->points[last];
    s->rows[last] += rows;
    into->low = fmin(into->low, point.low);
    into->high = fmax(into->high, point.high);
    into->x += (point.x - into->x) * rows / s->rows[last];
    /* Rounding must not take a mean outside its values. */
    into->y = fmax(into->low, into->y + (point.y - into->y) * rows / s->rows[last]);
}

static void coarsen(report_series *s)
{
    const int32_t count = s->count;
    s->shift++;
    s->count = 0;
    for (int32_t i = 0; i < count; i++) append(s, s->points[i], s->rows[i], s->steps[i]);
}

void report_series_finish(report_series *series)
{
    if (!series->has_last) return;
    while (series->count == REPORT_MAX_POINTS) coarsen(series);
    append(series, chart_point_at((double)series->last_step, series->last_value), 1, series->last_step);
    series->has_last = false;
}

report_series *report_metrics_find(report_metrics *metrics, const char *name)
{
    for (int32_t i = 0; i < metrics->count; i++)
        if (strcmp(metrics->series[i].name, name) == 0) return &metrics->series[i];
    return NULL;
}

static void add_row(report_metrics *metrics, int64_t step, const char *name, double value)
{
    metrics->last_step = step;
    report_series *series = report_metrics_find(metrics, name);
    if (!series) {
        if (value == 0 && !strstr(name, "return")) return;
        metrics->crowded = metrics->count == REPORT_MAX_SERIES;
        if (metrics->crowded) return;
        series = &metrics->series[metrics->count++];
        memcpy(series->name, name, strlen(name) + 1);
    }
    report_series_finish(series);
    series->has_last = true;
    series->last_step = step;
    series->last_value = fmax(-LARGEST, fmin(value, LARGEST));
}

/* Undoes, in place, the quotes of a CSV cell and the apostrophe that keeps it text in a spreadsheet. */
static const char *unquote(char *cell)
{
    if (*cell == '"') {
        char *to = cell;
        for (const char *from = cell + 1; *from; from++) {
            if (*from == '"' && *++from != '"') break;
            *to++ = *from;
        }
        *to = '\0';
    }
    return cell + (*cell == '\'');
}

static void read_row(report_metrics *metrics, char *line)
{
    char *first_comma, *last_comma = strrchr(line, ','), *end;
    const int64_t step = strtoll(line, &first_comma, 10);
    if (first_comma == line || *first_comma != ',' || last_comma == first_comma || step < metrics->last_step) return;
    const double value = strtod(last_comma + 1, &end);
    if (end == last_comma + 1 || (*end != '\n' && *end != '\r') || !isfinite(value)) return;
    *last_comma = '\0';
    const char *name = unquote(first_comma + 1);
    if (strlen(name) < sizeof metrics->series->name) add_row(metrics, step, name, value);
}

bool report_metrics_read(report_metrics *metrics, const char *path, report_error *error)
{
    FILE *file = report_open(path, "rb", error);
    if (!file) return false;
    char line[512];
    for (bool at_start = true; fgets(line, sizeof line, file);) {
        const bool whole = strchr(line, '\n');
        if (at_start) read_row(metrics, line);
        at_start = whole;
    }
    return report_close(file, path, true, error);
}
