#include <openssl/ec.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <unistd.h>

#include "base/text.h"
#include "tests/testbed/internal.h"

const char *testbed_user_name(enum user user)
{
    static const char *const names[USER_COUNT] = {"admin", "alice", "bob"};
    return names[user];
}

/* Random, since other users of the machine can reach loopback too. */
static bool create_tokens(struct testbed *bed)
{
    struct text file = {0};
    bool ok = true;
    for (enum user user = 0; user < USER_COUNT; user++) {
        unsigned char secret[sizeof bed->tokens[user] / 2];
        ok = ok && RAND_bytes(secret, sizeof secret) == 1 &&
             OPENSSL_buf2hexstr_ex(bed->tokens[user], sizeof bed->tokens[user], NULL, secret,
                                   sizeof secret, '\0') == 1;
        text_printf(&file, "%s,%s,%u,%s\n", bed->tokens[user], testbed_user_name(user), user,
                    user == ADMIN ? "system:masters" : "tenants");
    }
    file_store(folder_path(bed->folder, "tokens.csv"), text_string(&file));
    text_free(&file);
    return ok;
}

static bool create_signing_key(struct testbed *bed)
{
    EVP_PKEY *key = EVP_EC_gen("P-256");
    BIO *file = BIO_new_file(folder_path(bed->folder, "signing.key"), "w");
    /* The API server finds the public half of an EC key only in the traditional form. */
    bool ok = key && file &&
              PEM_write_bio_PrivateKey_traditional(file, key, NULL, NULL, 0, NULL, NULL) == 1;
    BIO_free(file);
    EVP_PKEY_free(key);
    return ok;
}

bool credentials_create(struct testbed *bed, struct error *error)
{
    return (create_tokens(bed) && create_signing_key(bed)) ||
           FAIL(error, "OpenSSL could not make the tokens and the signing key");
}

const char *credentials_kubeconfig(struct testbed *bed, const char *name, const char *token,
                                   const char *ns)
{
    json_t *cluster =
        json_pack("{so ss}", "server", json_sprintf("https://127.0.0.1:%d", bed->ports[PORT_API]),
                  "certificate-authority", folder_path(bed->folder, "certificates/apiserver.crt"));
    json_t *context = json_pack("{ss ss ss}", "cluster", "testbed", "user", name, "namespace", ns);
    const char *path = folder_path(bed->folder, "%s.kubeconfig", name);
    file_store_json(path,
                    json_pack("{ss ss ss s[{ss so}] s[{ss so}] s[{ss s{ss}}]}", "apiVersion", "v1",
                              "kind", "Config", "current-context", "testbed", "clusters", "name",
                              "testbed", "cluster", cluster, "contexts", "name", "testbed",
                              "context", context, "users", "name", name, "user", "token", token));
    return path;
}

const char *testbed_kubeconfig(struct testbed *bed, enum user user, const char *ns)
{
    ns = ns ? ns : "default";
    char *name = xasprintf("%s-%s", testbed_user_name(user), ns);
    /* Never rewritten, since a component that is just starting may be reading it. */
    const char *path = folder_path(bed->folder, "%s.kubeconfig", name);
    if (access(path, F_OK) != 0)
        credentials_kubeconfig(bed, name, bed->tokens[user], ns);
    free(name);
    return path;
}
