#include "measure/export.h"

#include "measure/text.h"

#include <math.h>
#include <stdlib.h>

json_t *export_text(const char *text)
{
    if (!text)
        return json_null();
    char *valid = text_utf8(text);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

json_t *export_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *export_estimate(struct estimate estimate)
{
    if (!isfinite(estimate.value))
        return json_null();
    return json_pack("{sf so}", "median", estimate.value, "spread", export_number(estimate.spread));
}

json_t *export_sample(const struct sample *sample)
{
    json_t *object = export_estimate(sample_estimate(sample)), *runs = json_array();
    for (size_t i = 0; i < sample->count; i++)
        json_array_append_new(runs, export_number(sample->values[i]));
    json_object_set_new(object, "runs", runs);
    return object;
}

json_t *export_contender(const struct contender *contender)
{
    return json_pack("{so so so}", "name", export_text(contender->name), "version",
                     export_text(*contender->version ? contender->version : nullptr), "library",
                     export_text(contender->library));
}

void export_print(json_t *document, FILE *stream)
{
    json_dumpf(must_have(document), stream, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    fputc('\n', stream);
    json_decref(document);
}
