/* Brings each ResourceQuota's status up to date. Admission only ever raises `used`. */
#include "tests/scenarios/world/actors.h"
#include "tests/scenarios/world/api.h"
#include "tests/scenarios/world/model.h"

void act_as_quota_controller(struct world *world)
{
    EACH_OBJECT (quota, &world->objects, KIND_QUOTA) {
        json_t *hard = field(quota, "spec.hard"), *used = json_object(), *most;
        const char *key;
        json_object_foreach (hard, key, most) {
            json_object_set_new(used, key,
                                model_quantity(key, model_quota_use(&world->objects, quota, key)));
        }
        apiserver_set(world, quota, "status", json_pack("{s:O, s:o}", "hard", hard, "used", used));
    }
}
