#include "queue/cluster/named.h"

size_t named_position(char *const *first_name, size_t stride, size_t count, const char *name)
{
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(first_name[middle * (stride / sizeof *first_name)], name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
