/* Mixes two signals a whole vector at a time. The buffers are aligned and padded with zeros,
 * so the loop needs no scalar head or tail. */
#include <snug/align.h>
#include <snug/heap.h>
#include <stdio.h>
#include <stdlib.h>

typedef float vector __attribute__((vector_size(64)));

enum { LANES = sizeof(vector) / sizeof(float), SAMPLES = 1000 };
enum { VECTORS = SNUG_ALIGN_UP(LANES, SAMPLES) / LANES };

static void mix_at_half(vector *out, const vector *in)
{
    for (size_t i = 0; i < VECTORS; i++)
        out[i] += in[i] / 2;
}

int main(void)
{
    vector *voice = snug_aligned_calloc(sizeof(vector), VECTORS, sizeof(vector));
    vector *music = snug_aligned_calloc(sizeof(vector), VECTORS, sizeof(vector));
    if (!voice || !music) {
        perror("simd");
        return EXIT_FAILURE;
    }

    for (size_t i = 0; i < SAMPLES; i++) {
        voice[i / LANES][i % LANES] = (float)i;
        music[i / LANES][i % LANES] = 1000;
    }
    mix_at_half(voice, music);
    printf("mixed %d samples; the last is %g\n", SAMPLES,
           voice[(SAMPLES - 1) / LANES][(SAMPLES - 1) % LANES]);

    snug_free(voice);
    snug_free(music);
    return EXIT_SUCCESS;
}
