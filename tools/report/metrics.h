/* A run's metrics.csv, read in one pass into a fixed amount of memory, however long it is. */
#ifndef TOOLS_REPORT_METRICS_H
#define TOOLS_REPORT_METRICS_H

#include "chart.h"
#include "failure.h"

enum { REPORT_MAX_SERIES = 96, REPORT_MAX_POINTS = 512 };

/* Rows whose steps agree after a right shift by `shift` share a point. */
typedef struct report_series {
    char name[128];
    int32_t count, shift;
    chart_point points[REPORT_MAX_POINTS];
    double rows[REPORT_MAX_POINTS];   /* behind each point */
    int64_t steps[REPORT_MAX_POINTS]; /* of one of them */

    /* The last row, which joins the points only in report_series_finish. */
    bool has_last;
    int64_t last_step;
    double last_value;
} report_series;

typedef struct report_metrics {
    int32_t count;
    bool crowded; /* whether names past the limit were left out */
    int64_t last_step;
    report_series series[REPORT_MAX_SERIES];
} report_metrics;

/* `metrics` starts zeroed. The heading, and any other line that is not a row, is passed over. So are a metric's first
 * zeros, which mean that it had no value yet, unless it is a return. */
bool report_metrics_read(report_metrics *metrics, const char *path, report_error *error);

/* NULL if nothing was logged under that name. */
report_series *report_metrics_find(report_metrics *metrics, const char *name);

void report_series_finish(report_series *series);

#endif
