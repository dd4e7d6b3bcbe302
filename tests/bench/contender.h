/* The queues that a workload is run through. */
#ifndef MUSTER_TESTS_BENCH_CONTENDER_H
#define MUSTER_TESTS_BENCH_CONTENDER_H

#include <jansson.h>
#include <stdbool.h>

struct trial;

/* Any of the functions may be NULL. */
struct contender {
    const char *name;
    /* Once the nodes and namespaces exist. Returns when a Job can be submitted. */
    void (*install)(struct trial *trial);
    /* Makes the Job ask for the queue. */
    void (*enrol)(json_t *job);
    /* Its controller: kill -9, and a start that does not wait. */
    void (*kill)(struct trial *trial);
    void (*launch)(struct trial *trial);
    const char *const *muster_flags; /* NULL unless it is Muster */
};

extern const struct contender no_queue_contender;
extern const struct contender muster_contender;
extern const struct contender direct_muster_contender;
extern const struct contender kueue_contender;
extern const struct contender topology_aware_kueue_contender;

/* Whether the environment names a Kueue. Ends the program if what it names is not there. */
bool kueue_is_given(void);

#endif
