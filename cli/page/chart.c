#include "cli/page/chart.h"

#include <math.h>

/* The picture, and the edges of the plot inside it. */
enum {
    WIDTH = 960,
    HEIGHT = 230,
    LEFT = 64,
    RIGHT = 920,
    TOP = 20,
    BOTTOM = 204,
};

enum {
    MOST_VALUE_MARKS = 5,
    MOST_TIME_MARKS = 8,
};

/* Okabe and Ito's, which colour-blind readers can tell apart, and grey for the rest. */
static const char *const colours[PALETTE_SIZE + 1] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                                      "#56b4e9", "#d55e00", "#f0e442", "#999999"};

struct drawing {
    const struct chart *chart;
    const struct palette *palette;
    struct page *page;
    double mark; /* the distance between two marks on the axis of values */
    double top;  /* the value at the top of the plot */
};

double *chart_add_series(struct chart *chart, const char *name)
{
    double *values = xcalloc(chart->steps, sizeof *values);
    ARRAY_PUSH(&chart->series, {name, values});
    return values;
}

void chart_spread(struct chart *chart, size_t series, instant_t start, instant_t end, double amount)
{
    double step = (double)(chart->to - chart->from) / (double)chart->steps;
    double first = fmax((double)(start - chart->from) / step, 0);
    double last = (double)(end - chart->from) / step;
    for (size_t i = (size_t)first; i < chart->steps && (double)i < last; i++)
        chart->series.items[series].values[i] +=
            amount * (fmin(last, (double)i + 1) - fmax(first, (double)i));
}

double chart_total(const struct chart *chart, size_t step)
{
    double total = 0;
    ARRAY_EACH (series, &chart->series)
        total += series->values[step];
    return total;
}

void chart_free(struct chart *chart)
{
    ARRAY_EACH (series, &chart->series)
        free(series->values);
    ARRAY_FREE(&chart->series);
}

static size_t colour_of(const struct palette *palette, const char *name)
{
    for (size_t i = 0; i < palette->count; i++) {
        if (text_equal(palette->names[i], name))
            return i;
    }
    return PALETTE_SIZE;
}

struct palette palette_for(const struct chart *chart)
{
    struct palette palette = {0};
    while (palette.count < PALETTE_SIZE) {
        const char *largest = NULL;
        double largest_sum = -1;
        ARRAY_EACH (series, &chart->series) {
            double sum = 0;
            for (size_t step = 0; step < chart->steps; step++)
                sum += series->values[step];
            if (sum > largest_sum && colour_of(&palette, series->name) == PALETTE_SIZE) {
                largest = series->name;
                largest_sum = sum;
            }
        }
        if (!largest)
            break;
        palette.names[palette.count++] = largest;
    }
    return palette;
}

/* Marks are 1, 2 or 5 times a power of ten apart. */
static void choose_scale(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    double peak = fmax(chart->ceiling, 1);
    for (size_t step = 0; step < chart->steps; step++)
        peak = fmax(peak, chart_total(chart, step));
    peak *= 1 - 1e-9; /* shares that add up to 100 may pass it by a rounding error */
    double least = peak / MOST_VALUE_MARKS;
    double power = pow(10, floor(log10(least)));
    drawing->mark = power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
    drawing->top = drawing->mark * ceil(peak / drawing->mark);
}

static double height_of(const struct drawing *drawing, double value)
{
    return BOTTOM - (BOTTOM - TOP) * value / drawing->top;
}

static void draw_level(const struct drawing *drawing, double value, const char *attributes)
{
    double y = height_of(drawing, value);
    text_printf(&drawing->page->html, "<line%s x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/>",
                attributes, LEFT, RIGHT, y, y);
}

