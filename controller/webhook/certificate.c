#include "controller/webhook/certificate.h"

#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <stdio.h>

/* So that an API server whose clock is behind ours accepts a new certificate. */
#define BACKDATING DAY

enum {
    SERIAL_BITS = 127
};

/* A certificate with its private key. */
struct credential {
    X509 *x509;
    EVP_PKEY *key;
};

static void credential_free(struct credential *credential)
{
    X509_free(credential->x509);
    EVP_PKEY_free(credential->key);
}

static bool fail_in_openssl(struct error *error, const char *what)
{
    const char *reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    return FAIL(error, "%s: %s", what, reason ? reason : "OpenSSL gave no reason");
}

/* The first in the text, or NULL. */
static X509 *read_x509(const char *pem)
{
    BIO *input = BIO_new_mem_buf(pem ? pem : "", -1);
    X509 *x509 = PEM_read_bio_X509(input, NULL, NULL, "");
    BIO_free(input);
    return x509;
}

/* The one of its authorities that signed it, or NULL. */
static X509 *read_signer(const struct certificate *certificate)
{
    X509 *serving = read_x509(certificate->serving);
    BIO *input = BIO_new_mem_buf(certificate->authorities ? certificate->authorities : "", -1);
    X509 *authority = NULL;
    while (serving && (authority = PEM_read_bio_X509(input, NULL, NULL, "")) &&
           X509_verify(serving, X509_get0_pubkey(authority)) != 1)
        X509_free(authority);
    BIO_free(input);
    X509_free(serving);
    return authority;
}

/* Either part may come out NULL. The empty passphrase keeps OpenSSL from prompting for one. */
static struct credential read_credential(const struct certificate *certificate)
{
    BIO *input = BIO_new_mem_buf(certificate->key ? certificate->key : "", -1);
    EVP_PKEY *key = PEM_read_bio_PrivateKey(input, NULL, NULL, "");
    BIO_free(input);
    return (struct credential){read_x509(certificate->serving), key};
}

/* Any of the three may be NULL. */
static char *write_pem(X509 *first, X509 *second, EVP_PKEY *key)
{
    BIO *output = BIO_new(BIO_s_mem());
    if (first)
        PEM_write_bio_X509(output, first);
    if (second)
        PEM_write_bio_X509(output, second);
    if (key)
        PEM_write_bio_PrivateKey(output, key, NULL, NULL, 0, NULL, NULL);
    char *bytes = NULL;
    long length = BIO_get_mem_data(output, &bytes);
    char *pem = xstrndup(bytes ? bytes : "", (size_t)length);
    BIO_free(output);
    return pem;
}

static bool is_ip_address(const char *host)
{
    ASN1_OCTET_STRING *address = a2i_IPADDRESS(host);
    bool parsed = address;
    ASN1_OCTET_STRING_free(address);
    return parsed;
}

static bool add_hosts(X509 *x509, const struct strings *hosts)
{
    GENERAL_NAMES *names = GENERAL_NAMES_new();
    bool added = names;
    ARRAY_EACH (host, hosts) {
        int type = is_ip_address(*host) ? GEN_IPADD : GEN_DNS;
        GENERAL_NAME *name = added ? a2i_GENERAL_NAME(NULL, NULL, NULL, type, *host, 0) : NULL;
        added = name && sk_GENERAL_NAME_push(names, name) > 0;
    }
    added = added && X509_add1_ext_i2d(x509, NID_subject_alt_name, names, 0, 0) == 1;
    GENERAL_NAMES_free(names);
    return added;
}

/* NULL for a name that is no host's. The caller frees it. */
static char *host_of(const GENERAL_NAME *name)
{
    int type;
    const ASN1_STRING *value = GENERAL_NAME_get0_value(name, &type);
    if (type != GEN_DNS && type != GEN_IPADD)
        return NULL;
    const unsigned char *bytes = ASN1_STRING_get0_data(value);
    size_t length = (size_t)ASN1_STRING_length(value);
    if (type == GEN_DNS)
        return length ? xstrndup((const char *)bytes, length) : NULL;
    if (length != sizeof(struct in_addr) && length != sizeof(struct in6_addr))
        return NULL;
    char address[INET6_ADDRSTRLEN];
    return xstrdup(inet_ntop(length == sizeof(struct in_addr) ? AF_INET : AF_INET6, bytes, address,
                             sizeof address));
}

