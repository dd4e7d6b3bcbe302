#include "queue/cluster/label_keys.h"

#include <assert.h>

#include "queue/cluster/cluster.h"

static struct label_key *find(const struct cluster *cluster, const char *key)
{
    struct label_key *found;
    HASH_FIND_STR(cluster->label_keys, key, found);
    return found;
}

static void add_key(struct cluster *cluster, const char *key)
{
    struct label_key *found = find(cluster, key);
    if (!found) {
        found = NEW(struct label_key);
        found->key = xstrdup(key);
        HASH_ADD_KEYPTR(hh, cluster->label_keys, found->key, strlen(key), found);
        cluster->label_epoch++;
    }
    found->references++;
}

static void remove_key(struct cluster *cluster, const char *key)
{
    struct label_key *found = find(cluster, key);
    assert(found);
    if (--found->references)
        return;
    HASH_DEL(cluster->label_keys, found);
    free(found->key);
    free(found);
}

typedef void key_visitor(struct cluster *cluster, const char *key);

static void visit_term(struct cluster *cluster, const struct pod_term *term, key_visitor *visit)
{
    ARRAY_EACH (requirement, &term->pods)
        visit(cluster, requirement->key);
    ARRAY_EACH (key, &term->match_keys)
        visit(cluster, *key);
    ARRAY_EACH (key, &term->mismatch_keys)
        visit(cluster, *key);
}

static void visit_rules(struct cluster *cluster, const struct pod_rules *rules, key_visitor *visit)
{
    ARRAY_EACH (term, &rules->affinity)
        visit_term(cluster, term, visit);
    ARRAY_EACH (term, &rules->anti_affinity)
        visit_term(cluster, term, visit);
    ARRAY_EACH (rule, &rules->spread)
        visit_term(cluster, &rule->term, visit);
}

void label_keys_add(struct cluster *cluster, const struct pod_rules *rules)
{
    visit_rules(cluster, rules, add_key);
}

void label_keys_remove(struct cluster *cluster, const struct pod_rules *rules)
{
    visit_rules(cluster, rules, remove_key);
}

static bool has_all_that_matter(const struct cluster *cluster, const struct labels *labels,
                                const struct labels *of)
{
    for (struct label label = {0}; labels_next(of, &label);) {
        if (find(cluster, label.key) && !text_equal(labels_get(labels, label.key), label.value))
            return false;
    }
    return true;
}

bool labels_look_alike(const struct cluster *cluster, const struct labels *a,
                       const struct labels *b)
{
    return has_all_that_matter(cluster, a, b) && has_all_that_matter(cluster, b, a);
}

void labels_that_matter(struct text *key, const struct cluster *cluster,
                        const struct labels *labels)
{
    for (struct label label = {0}; cluster->label_keys && labels_next(labels, &label);) {
        if (find(cluster, label.key))
            text_printf(key, "%zu:%s%zu:%s", strlen(label.key), label.key, strlen(label.value),
                        label.value);
    }
}
