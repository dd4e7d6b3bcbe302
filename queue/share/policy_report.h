/* The part of a queue's report that is about its policy. */
#ifndef MUSTER_QUEUE_SHARE_POLICY_REPORT_H
#define MUSTER_QUEUE_SHARE_POLICY_REPORT_H

#include "queue/share/account.h"

void policy_report(struct engine *engine, struct account *account, struct queue_report *report);
void policy_report_shares(const struct account *account, struct share_reports *shares);

#endif
