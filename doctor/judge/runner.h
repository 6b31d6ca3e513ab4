/* Runs checks over a subject, and keeps one cause from giving many errors. */
#ifndef JUDGE_RUNNER_H
#define JUDGE_RUNNER_H

#include "judge/selection.h"

/* Adds the builds, the checks' results and their findings to the report. */
void judge(const struct subject *subject, const struct selection *selection, struct report *report);
/* The same for checks that are not about building. */
void judge_without_routes(const struct subject *subject, const struct selection *selection,
                          struct report *report);
/* What the model would say of one route in another environment. Runs nothing. */
const struct report *judge_trial(const struct subject *subject, const struct vars *env,
                                 const struct build_request *route);
/* The same in the subject's own environment, and with fixes. */
const struct report *judge_route(const struct subject *subject, const struct build_request *route);
/* Whether the check ran in the trial and let the route pass. */
bool trial_passed(const struct report *trial, const char *check);

#endif
