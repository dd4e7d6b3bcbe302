#include "kube/device_feed.h"

#include "queue/device_events.h"

bool device_feed_put_class(struct engine *engine, const json_t *object, struct error *error)
{
    struct device_class class;
    bool whole = decode_device_class(object, &class, error);
    engine_put_device_class(engine, &class);
    return whole;
}

void device_feed_remove_class(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_device_class(engine, identity->name);
}

bool device_feed_put_slice(struct engine *engine, const json_t *object, struct error *error)
{
    struct device_slice slice;
    bool whole = decode_device_slice(object, &slice, error);
    engine_put_device_slice(engine, &slice);
    return whole;
}

void device_feed_remove_slice(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_device_slice(engine, identity->name);
}

bool device_feed_put_template(struct engine *engine, const json_t *object, struct error *error)
{
    struct claim_template template;
    bool whole = decode_claim_template(object, &template, error);
    engine_put_claim_template(engine, &template);
    return whole;
}

void device_feed_remove_template(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_claim_template(engine, identity->ns, identity->name);
}

bool device_feed_put_claim(struct engine *engine, const json_t *object, struct error *error)
{
    struct device_claim claim;
    bool whole = decode_device_claim(object, &claim, error);
    engine_put_device_claim(engine, &claim);
    return whole;
}

void device_feed_remove_claim(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_device_claim(engine, identity->ns, identity->name);
}