static void inherit_hosts(const struct certificate *previous, struct strings *hosts)
{
    X509 *x509 = read_x509(previous->serving);
    GENERAL_NAMES *names = x509 ? X509_get_ext_d2i(x509, NID_subject_alt_name, NULL, NULL) : NULL;
    for (int i = 0; i < sk_GENERAL_NAME_num(names); i++) {
        char *host = host_of(sk_GENERAL_NAME_value(names, i));
        if (host && !strings_contain(hosts, host))
            strings_add(hosts, host);
        free(host);
    }
    GENERAL_NAMES_free(names);
    X509_free(x509);
}

static bool add_extension(X509 *x509, X509 *issuer, int nid, const char *value)
{
    X509V3_CTX context = {0};
    X509V3_set_ctx(&context, issuer, x509, NULL, NULL, 0);
    X509_EXTENSION *extension = X509V3_EXT_conf_nid(NULL, &context, nid, value);
    bool added = extension && X509_add_ext(x509, extension, -1);
    X509_EXTENSION_free(extension);
    return added;
}

static bool set_random_serial(X509 *x509)
{
    BIGNUM *serial = BN_new();
    bool set = serial && BN_rand(serial, SERIAL_BITS, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) &&
               BN_to_ASN1_INTEGER(serial, X509_get_serialNumber(x509));
    BN_free(serial);
    return set;
}

/* A new key, and what every certificate has. */
static bool begin_credential(struct credential *credential, const char *name, instant_t now)
{
    X509 *x509 = credential->x509 = X509_new();
    credential->key = EVP_EC_gen("P-256");
    return x509 && credential->key && X509_set_version(x509, X509_VERSION_3) &&
           set_random_serial(x509) && X509_set_pubkey(x509, credential->key) &&
           ASN1_TIME_set(X509_getm_notBefore(x509), (now - BACKDATING) / SECOND) &&
           ASN1_TIME_set(X509_getm_notAfter(x509), (now + CERTIFICATE_LIFETIME) / SECOND) &&
           X509_NAME_add_entry_by_NID(X509_get_subject_name(x509), NID_commonName, MBSTRING_ASC,
                                      (const unsigned char *)name, -1, -1, 0);
}

static bool sign(X509 *x509, const struct credential *issuer)
{
    return X509_set_issuer_name(x509, X509_get_subject_name(issuer->x509)) &&
           add_extension(x509, issuer->x509, NID_subject_key_identifier, "hash") &&
           add_extension(x509, issuer->x509, NID_authority_key_identifier, "keyid:always") &&
           X509_sign(x509, issuer->key, EVP_sha256()) > 0;
}

static bool make_authority(struct credential *authority, instant_t now)
{
    char name[64];
    snprintf(name, sizeof name, "Muster webhook CA %s", instant_format(now).text);
    return begin_credential(authority, name, now) &&
           add_extension(authority->x509, NULL, NID_basic_constraints,
                         "critical,CA:TRUE,pathlen:0") &&
           add_extension(authority->x509, NULL, NID_key_usage, "critical,keyCertSign") &&
           sign(authority->x509, authority);
}

static bool make_serving(struct credential *serving, const struct credential *authority,
                         const struct strings *hosts, instant_t now)
{
    return begin_credential(serving, "Muster webhook", now) && add_hosts(serving->x509, hosts) &&
           add_extension(serving->x509, NULL, NID_basic_constraints, "critical,CA:FALSE") &&
           add_extension(serving->x509, NULL, NID_key_usage, "critical,digitalSignature") &&
           add_extension(serving->x509, NULL, NID_ext_key_usage, "serverAuth") &&
           sign(serving->x509, authority);
}

bool certificate_issue(const struct strings *hosts, const struct certificate *previous,
                       instant_t now, struct certificate *issued, struct error *error)
{
    struct credential authority = {0};
    struct credential serving = {0};
    struct strings all = strings_copy(hosts);
    inherit_hosts(previous, &all);
    bool made = make_authority(&authority, now) && make_serving(&serving, &authority, &all, now);
    strings_free(&all);
    if (made) {
        X509 *previous_authority = read_signer(previous);
        *issued = (struct certificate){
            .authorities = write_pem(authority.x509, previous_authority, NULL),
            .serving = write_pem(serving.x509, NULL, NULL),
            .key = write_pem(NULL, NULL, serving.key),
        };
        X509_free(previous_authority);
        ERR_clear_error();
    }
    credential_free(&serving);
    credential_free(&authority);
    return made || fail_in_openssl(error, "cannot make a certificate");
}

