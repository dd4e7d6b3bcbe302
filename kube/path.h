/* Where the API server keeps an object or a collection. */
#ifndef MUSTER_KUBE_PATH_H
#define MUSTER_KUBE_PATH_H

/*
 * `ns` is NULL for all namespaces or a cluster-scoped kind, and `name` is NULL for the collection.
 * Both are escaped. The caller frees the path.
 */
char *kube_path(const char *api_version, const char *ns, const char *plural, const char *name);

#endif
