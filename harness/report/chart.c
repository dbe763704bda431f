/* Colours, and the rules that keep a chart to a size that can be read. */
#include "harness/report/chart.h"

#include <string.h>

enum { MOST_BARS = 40, MOST_PANELS = 12, MOST_KEYS = 24 };

/* After Okabe and Ito's palette, which survives colour blindness. */
uint32_t strategy_colour(const char *name) {
    static const struct {
        const char *name;
        uint32_t colour;
    } known[] = {{"php52", 0xD55E00}, {"php53", 0xE69F00}, {"php70", 0xCC79A7},
                 {"php73", 0x56B4E9}, {"php82", 0x0072B2}, {"php85", 0x6A3D9A},
                 {"paced", 0x009E73}, {"real", COLOUR_INK}};
    static const uint32_t spare[] = {0x8C564B, 0x999933, 0x882255, 0x708090, 0x17BECF};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(name, known[i].name) == 0)
            return known[i].colour;
    size_t sum = 0;
    for (; *name; name++)
        sum += (unsigned char)*name;
    return spare[sum % COUNT_OF(spare)];
}

uint32_t pale(uint32_t colour) { return (colour >> 1 & 0x7F7F7F) + 0x808080; }

void chart_add_key(chart *to, const char *label, uint32_t colour, chart_marker marker) {
    FOR_EACH (key, to->legend)
        if (strcmp(key->label, label) == 0)
            return;
    if (to->legend.count < MOST_KEYS)
        LIST_ADD(to->legend, (chart_key){label, colour, marker});
}

void chart_add_bar(chart *to, chart_bar bar) {
    const chart_panel last = *LIST_LAST(to->panels);
    if (last.bars.count == MOST_BARS)
        LIST_ADD(to->panels, (chart_panel){.title = last.title, .note = "continued", .x = last.x});
    LIST_ADD(LIST_LAST(to->panels)->bars, bar);
}

void chart_publish(chart_list *list, const chart *whole) {
    size_t pages = (whole->panels.count + MOST_PANELS - 1) / MOST_PANELS;
    for (size_t i = 0; i < pages; i++) {
        chart page = *whole;
        page.panels.items += i * MOST_PANELS;
        page.panels.count = i + 1 < pages ? MOST_PANELS : whole->panels.count - i * MOST_PANELS;
        if (i > 0)
            page.name = pooled_printf("%s-%zu", whole->name, i + 1);
        if (pages > 1)
            page.title = pooled_printf("%s (%zu of %zu)", whole->title, i + 1, pages);
        LIST_ADD(*list, page);
    }
}
