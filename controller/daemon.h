/* musterd's loop, which joins the cluster, the engine and the database. */
#ifndef MUSTER_CONTROLLER_DAEMON_H
#define MUSTER_CONTROLLER_DAEMON_H

#include "controller/options.h"

/* Until SIGTERM or SIGINT. Fails if it cannot start. */
bool daemon_run(const struct daemon_options *options, struct error *error);

#endif
