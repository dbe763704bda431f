/* See bump.h. */
#include "collectors/tracing/spaces/bump.h"

void cb_bump_add_page(cb_traced *heap, cb_bump *space) {
    cb_bump_page *page = cb_pages_take(heap);
    page->next = NULL;
    if (space->last) {
        space->last->end = space->region.next;
        space->last->next = page;
    } else {
        space->first = page;
    }
    space->last = page;
    space->region = (cb_region){cb_bump_start(space, page), (char *)page + CB_SPACE_PAGE};
}

void cb_bump_truncate(cb_traced *heap, cb_bump *space, cb_bump_page *last, char *end) {
    cb_bump_page **link = last ? &last->next : &space->first;
    while (*link) {
        cb_bump_page *page = *link;
        *link = page->next;
        cb_scrub(heap, cb_bump_start(space, page), cb_bump_end(space, page));
        cb_pages_give_back(heap, page);
    }
    space->last = last;
    space->region = (cb_region){end, last ? (char *)last + CB_SPACE_PAGE : NULL};
}
