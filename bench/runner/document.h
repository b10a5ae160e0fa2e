/* The suite's results as JSON, with every run behind each figure. */
#ifndef SNUG_DOCUMENT_H
#define SNUG_DOCUMENT_H

#include "runner/suite.h"

#include <stdio.h>

void document_print(const struct suite *suite, FILE *stream);

#endif
