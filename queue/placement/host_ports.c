#include <utlist.h>

#include "queue/placement/filter.h"

static bool is_taken(const struct host_port *port, const struct node *node, enum view view)
{
    const struct charge *charge;
    DL_FOREACH (node->charges, charge) {
        ARRAY_EACH (held, &charge->terms.shape->spec->rules.ports) {
            if (counts_in_view(&charge->terms, view) && host_ports_clash(port, held))
                return true;
        }
    }
    return false;
}

static const char *culprit(const struct fit_query *query, const struct node *node)
{
    ARRAY_EACH (port, &query->shape->spec->rules.ports) {
        if (is_taken(port, node, query->view))
            return port->name;
    }
    return NULL;
}

static bool allows(const struct fit_query *query, const struct node *node)
{
    return !culprit(query, node);
}

static bool minds_pods(const struct fit_query *query)
{
    return query->shape->spec->rules.ports.count > 0;
}

const struct filter filter_host_ports = {
    .cause = "using host port",
    .scope = FILTER_CHANGING,
    .plugin = PLUGIN_NODE_PORTS,
    .allows = allows,
    .minds_pods = minds_pods,
    .culprit = culprit,
};
