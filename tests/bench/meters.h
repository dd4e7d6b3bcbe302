/* What a trial has cost so far. */
#ifndef MUSTER_TESTS_BENCH_METERS_H
#define MUSTER_TESTS_BENCH_METERS_H

#include "tests/bench/trial.h"

/*
 * Everyone's writes by the API server's own count, Leases and dry runs aside, as numbers under
 * names such as "PATCH pods/status". The caller owns it.
 */
json_t *api_writes(struct trial *trial);

/* The same since `before`, which it takes, and each divided by `divisor`. */
json_t *api_writes_since(struct trial *trial, json_t *before, int divisor);

double sum_of(json_t *numbers);

/* musterd's writes to this resource, by the audit log. NULL means all but Leases. */
double audited_writes(const struct trial *trial, const char *resource);

/* The value of one of musterd's metrics that has no labels. */
double scraped_metric(struct trial *trial, const char *name);

/* Zero with no queue. */
struct process_usage controller_usage(const struct trial *trial);

/* Of the API server and etcd. */
duration_t server_cpu(const struct trial *trial);

/* Until nobody writes and the controller is idle. Returns what it had used by then. */
struct process_usage await_quiet(struct trial *trial);

/* It sorts the samples. */
double median_of(double *samples, size_t count);

double median_milliseconds(const duration_t *samples, size_t count);

#endif
