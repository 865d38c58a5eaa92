/* A chart as inline SVG. Positions are shares of the plot, so it fits any width and its labels keep their size. */
#ifndef TOOLS_REPORT_CHART_H
#define TOOLS_REPORT_CHART_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A point can stand for several values: `y` is their mean, and they range from `low` to `high`. */
typedef struct chart_point {
    double x, y, low, high;
} chart_point;

static inline chart_point chart_point_at(double x, double y)
{
    return (chart_point){x, y, y, y};
}

typedef enum chart_shape { CHART_LINE, CHART_DOTTED_LINE, CHART_DOTS, CHART_CLOUD } chart_shape;

typedef struct chart_trace {
    const char *label;  /* for the key; NULL for none */
    const char *colour; /* a class of the style sheet */
    chart_shape shape;
    int32_t count;
    const chart_point *points;
} chart_trace;

#define CHART_MAX_TRACES 4

typedef struct chart {
    const char *title, *note, *x_label; /* the note can be NULL */
    bool counts_steps;                  /* whether x starts from 0 and takes whole numbers */
    double least_x_reach;               /* lines up the axes of charts whose data ends at different steps */
    bool may_be_logarithmic;
    chart_trace traces[CHART_MAX_TRACES]; /* those without points are left out */
} chart;

/* Writes a card with the chart in it. Every value must be finite and below 1e100 in size. */
void chart_write(FILE *page, const chart *c);

#endif
