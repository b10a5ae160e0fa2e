#include "symbols.h"

#include "measure/text.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <libiberty/demangle.h>
#include <string.h>

/* libdw's own searches read every symbol for each address, and need a section that clang omits. */
struct range {
    Dwarf_Addr start, end;
    const char *symbol;
    Dwarf_Die *unit;
};

struct object_file {
    const char *path;
    GArray *functions, *units; /* of ranges, in order */
    GHashTable *calls;         /* by address */
};

/* Of several names for one function, the public one mostly has fewest underscores, and is last. */
static int compare_ranges(const void *first, const void *second)
{
    const struct range *a = first, *b = second;
    if (a->start != b->start || !a->symbol)
        return (a->start > b->start) - (a->start < b->start);
    int underscores = (int)strspn(b->symbol, "_") - (int)strspn(a->symbol, "_");
    return underscores ? underscores : (int)strlen(b->symbol) - (int)strlen(a->symbol);
}

static const struct range *find_range(const GArray *ranges, Dwarf_Addr address)
{
    guint low = 0, high = ranges->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(ranges, struct range, middle).start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct range *range = low ? &g_array_index(ranges, struct range, low - 1) : nullptr;
    return range && address < range->end ? range : nullptr;
}

/* The linker leaves discarded code at address 0. */
static void index_ranges(struct object_file *file, Dwfl_Module *module)
{
    for (int i = dwfl_module_getsymtab(module); i-- > 0;) {
        GElf_Sym symbol;
        struct range range = {};
        range.symbol =
            dwfl_module_getsym_info(module, i, &symbol, &range.start, nullptr, nullptr, nullptr);
        range.end = range.start + symbol.st_size;
        if (range.symbol && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
            g_array_append_val(file->functions, range);
    }
    Dwarf_Addr bias, base;
    for (struct range range = {}; (range.unit = dwfl_module_nextcu(module, range.unit, &bias));)
        for (ptrdiff_t next = 0;
             (next = dwarf_ranges(range.unit, next, &base, &range.start, &range.end)) > 0;)
            if (range.start > 0 && range.start < range.end)
                g_array_append_val(file->units, range);
    g_array_sort(file->functions, compare_ranges);
    g_array_sort(file->units, compare_ranges);
}

static bool is_same_build(Dwfl_Module *module, const struct profile_module *recorded)
{
    const unsigned char *id;
    GElf_Addr unused;
    if (recorded->build_id_bytes > 0)
        return dwfl_module_build_id(module, &id, &unused) == recorded->build_id_bytes &&
               memcmp(id, recorded->build_id, recorded->build_id_bytes) == 0;
    Elf *file = dwfl_module_getelf(module, &unused);
    GElf_Phdr segment;
    uint32_t shape = 0;
    for (int i = 0; gelf_getphdr(file, i, &segment); i++)
        shape = profile_add_to_shape(shape, segment.p_vaddr, segment.p_memsz);
    return shape == recorded->shape;
}

/* Returns why the file cannot be used, or NULL. */
static const char *read_file(struct object_file *file, const char *path,
                             const struct profile_module *recorded)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return strerror(errno);
    Dwfl *session = must_have(dwfl_begin(&callbacks));
    Dwfl_Module *module = dwfl_report_elf(session, path, path, fd, 0, true);
    dwfl_report_end(session, nullptr, nullptr);
    if (!module)
        return dwfl_errmsg(-1);
    if (!is_same_build(module, recorded))
        return "it has been replaced since it was loaded";
    index_ranges(file, module);
    return nullptr;
}

/* A process may have another root, and keeps its program although that is replaced on disk. */
static const char *find_file(struct object_file *file, pid_t pid,
                             const struct profile_module *recorded)
{
    if (!pid)
        return read_file(file, recorded->path, recorded);
    g_autofree char *path = g_strdup_printf("/proc/%d/root%s", pid, recorded->path);
    g_autofree char *program = g_strdup_printf("/proc/%d/exe", pid);
    const char *failure = read_file(file, path, recorded);
    return failure && !read_file(file, program, recorded) ? nullptr : failure;
}

static const char *keep_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : nullptr;
    return g_intern_string(valid);
}

/* Each process has its own record of a file, so they are matched by path and build. */
static struct object_file *file_of(pid_t pid, const struct profile_module *module)
{
    static GHashTable *files;
    files = files ? files : g_hash_table_new(g_bytes_hash, g_bytes_equal);
    g_autoptr(GBytes) key =
        g_bytes_new_static(module, offsetof(struct profile_module, path) + strlen(module->path));
    struct object_file *file = g_hash_table_lookup(files, key);
    if (file)
        return file;

