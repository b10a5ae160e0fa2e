/* Measurements as JSON values. */
#ifndef SNUG_EXPORT_H
#define SNUG_EXPORT_H

#include "measure/sample.h"
#include "measure/trial.h"

#include <jansson.h>
#include <stdio.h>

/* null for NULL, and otherwise as text_utf8. */
json_t *export_text(const char *text);

/* null for NAN. */
json_t *export_number(double value);

/* {median, spread}, or null. */
json_t *export_estimate(struct estimate estimate);

/* {median, spread, runs}, or null. */
json_t *export_sample(const struct sample *sample);

/* {name, version, library}. */
json_t *export_contender(const struct contender *contender);

/* Prints and releases `document`. */
void export_print(json_t *document, FILE *stream);

#endif
