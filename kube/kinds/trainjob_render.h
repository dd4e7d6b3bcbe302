/* The JobSet that Trainer makes of a TrainJob, as far as it bears on the pods' size and place. */
#ifndef MUSTER_KUBE_KINDS_TRAINJOB_RENDER_H
#define MUSTER_KUBE_KINDS_TRAINJOB_RENDER_H

#include "kube/decode/cursor.h"

/* From the TrainJob's spec, which it may complain of, and the runtime's. The caller frees it. */
json_t *train_job_render(const struct cursor *spec, const json_t *runtime_spec);

#endif