    file = g_new(struct object_file, 1);
    *file = (struct object_file){
        keep_text(module->path), g_array_new(false, false, sizeof(struct range)),
        g_array_new(false, false, sizeof(struct range)), g_hash_table_new(nullptr, nullptr)};
    const char *failure = find_file(file, pid, module);
    if (failure) {
        g_autofree char *printable = text_printable(module->path);
        warnx("no names from %s: %s", printable, failure);
    }
    g_hash_table_insert(files, g_steal_pointer(&key), file);
    return file;
}

/* Without parameters, a symbol's version, or the suffix of a copy that the optimiser made. */
static const char *function_name(const char *symbol)
{
    static GRegex *suffix;
    if (!symbol)
        return nullptr;
    if (!suffix)
        suffix = g_regex_new("(?<=.)(@|\\.(cold|constprop|isra|llvm|lto_priv|part)\\b).*",
                             G_REGEX_RAW, 0, nullptr);
    g_autofree char *bare = g_regex_replace_literal(suffix, symbol, -1, 0, "", 0, nullptr);
    g_autofree char *demangled = cplus_demangle(bare, DMGL_AUTO);
    return keep_text(demangled ? demangled : bare);
}

static const char *name_of_scope(Dwarf_Die *scope)
{
    Dwarf_Attribute attribute;
    const char *mangled =
        dwarf_formstring(dwarf_attr_integrate(scope, DW_AT_linkage_name, &attribute));
    return function_name(mangled ? mangled : dwarf_diename(scope));
}

/* Appends the inlined calls around an address, innermost first. dwarf_getscopes misses those in a
 * namespace, and those from another unit. */
static bool find_inlined(Dwarf_Die *parent, Dwarf_Addr address, GArray *inlined)
{
    Dwarf_Die child;
    for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_namespace && find_inlined(&child, address, inlined))
            return true;
        bool is_code = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
                       tag == DW_TAG_lexical_block;
        if (is_code && dwarf_haspc(&child, address) > 0) {
            find_inlined(&child, address, inlined);
            if (tag == DW_TAG_inlined_subroutine)
                g_array_append_val(inlined, child);
            return true;
        }
    }
    return false;
}

static Dwarf_Word number_in(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

/* Appends a frame for each inlined call, and leaves `frame` at the line of the outermost. */
static void append_inlined(GArray *frames, struct frame *frame, Dwarf_Die *unit)
{
    Dwarf_Line *line = dwarf_getsrc_die(unit, frame->address);
    frame->file = keep_text(dwarf_linesrc(line, nullptr, nullptr));
    dwarf_lineno(line, &frame->line);

    Dwarf_Files *files = nullptr;
    dwarf_getsrcfiles(unit, &files, nullptr);
    g_autoptr(GArray) inlined = g_array_new(false, false, sizeof(Dwarf_Die));
    find_inlined(unit, frame->address, inlined);
    for (guint i = 0; i < inlined->len; i++) {
        Dwarf_Die *scope = &g_array_index(inlined, Dwarf_Die, i);
        struct frame inner = *frame;
        inner.name = inner.function = name_of_scope(scope);
        inner.is_inlined = true;
        if (inner.name)
            g_array_append_val(frames, inner);
        frame->file =
            keep_text(dwarf_filesrc(files, number_in(scope, DW_AT_call_file), nullptr, nullptr));
        frame->line = (int)number_in(scope, DW_AT_call_line);
    }
}

static GArray *resolve(const struct object_file *file, uint32_t address)
{
    GArray *frames = g_array_new(false, false, sizeof(struct frame));
    struct frame frame = {.module = file->path, .address = address};
    const struct range *unit = find_range(file->units, address);
    const struct range *function = find_range(file->functions, address);
    if (unit)
        append_inlined(frames, &frame, unit->unit);
    g_autofree char *place = g_strdup_printf("%s+%#x", basename(file->path), address);
    frame.function = function ? function_name(function->symbol) : nullptr;
    frame.name = frame.function ? frame.function : keep_text(place);
    return g_array_append_val(frames, frame);
}

const GArray *symbols_resolve(pid_t pid, const struct profile_module *module, uint32_t address)
{
    static GArray *unknown;
    if (!unknown)
        unknown = g_array_append_vals(g_array_new(false, false, sizeof(struct frame)),
                                      &(struct frame){.name = "[unknown]"}, 1);
    if (!module)
        return unknown;
    struct object_file *file = file_of(pid, module);
    GArray *frames = g_hash_table_lookup(file->calls, GUINT_TO_POINTER(address));
    if (!frames)
        g_hash_table_insert(file->calls, GUINT_TO_POINTER(address),
                            frames = resolve(file, address));
    return frames;
}