static bool covers_hosts(X509 *x509, const struct strings *hosts)
{
    ARRAY_EACH (host, hosts) {
        int match = is_ip_address(*host) ? X509_check_ip_asc(x509, *host, 0)
                                         : X509_check_host(x509, *host, 0, 0, NULL);
        if (match != 1)
            return false;
    }
    return true;
}

static bool is_trusted_at(X509 *x509, X509 *authority, instant_t when)
{
    X509_STORE *store = X509_STORE_new();
    X509_STORE_CTX *check = X509_STORE_CTX_new();
    bool trusted = store && check && X509_STORE_add_cert(store, authority) &&
                   X509_STORE_CTX_init(check, store, x509, NULL);
    if (trusted) {
        X509_STORE_CTX_set_time(check, 0, when / SECOND);
        trusted = X509_verify_cert(check) == 1;
    }
    X509_STORE_CTX_free(check);
    X509_STORE_free(store);
    return trusted;
}

enum certificate_health certificate_check(const struct certificate *certificate,
                                          const struct strings *hosts, instant_t now)
{
    struct credential serving = read_credential(certificate);
    X509 *authority = read_signer(certificate);
    enum certificate_health health = CERTIFICATE_UNUSABLE;
    if (serving.x509 && serving.key && authority &&
        X509_check_private_key(serving.x509, serving.key) && covers_hosts(serving.x509, hosts) &&
        is_trusted_at(serving.x509, authority, now))
        health =
            now < certificate_renewal_time(certificate) ? CERTIFICATE_GOOD : CERTIFICATE_EXPIRING;
    X509_free(authority);
    credential_free(&serving);
    ERR_clear_error(); /* libcurl, on this thread, would take them for its own */
    return health;
}

static instant_t instant_of(const ASN1_TIME *time)
{
    struct tm parts;
    return ASN1_TIME_to_tm(time, &parts) == 1 ? timegm(&parts) * SECOND : 0;
}

struct validity {
    instant_t from;
    instant_t until;
};

/* It ends with its CA, if that ends first. */
static struct validity validity_of(const struct certificate *certificate)
{
    X509 *serving = read_x509(certificate->serving);
    X509 *authority = read_signer(certificate);
    struct validity validity = {0};
    if (serving && authority) {
        validity.from = instant_of(X509_get0_notBefore(serving));
        validity.until = MIN_OF(instant_of(X509_get0_notAfter(serving)),
                                instant_of(X509_get0_notAfter(authority)));
    }
    X509_free(authority);
    X509_free(serving);
    ERR_clear_error();
    return validity;
}

instant_t certificate_expiry(const struct certificate *certificate)
{
    return validity_of(certificate).until;
}

/* Whoever supplies short-lived certificates gets the time to renew them first. */
instant_t certificate_renewal_time(const struct certificate *certificate)
{
    struct validity validity = validity_of(certificate);
    return validity.until -
           MIN_OF(CERTIFICATE_RENEWAL_MARGIN, (validity.until - validity.from) / 4);
}

char *certificate_signer(const struct certificate *certificate)
{
    X509 *authority = read_signer(certificate);
    char *pem = write_pem(authority, NULL, NULL);
    X509_free(authority);
    ERR_clear_error();
    return pem;
}

void bundle_add(struct text *bundle, const char *pem)
{
    BIO *input = BIO_new_mem_buf(pem ? pem : "", -1);
    X509 *x509;
    while ((x509 = PEM_read_bio_X509(input, NULL, NULL, ""))) {
        char *written = write_pem(x509, NULL, NULL);
        if (!strstr(text_string(bundle), written))
            text_add(bundle, written);
        free(written);
        X509_free(x509);
    }
    BIO_free(input);
    ERR_clear_error();
}

bool certificate_install(const struct certificate *certificate, SSL_CTX *tls, struct error *error)
{
    struct credential serving = read_credential(certificate);
    bool installed = serving.x509 && serving.key && SSL_CTX_use_certificate(tls, serving.x509) &&
                     SSL_CTX_use_PrivateKey(tls, serving.key);
    credential_free(&serving);
    return installed || fail_in_openssl(error, "cannot use the certificate");
}

struct certificate certificate_copy(const struct certificate *certificate)
{
    return (struct certificate){
        .authorities = xstrdup(certificate->authorities),
        .serving = xstrdup(certificate->serving),
        .key = xstrdup(certificate->key),
    };
}

void certificate_free(struct certificate *certificate)
{
    free(certificate->authorities);
    free(certificate->serving);
    free(certificate->key);
    *certificate = (struct certificate){0};
}