static void draw_label(struct page *page, double x, double y, const char *anchor, const char *text)
{
    text_printf(&page->html, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
    page_text(page, text);
    text_add(&page->html, "</text>\n");
}

static void draw_value_axis(const struct drawing *drawing)
{
    for (long i = 0; i <= lround(drawing->top / drawing->mark); i++) {
        double value = (double)i * drawing->mark;
        char *label = xasprintf("%.10g", value);
        draw_level(drawing, value, "");
        draw_label(drawing->page, LEFT - 8, height_of(drawing, value) + 4, "end", label);
        free(label);
    }
}

static duration_t choose_time_mark(const struct chart *chart)
{
    static const duration_t round[] = {
        SECOND,   5 * SECOND, 15 * SECOND, MINUTE,  5 * MINUTE, 15 * MINUTE, HOUR,     3 * HOUR,
        6 * HOUR, 12 * HOUR,  DAY,         2 * DAY, 5 * DAY,    10 * DAY,    25 * DAY, 50 * DAY};
    duration_t least = MAX_OF((chart->to - chart->from) / MOST_TIME_MARKS, chart->dated ? DAY : 0);
    for (size_t i = 0; i < COUNT_OF(round); i++) {
        if (round[i] >= least)
            return round[i];
    }
    return (least / (100 * DAY) + 1) * 100 * DAY;
}

static void draw_time_axis(const struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    duration_t span = chart->to - chart->from;
    duration_t mark = choose_time_mark(chart);
    for (duration_t since = 0; since <= span; since += mark) {
        struct time_text label =
            chart->dated ? instant_format(chart->from + since) : duration_format(since);
        label.text[strcspn(label.text, "T")] = '\0';
        double x = LEFT + (RIGHT - LEFT) * (double)since / (double)span;
        text_printf(&drawing->page->html, "<line x1=\"%.1f\" x2=\"%.1f\" y1=\"%d\" y2=\"%d\"/>", x,
                    x, TOP, BOTTOM + 5);
        draw_label(drawing->page, x, BOTTOM + 20, "middle", label.text);
    }
}

/* Fills everything from the axis up to this colour's top, for the lower colours to paint over. */
static void draw_layer(const struct drawing *drawing, size_t colour)
{
    const struct chart *chart = drawing->chart;
    struct text *html = &drawing->page->html;
    text_printf(html, "<path fill=\"%s\" d=\"M%d %d", colours[colour], LEFT, BOTTOM);
    for (size_t step = 0; step < chart->steps; step++) {
        double stacked = 0;
        ARRAY_EACH (series, &chart->series) {
            if (colour_of(drawing->palette, series->name) <= colour)
                stacked += series->values[step];
        }
        text_printf(html, "V%.1fH%.1f", height_of(drawing, stacked),
                    LEFT + (RIGHT - LEFT) * (double)(step + 1) / (double)chart->steps);
    }
    text_printf(html, "V%dZ\"/>\n", BOTTOM);
}

static size_t count_series(const struct drawing *drawing, size_t colour)
{
    size_t count = 0;
    ARRAY_EACH (series, &drawing->chart->series)
        count += colour_of(drawing->palette, series->name) == colour;
    return count;
}

static void draw_legend(const struct drawing *drawing)
{
    struct text *html = &drawing->page->html;
    text_add(html, "<div class=\"legend\">");
    for (size_t colour = 0; colour <= PALETTE_SIZE; colour++) {
        size_t count = count_series(drawing, colour);
        if (!count)
            continue;
        text_printf(html, "<span><i style=\"background: %s\"></i>", colours[colour]);
        if (colour < PALETTE_SIZE)
            page_text(drawing->page, drawing->palette->names[colour]);
        else
            text_printf(html, "%zu other%s", count, text_plural(count));
        text_add(html, "</span>");
    }
    text_add(html, "</div>\n");
}

void chart_draw(const struct chart *chart, const struct palette *palette, struct page *page)
{
    struct drawing drawing = {.chart = chart, .palette = palette, .page = page};
    choose_scale(&drawing);
    page_element(page, "h2", chart->title);
    draw_legend(&drawing);
    text_printf(&page->html, "<div class=\"wide\"><svg viewBox=\"0 0 %d %d\" role=\"img\">\n",
                WIDTH, HEIGHT);
    page_element(page, "title", chart->title);
    draw_value_axis(&drawing);
    draw_time_axis(&drawing);
    for (size_t colour = PALETTE_SIZE + 1; colour-- > 0;) {
        if (count_series(&drawing, colour))
            draw_layer(&drawing, colour);
    }
    if (chart->ceiling_name) {
        draw_level(&drawing, chart->ceiling, " class=\"ceiling\"");
        draw_label(page, RIGHT, height_of(&drawing, chart->ceiling) - 6, "end",
                   chart->ceiling_name);
    }
    text_add(&page->html, "</svg></div>\n");
}
