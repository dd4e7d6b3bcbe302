/* "Did you mean ...?": offer each valid word in turn, then read the nearest. */
#ifndef MUSTER_BASE_SPELLING_H
#define MUSTER_BASE_SPELLING_H

#include <stddef.h>

struct spelling {
    const char *typed;   /* set this and zero the rest */
    const char *nearest; /* borrowed; NULL while no word is near enough to be a slip */
    size_t distance;
};

void spelling_offer(struct spelling *spelling, const char *word);

#endif
