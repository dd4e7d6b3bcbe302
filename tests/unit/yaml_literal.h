/* YAML in C strings, for where JSON's quotes would hide the point. */
#ifndef MUSTER_TESTS_UNIT_YAML_LITERAL_H
#define MUSTER_TESTS_UNIT_YAML_LITERAL_H

#include <jansson.h>

/* Fails the test unless it is one document. */
json_t *yaml_literal(const char *yaml);

#endif
