/* The rules that keep a chart to a size that can be read. */
#include "harness/report/chart.h"

#include <string.h>

enum { MOST_BARS = 40, MOST_PANELS = 12, MOST_KEYS = 48 };

uint32_t pale(uint32_t colour) { return (colour >> 1 & 0x7F7F7F) + 0x808080; }

void chart_add_key(chart *to, const char *label, chart_style style) {
    FOR_EACH (key, to->legend)
        if (strcmp(key->label, label) == 0)
            return;
    if (to->legend.count < MOST_KEYS)
        LIST_ADD(to->legend, (chart_key){label, style});
}

void chart_add_bar(chart *to, chart_bar bar) {
    const chart_panel last = *LIST_LAST(to->panels);
    if (last.bars.count == MOST_BARS)
        LIST_ADD(to->panels,
                 (chart_panel){
                     .title = last.title, .note = "continued", .x = last.x, .mark = last.mark});
    LIST_ADD(LIST_LAST(to->panels)->bars, bar);
}

void chart_publish(chart_list *list, const chart *whole) {
    size_t each = whole->has_rows ? MOST_PANELS * whole->columns : MOST_PANELS;
    size_t pages = (whole->panels.count + each - 1) / each;
    for (size_t i = 0; i < pages; i++) {
        chart page = *whole;
        page.panels.items += i * each;
        page.panels.count = i + 1 < pages ? each : whole->panels.count - i * each;
        if (i > 0)
            page.name = pooled_printf("%s-%zu", whole->name, i + 1);
        if (pages > 1)
            page.title = pooled_printf("%s (%zu of %zu)", whole->title, i + 1, pages);
        LIST_ADD(*list, page);
    }
}
