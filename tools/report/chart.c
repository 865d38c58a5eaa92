#include "chart.h"

#include "html.h"

#include <math.h>

enum { FEW_POINTS = 80 };

/* On a logarithmic axis these are powers of ten. */
typedef struct axis {
    double low, high, tick;
    bool logarithmic;
} axis;

typedef struct plot {
    axis x, y;
} plot;

/* Ticks are 1, 2 or 5 times a power of ten apart, with at most `most` gaps. */
static axis linear_axis(double low, double high, double most, double least_tick)
{
    const double size = fmax(fabs(low), fabs(high));
    if (high - low <= 1e-4 * size || size < 1e-100) {
        const double room = size < 1e-100 ? 1 : size / 10;
        low = low == 0 ? 0 : low - room;
        high += room;
    }
    const double wanted = fmax((high - low) / most, least_tick), power = pow(10, floor(log10(wanted)));
    const double tick = power * (wanted <= power ? 1 : wanted <= 2 * power ? 2 : wanted <= 5 * power ? 5 : 10);
    return (axis){low, high, tick, false};
}

static axis out_to_ticks(axis a)
{
    return (axis){floor(a.low / a.tick) * a.tick, ceil(a.high / a.tick) * a.tick, a.tick, a.logarithmic};
}

static plot fit_axes(const chart *c)
{
    double left = c->counts_steps ? 0 : INFINITY, right = c->counts_steps ? c->least_x_reach : -INFINITY;
    double bottom = INFINITY, top = -INFINITY;
    for (const chart_trace *trace = c->traces; trace < c->traces + CHART_MAX_TRACES; trace++) {
        for (int32_t i = 0; i < trace->count; i++) {
            left = fmin(left, trace->points[i].x), right = fmax(right, trace->points[i].x);
            bottom = fmin(bottom, trace->points[i].low), top = fmax(top, trace->points[i].high);
        }
    }
    plot p = {linear_axis(left, right, 5, c->counts_steps), linear_axis(bottom, top, 6, 0)};
    if (c->may_be_logarithmic && bottom > 1e-100 && top > 100 * bottom) {
        p.y = linear_axis(log10(bottom), log10(top), 6, 1);
        p.y.logarithmic = true;
    }
    p.y = out_to_ticks(p.y);
    if (!c->counts_steps) p.x = out_to_ticks(p.x);
    return p;
}

/* How far along the axis a value lies, from 0 to 100. */
static double percent(axis a, double value)
{
    return 100 * ((a.logarithmic ? log10(value) : value) - a.low) / (a.high - a.low);
}

static void write_tick_label(FILE *page, axis a, double value)
{
    static const struct {
        double size;
        const char *suffix;
    } units[] = {{1e9, "B"}, {1e6, "M"}, {1e3, "k"}};
    const double size = fabs(value), step = a.logarithmic ? size : a.tick;
    if (value < 0) html(page, "&minus;");
    for (int32_t i = 0; i < 3 && size > 0 && size < 1e12; i++) {
        if (step < units[i].size / 2 || size < units[i].size / 2) continue;
        html(page, "%g%s", size / units[i].size, units[i].suffix);
        return;
    }
    html(page, "%g", size);
}

static void write_axis(FILE *page, axis a, bool vertical)
{
    for (int64_t n = llround(ceil(a.low / a.tick - 1e-6)); (double)n <= a.high / a.tick + 1e-6; n++) {
        const double value = a.logarithmic ? pow(10, (double)n * a.tick) : (double)n * a.tick, at = percent(a, value);
        if (vertical)
            html(page, "<line x2='100%%' y1='%.2f%%' y2='%.2f%%'/><text class='y' x='-7' y='%.2f%%' dy='4'>", 100 - at,
                 100 - at, 100 - at);
        else
            html(page, "<text x='%.2f%%' y='100%%' dy='19'>", at);
        write_tick_label(page, a, value);
        html(page, "</text>\n");
    }
}

static void write_vertex(FILE *page, const plot *p, double x, double y)
{
    html(page, " %.2f,%.2f", percent(p->x, x), 100 - percent(p->y, y));
}

static void write_line(FILE *page, const plot *p, const chart_trace *trace)
{
    const chart_point *points = trace->points;
    bool spread = false;
    html(page, "<svg viewBox='0 0 100 100' preserveAspectRatio='none'><path d='M");
    for (int32_t i = 0; i < trace->count; i++) {
        write_vertex(page, p, points[i].x, points[i].y);
        spread = spread || points[i].low < points[i].high;
    }
    if (spread) {
        html(page, "'/><path class='band' d='M");
        for (int32_t i = 0; i < trace->count; i++) write_vertex(page, p, points[i].x, points[i].high);
        for (int32_t i = trace->count - 1; i >= 0; i--) write_vertex(page, p, points[i].x, points[i].low);
    }
    html(page, "'/></svg>\n");
}

static void write_dots(FILE *page, const plot *p, const chart_trace *trace)
{
    for (const chart_point *point = trace->points; point < trace->points + trace->count; point++) {
        html(page, "<circle cx='%.2f%%' cy='%.2f%%' r='%d'><title>", percent(p->x, point->x),
             100 - percent(p->y, point->y), trace->shape == CHART_DOTS ? 5 : 3);
        html_number(page, point->y);
        html(page, " at ");
        html_number(page, point->x);
        html(page, "</title></circle>\n");
    }
}

static void write_trace(FILE *page, const plot *p, const chart_trace *trace)
{
    const bool joined = trace->shape == CHART_LINE || trace->shape == CHART_DOTTED_LINE;
    html(page, "<g class='%s%s'>", trace->colour, trace->shape == CHART_CLOUD ? " cloud" : "");
    if (joined && trace->count > 1) write_line(page, p, trace);
    if (!joined || trace->count <= (trace->shape == CHART_LINE ? 1 : FEW_POINTS)) write_dots(page, p, trace);
    html(page, "</g>\n");
}

void chart_write(FILE *page, const chart *c)
{
    int32_t points = 0;
    html_text(page, "<figure class='card'><figcaption><h3>", c->title, "</h3>");
    if (c->note) html_text(page, "<p>", c->note, "</p>");
    html(page, "<p class='key'>");
    for (const chart_trace *trace = c->traces; trace < c->traces + CHART_MAX_TRACES; trace++) {
        points += trace->count;
        if (!trace->count || !trace->label) continue;
        html(page, "<span><i class='%s'></i>", trace->colour);
        html_text(page, "", trace->label, "</span>");
    }
    html(page, "%s</p></figcaption>\n", points ? "" : "Nothing was logged.");
    if (points) {
        const plot p = fit_axes(c);
        html_text(page, "<svg class='plot' role='img' aria-label='", c->title, "'>\n");
        write_axis(page, p.x, false);
        write_axis(page, p.y, true);
        html_text(page, "<text x='50%' y='100%' dy='37'>", c->x_label, "</text>\n");
        for (const chart_trace *trace = c->traces; trace < c->traces + CHART_MAX_TRACES; trace++)
            if (trace->count) write_trace(page, &p, trace);
        html(page, "</svg>");
    }
    html(page, "</figure>\n");
}
