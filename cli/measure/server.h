/* A trial of a server. It alone runs on the contender; the trial's `load` and `ready` are shell
 * commands that run as they would by themselves. */
#ifndef SNUG_SERVER_H
#define SNUG_SERVER_H

#include "measure/trial.h"

/* Starts the server, runs the load once the server is ready, and stops the server. The outcome has
 * the load's seconds and exit status, and the server's usage. */
struct outcome server_run(const struct trial *trial, const struct contender *contender);

#endif
