#include "kube/api/credentials.h"

#include "base/clock.h"
#include "kube/api/exec_plugin.h"
#include "kube/file.h"
#include "kube/json.h"

#define REREAD_FILES_AFTER MINUTE
#define PAUSE_AFTER_FAILURE SECOND

static void replace_text(struct text *text, const char *string)
{
    text_free(text);
    if (string)
        text_add(text, string);
}

static bool load_from_plugin(struct credentials *credentials, const struct exec_settings *exec,
                             struct error *error)
{
    json_t *answer = exec_plugin_run(exec, error);
    if (!answer)
        return false;
    replace_string(&credentials->token, field_text(answer, "status.token"));
    replace_text(&credentials->certificate, field_text(answer, "status.clientCertificateData"));
    replace_text(&credentials->key, field_text(answer, "status.clientKeyData"));
    instant_t expiry = field_instant(answer, "status.expirationTimestamp");
    credentials->expiry = expiry ? expiry : INSTANT_NEVER;
    json_decref(answer);
    return true;
}

/* A file may be missing for a moment while it is replaced, so what was last read stays in use. */
static bool load_pem(struct text *pem, const struct text *embedded, const char *path,
                     struct error *error)
{
    if (path)
        return kube_read_file(path, pem, error) || pem->length;
    replace_text(pem, embedded->bytes);
    return true;
}

static bool load_token(struct credentials *credentials, const struct user_settings *user,
                       struct error *error)
{
    char *token = user->token_file ? kube_read_word(user->token_file, error) : NULL;
    if (token || !credentials->token)
        replace_string(&credentials->token, token ? token : user->token);
    free(token);
    return credentials->token || !user->token_file || FAIL_IN(error, "tokenFile");
}

static bool load_from_settings(struct credentials *credentials, const struct user_settings *user,
                               struct error *error)
{
    credentials->expiry = clock_now() + REREAD_FILES_AFTER;
    if (!load_pem(&credentials->certificate, &user->certificate, user->certificate_file, error))
        return FAIL_IN(error, "client-certificate");
    if (!load_pem(&credentials->key, &user->key, user->key_file, error))
        return FAIL_IN(error, "client-key");
    return load_token(credentials, user, error);
}

static bool load(struct credentials *credentials, const struct user_settings *user,
                 struct error *error)
{
    /* As in kubectl, credentials that are written down win over a plugin. */
    bool written =
        user->token || user->token_file || user->certificate.length || user->certificate_file;
    if (!(user->exec.command.count && !written ? load_from_plugin(credentials, &user->exec, error)
                                               : load_from_settings(credentials, user, error)))
        return false;
    if (credentials->token && strpbrk(credentials->token, "\r\n"))
        return FAIL(error, "the token has a line break in it");
    return true;
}

bool credentials_refresh(struct credentials *credentials, const struct user_settings *user,
                         struct error *error)
{
    if (clock_now() < credentials->expiry)
        return true;
    if (clock_monotonic() >= credentials->next_attempt_at) {
        if (load(credentials, user, &credentials->failure)) {
            credentials->generation++;
            return true;
        }
        credentials->expiry = 0;
        credentials->next_attempt_at = clock_monotonic() + PAUSE_AFTER_FAILURE;
    }
    *error = credentials->failure;
    return false;
}

void credentials_reject(struct credentials *credentials, unsigned generation)
{
    if (generation == credentials->generation)
        credentials->expiry = 0;
}

void credentials_free(struct credentials *credentials)
{
    free(credentials->token);
    text_free(&credentials->certificate);
    text_free(&credentials->key);
}
