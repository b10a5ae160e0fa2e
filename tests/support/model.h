/* A simple model of the heap: what each live block must still look like. Each step makes one call
 * to the real heap, chosen by `choice`, and aborts if the result breaks a promise. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include <stddef.h>
#include <stdint.h>

enum { MODEL_SLOTS = 128 };

struct model_block {
    unsigned char *start;
    size_t size; /* as snug_size gave it */
    unsigned char tag;
};

struct model {
    size_t largest; /* size or alignment to ask for */
    bool may_fail;  /* with ENOMEM */
    size_t live_bytes;
    struct model_block blocks[MODEL_SLOTS];
};

void model_step(struct model *model, uint64_t choice);
void model_run(struct model *model, uint64_t seed, size_t steps);

/* Checks and frees every block. */
void model_clear(struct model *model);

#endif
