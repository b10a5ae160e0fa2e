#include "profile/writer.h"

#include "profile/sampler.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

/* A 64-bit hash alone tells records apart: a table holds too few for a collision. */
struct indexed_record {
    uint64_t hash;
    uint32_t offset;
};

struct table_writer writer_start(struct profile_table *table, size_t min_align)
{
    return (struct table_writer){.table = table,
                                 .index.entry_bytes = sizeof(struct indexed_record),
                                 .min_align = (uint32_t)min_align};
}

static void *append(struct table_writer *writer, size_t bytes, uint32_t *offset)
{
    *offset = profile_table_append(writer->table, bytes);
    writer->end = writer->table->used;
    return profile_table_at(writer->table, *offset, bytes);
}

/* The name is not argv[0], which servers overwrite to show their state in ps. */
static void describe_process(struct table_writer *writer)
{
    const char *path = (const char *)getauxval(AT_EXECFN), *slash = strrchr(path, '/');
    struct profile_process *process = writer->process;
    *process = (struct profile_process){.newest_site = writer->newest_site,
                                        .pid = (uint32_t)getpid(),
                                        .min_align = writer->min_align};
    snprintf(process->name, sizeof process->name, "%.100s", slash ? slash + 1 : path);
}

/* Links must lead backwards, so a record that another has overtaken is given up for a new one. */
bool writer_enrol(struct table_writer *writer)
{
    struct profile_table *table = writer->table;
    if (writer->has_enrolled || !table)
        return writer->process;
    writer->has_enrolled = true;
    sampler_seed(table->process_count++);
    uint32_t offset, older;
    do {
        older = table->newest_process;
        if (!(writer->process = append(writer, sizeof *writer->process, &offset)))
            return false;
        describe_process(writer);
        writer->process->older = older;
    } while (!atomic_compare_exchange_strong(&table->newest_process, &older, offset));
    return true;
}

size_t writer_allowed_depth(struct table_writer *writer)
{
    struct profile_table *table = writer->table;
    uint32_t room = table->bytes - table->used;
    if (room > table->bytes / 2)
        return PROFILE_MOST_FRAMES;
    table->has_overflowed = true;
    return room > table->bytes / 8 ? 8 : 2;
}

static uint32_t find_record(const struct table_writer *writer, uint64_t hash)
{
    const struct indexed_record *known = profile_map_find(&writer->index, hash | 1);
    return known ? known->offset : 0;
}

static void *add_record(struct table_writer *writer, uint64_t hash, size_t bytes, uint32_t *offset)
{
    void *record = append(writer, bytes, offset);
    if (record)
        profile_map_add(&writer->index, &(struct indexed_record){hash | 1, *offset});
    return record;
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + done,
               count - done < sizeof word ? count - done : sizeof word);
        hash = profile_hash(hash, word);
    }
    return hash;
}

static uint32_t shape_of(const struct loaded_object *object)
{
    uint32_t shape = 0;
    for (size_t i = 0; !object->build_id && i < object->segment_count; i++)
        shape =
            profile_add_to_shape(shape, object->segments[i].p_vaddr, object->segments[i].p_memsz);
    return shape;
}

/* Apart, so that only a new module takes a path's worth of the program's stack. */
[[gnu::noinline]] static uint32_t add_module(struct table_writer *writer,
                                             const struct loaded_object *object, uint64_t hash)
{
    char path[PATH_MAX];
    uint32_t offset;
    object_path(object, path);
    size_t path_bytes = strlen(path) + 1;
    struct profile_module *module = add_record(writer, hash, sizeof *module + path_bytes, &offset);
    if (!module)
        return 0;
    memcpy(module->path, path, path_bytes);
    module->shape = shape_of(object);
    if (object->build_id) {
        module->build_id_bytes = (uint8_t)object->build_id_bytes;
        memcpy(module->build_id, object->build_id, object->build_id_bytes);
    }
    return offset;
}

/* By name and build, since another library may be loaded where this one was. */
uint32_t writer_module(struct table_writer *writer, const struct loaded_object *object)
{
    uint64_t hash =
        hash_bytes(~(uint64_t)shape_of(object), object->build_id, object->build_id_bytes);
    hash = object->name ? hash_bytes(hash, object->name, strlen(object->name)) : hash;
    uint32_t offset = find_record(writer, hash);
    return offset ? offset : add_module(writer, object, hash);
}

uint32_t writer_site(struct table_writer *writer, const struct call_stack *stack, size_t align)
{
    size_t frame_bytes = stack->depth * sizeof *stack->frames;
    uint64_t hash = hash_bytes(profile_hash(0, align), stack->frames, frame_bytes);
    uint32_t offset = find_record(writer, hash);
    struct profile_site *site =
        offset ? nullptr : add_record(writer, hash, sizeof *site + frame_bytes, &offset);
    if (site) {
        site->align = align;
        site->depth = (uint32_t)stack->depth;
        memcpy(site->frames, stack->frames, frame_bytes);
        site->older = writer->newest_site;
        writer->process->newest_site = writer->newest_site = offset;
    }
    return offset;
}

/* The parent goes on changing its figures, but not its stacks. Its own record came first. */
static void copy_records(struct table_writer *writer, const struct profile_table *parents)
{
    struct profile_table *table = writer->table;
    uint32_t start = table->used;
    memcpy((char *)table + start, (const char *)parents + start, writer->end - start);
    struct profile_process *process = profile_table_at(table, start, sizeof *process);
    struct profile_memory memory = process->latest;
    writer->process = process;
    describe_process(writer);
    process->latest = process->near_peak = memory;
    for (struct profile_site *site = nullptr; (site = profile_next_site(table, process, site));)
        memset(site, 0, offsetof(struct profile_site, align));
    table->used = writer->end;
    table->has_overflowed = parents->has_overflowed;
    table->process_count = 1;
    table->newest_process = start;
}

/* In a tree's table and in a report, the parent answers for the blocks that it allocated. */
bool writer_leave_parent(struct table_writer *writer)
{
    struct profile_table *parents = writer->table;
    bool inherits = false;
    if (parents && !parents->is_for_tree) {
        struct profile_options options = {parents->interval, parents->has_stacks,
                                          parents->has_histogram, false};
        writer->table = profile_table_create(options, options.has_stacks ? &(int){} : nullptr);
        inherits = writer->table && options.has_stacks;
        if (inherits)
            copy_records(writer, parents);
        profile_table_detach(parents, !options.has_stacks);
    }
    if (!inherits) {
        profile_map_clear(&writer->index);
        *writer = writer_start(writer->table, writer->min_align);
    }
    return inherits;
}
