/* The profile in the format of Go's pprof. The program ends afterwards, so nothing is freed. */
#include "measure/text.h"
#include "views.h"

#include <err.h>
#include <pprof.pb-c.h>
#include <unistd.h>
#include <zlib.h>

/* The first four are what pprof expects of a heap profile. */
static const struct {
    const char *name;
    enum moment moment;
    enum profile_figure figure;
} quantities[] = {
    {"alloc_objects", ALLOCATED, FIGURE_BLOCKS},
    {"alloc_space", ALLOCATED, FIGURE_BYTES},
    {"inuse_objects", LIVE, FIGURE_BLOCKS},
    {"inuse_space", LIVE, FIGURE_BYTES},
    {"peak_space", PEAK, FIGURE_BYTES},
    {"peak_alignment_waste", PEAK, FIGURE_ALIGNMENT_WASTE},
    {"peak_rounding_waste", PEAK, FIGURE_ROUNDING_WASTE},
};

enum { QUANTITIES = G_N_ELEMENTS(quantities), MAPPING_ID = 1 };

struct writer {
    GPtrArray *strings, *functions, *locations;
    GHashTable *string_ids, *location_ids;
};

#define COPY(message) g_memdup2(&(message), sizeof(message))

/* pprof prints names as they come. */
static int64_t string_id(struct writer *writer, const char *text)
{
    char *printable = text_printable(text ? text : "");
    void *id;
    if (g_hash_table_lookup_extended(writer->string_ids, printable, nullptr, &id)) {
        free(printable);
        return GPOINTER_TO_UINT(id);
    }
    g_hash_table_insert(writer->string_ids, printable, GUINT_TO_POINTER(writer->strings->len));
    g_ptr_array_add(writer->strings, printable);
    return writer->strings->len - 1;
}

static void *array_of_one(void *element)
{
    return COPY(element);
}

/* Each frame gets its own function too; pprof merges those that are alike. */
static uint64_t location_id(struct writer *writer, struct frame *frame)
{
    guint id = GPOINTER_TO_UINT(g_hash_table_lookup(writer->location_ids, frame));
    if (id)
        return id;
    Pprof__Function function = PPROF__FUNCTION__INIT;
    Pprof__Line line = PPROF__LINE__INIT;
    Pprof__Location location = PPROF__LOCATION__INIT;
    location.id = line.function_id = function.id = id = writer->locations->len + 1;
    function.name = string_id(writer, frame->name);
    function.file = string_id(writer, frame->file ? frame->file : frame->module);
    line.line = frame->line;
    location.mapping_id = MAPPING_ID;
    location.address = frame->address;
    location.n_lines = 1;
    location.lines = array_of_one(COPY(line));
    g_ptr_array_add(writer->functions, COPY(function));
    g_ptr_array_add(writer->locations, COPY(location));
    g_hash_table_insert(writer->location_ids, frame, GUINT_TO_POINTER(id));
    return id;
}

static Pprof__Sample *make_sample(struct writer *writer, const struct site *site)
{
    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    sample.location_ids = g_new(uint64_t, site->frames->len);
    for (guint i = 0; i < site->frames->len; i++)
        sample.location_ids[sample.n_location_ids++] = location_id(writer, site->frames->pdata[i]);
    sample.values = g_new(int64_t, QUANTITIES);
    for (size_t i = 0; i < QUANTITIES; i++)
        sample.values[sample.n_values++] =
            (int64_t)site->at[quantities[i].moment].of[quantities[i].figure];

    Pprof__Label label = PPROF__LABEL__INIT;
    label.key = string_id(writer, "align");
    label.number = (int64_t)site->align;
    label.unit = string_id(writer, "bytes");
    sample.n_labels = 1;
    sample.labels = array_of_one(COPY(label));
    return COPY(sample);
}

static Pprof__Quantity *make_quantity(struct writer *writer, const char *name,
                                      enum profile_figure figure)
{
    Pprof__Quantity quantity = PPROF__QUANTITY__INIT;
    quantity.name = string_id(writer, name);
    quantity.unit = string_id(writer, figure == FIGURE_BLOCKS ? "count" : "bytes");
    return COPY(quantity);
}

/* One mapping that claims its names keeps pprof from looking for any file. */
static Pprof__Mapping *make_mapping(struct writer *writer, const struct profile *profile)
{
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.id = MAPPING_ID;
    mapping.file = string_id(writer, profile->largest ? profile->largest->name : nullptr);
    mapping.has_functions = true;
    return COPY(mapping);
}

static void write_compressed(const Pprof__Profile *message, FILE *stream)
{
    uint8_t *bytes = g_malloc(pprof__profile__get_packed_size(message));
    size_t size = pprof__profile__pack(message, bytes);
    gzFile file = gzdopen(dup(fileno(stream)), "wb");
    if (!file || gzfwrite(bytes, 1, size, file) != size || gzclose(file) != Z_OK)
        err(EXIT_FAILURE, "cannot write the output");
    g_free(bytes);
}

void view_pprof(const struct profile *profile, FILE *stream)
{
    struct writer writer = {g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
                            g_hash_table_new(g_str_hash, g_str_equal),
                            g_hash_table_new(nullptr, nullptr)};
    string_id(&writer, "");
    Pprof__Profile message = PPROF__PROFILE__INIT;
    message.quantities = g_new(Pprof__Quantity *, QUANTITIES);
    for (size_t i = 0; i < QUANTITIES; i++)
        message.quantities[message.n_quantities++] =
            make_quantity(&writer, quantities[i].name, quantities[i].figure);
    message.samples = g_new(Pprof__Sample *, profile->sites->len);
    for (guint i = 0; i < profile->sites->len; i++)
        message.samples[message.n_samples++] = make_sample(&writer, profile->sites->pdata[i]);
    message.n_mappings = 1;
    message.mappings = array_of_one(make_mapping(&writer, profile));
    message.period_quantity = make_quantity(&writer, "space", FIGURE_BYTES);
    message.period = profile->source.table->interval;
    message.default_quantity = string_id(&writer, "inuse_space");

    message.n_locations = message.n_functions = writer.locations->len;
    message.locations = (Pprof__Location **)writer.locations->pdata;
    message.functions = (Pprof__Function **)writer.functions->pdata;
    message.n_strings = writer.strings->len;
    message.strings = (char **)writer.strings->pdata;
    write_compressed(&message, stream);
}
