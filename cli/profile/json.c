#include "measure/export.h"
#include "views.h"

static void set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static json_t *with_figures(json_t *object, const struct profile_figures *at)
{
    static const char *const moments[MOMENTS] = {"allocated", "live", "peak"};
    static const char *const figures[FIGURE_COUNT] = {"blocks", "bytes", "alignment_waste",
                                                      "rounding_waste", "halving_saves"};
    for (enum moment moment = 0; moment < MOMENTS; moment++) {
        for (enum profile_figure figure = 0; figure < FIGURE_COUNT; figure++) {
            g_autofree char *key = g_strconcat(moments[moment], "_", figures[figure], nullptr);
            set_count(object, key, at[moment].of[figure]);
        }
    }
    return object;
}

static json_t *export_site(const struct site *site)
{
    json_t *names = json_array(), *frames = json_array();
    for (guint i = 0; i < site->frames->len; i++) {
        const struct frame *frame = site->frames->pdata[i];
        json_array_append_new(names, json_string(frame->name));
        json_array_append_new(frames,
                              json_pack("{ss? ss? so ss? sI sb}", "function", frame->function,
                                        "file", frame->file, "line",
                                        frame->line ? json_integer(frame->line) : json_null(),
                                        "module", frame->module, "address",
                                        (json_int_t)frame->address, "inlined", frame->is_inlined));
    }
    json_t *object = json_pack("{so sI}", "stack", names, "align", (json_int_t)site->align);
    json_object_set_new(with_figures(object, site->at), "frames", frames);
    return object;
}

static json_t *export_memory(const struct memory_row *row)
{
    json_t *object = json_object();
    set_count(object, "resident_bytes", row->resident);
    for (size_t part = 0; part < MEMORY_PARTS; part++) {
        g_autofree char *key = g_strconcat(summary_part_names[part], "_bytes", nullptr);
        json_object_set_new(object, key, json_integer(row->parts[part]));
    }
    return object;
}

static json_t *export_process(const struct profile *profile, const struct profile_process *process)
{
    json_t *object = json_pack("{so}", "name", export_text(process->name));
    set_count(object, "pid", process->pid);
    set_count(object, "live_bytes", process->live);
    set_count(object, "peak_bytes", process->peak);
    struct memory_row rows[MEMORY_MOMENTS];
    bool is_measured = summary_measure(profile, process, rows);
    json_object_set_new(object, "memory_near_peak",
                        is_measured ? export_memory(rows) : json_null());
    json_object_set_new(object, "memory", is_measured ? export_memory(rows + 1) : json_null());
    return object;
}

void view_json(const struct profile *profile, FILE *stream)
{
    json_t *processes = json_array(), *sites = json_array();
    for (guint i = 0; i < profile->processes->len; i++)
        json_array_append_new(processes, export_process(profile, profile->processes->pdata[i]));
    for (guint i = 0; i < profile->sites->len; i++)
        json_array_append_new(sites, export_site(profile->sites->pdata[i]));
    const struct profile_table *table = profile->source.table;
    export_print(json_pack("{sI sI sb so so so}", "sample_bytes", (json_int_t)table->interval,
                           "samples", (json_int_t)profile->samples, "overflowed",
                           (int)table->has_overflowed, "total",
                           with_figures(json_object(), profile->total), "processes", processes,
                           "sites", sites),
                 stream);
}
