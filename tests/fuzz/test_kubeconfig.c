/*
 * A kubeconfig is loaded and never used, so no plugin runs. This file stands in for kube/file.c,
 * so whatever file the input names is read from memory.
 */
#include "kube/api/settings.h"
#include "kube/file.h"
#include "tests/fuzz/fuzz.h"

#define CONFIG_PATH "/input/config"

static struct text input;

bool kube_read_file(const char *path, struct text *content, struct error *error)
{
    if (!text_equal(path, CONFIG_PATH) && !text_equal(path, "/input/ca.crt"))
        return FAIL(error, "cannot read %s", path);
    text_free(content);
    text_append(content, text_string(&input), input.length);
    return true;
}

bool kube_read_stream(FILE *file, const char *name, struct text *content, struct error *error)
{
    (void)file;
    return kube_read_file(name, content, error);
}

char *kube_read_word(const char *path, struct error *error)
{
    error_format(error, "cannot read %s", path);
    return NULL;
}

static void check_config(const struct kube_config *config)
{
    const struct user_settings *user = &config->user;
    HOLDS(strstr(config->server.url, "://") && *kube_config_namespace(config));
    HOLDS(!config->server.insecure || !config->server.authority.length);
    HOLDS(!(user->certificate.length || user->certificate_file) || user->key.length ||
          user->key_file);
    HOLDS(!user->token_file || *user->token_file == '/');
    ARRAY_EACH (header, &user->impersonation)
        HOLDS(!strpbrk(*header, "\r\n"));
}

int fuzz_one(const char *bytes, size_t length)
{
    text_append(&input, bytes, length);
    struct error error = {""};
    struct kube_config *config = kube_config_load(CONFIG_PATH, NULL, &error);
    if (fuzz_explained(config, &error))
        check_config(config);
    kube_config_destroy(config);
    text_free(&input);
    return 0;
}
