#include "read/object.h"

#include "read/coff.h"
#include <ar.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#define THIN_ARMAG "!<thin>\n"

static bool starts_with(const char *bytes, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

bool object_is_at(const char *path)
{
    g_autoptr(GMappedFile) file = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                      ? g_mapped_file_new(path, FALSE, nullptr)
                                      : nullptr;
    const char *bytes = file ? g_mapped_file_get_contents(file) : nullptr;
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    return starts_with(bytes, size, ELFMAG) || starts_with(bytes, size, ARMAG) ||
           starts_with(bytes, size, THIN_ARMAG) || coff_processor(bytes, size);
}

static void identify(struct object *object, const GElf_Ehdr *header)
{
    static const struct {
        unsigned machine;
        unsigned bits;
        const char *rules;
        const char *name; /* where it is not that of the rules */
    } machines[] = {
        {EM_X86_64, 64, "x86_64-linux-gnu", nullptr},
        {EM_386, 32, "i386-linux-gnu", nullptr},
        {EM_AARCH64, 64, "aarch64-linux-gnu", nullptr},
        {EM_ARM, 32, "arm-none-eabi", "arm"},
        {EM_RISCV, 32, "riscv32", nullptr},
        {EM_RISCV, 64, "x86_64-linux-gnu", "riscv64"},
        {EM_XTENSA, 32, "riscv32", "xtensa"},
        {EM_MSP430, 32, "msp430", nullptr},
        {EM_AVR, 32, "avr", nullptr},
    };
    unsigned bits = header->e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32;
    object->is_big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB;
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++)
        if (machines[i].machine == header->e_machine && machines[i].bits == bits) {
            object->rules = snug_target_find(machines[i].rules);
            object->target = machines[i].name ? machines[i].name : machines[i].rules;
            return;
        }
    /* Most others align each scalar to its size, as these two do. */
    g_autofree char *name = g_strdup_printf("elf%u-machine-%u", bits, header->e_machine);
    object->rules = snug_target_find(bits == 64 ? "x86_64-linux-gnu" : "riscv32");
    object->target = g_intern_string(name);
}

/* The contents of a section that is not part of the program, uncompressed; otherwise NULL. */
static Elf_Data *unloaded_data(Elf *elf, size_t index)
{
    GElf_Shdr header;
    Elf_Scn *section = index ? elf_getscn(elf, index) : nullptr;
    if (!section || !gelf_getshdr(section, &header) || header.sh_flags & SHF_ALLOC ||
        (header.sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0))
        return nullptr;
    Elf_Data *data = elf_getdata(section, nullptr);
    return data && data->d_buf ? data : nullptr;
}

/* The types refer to other debug sections only by 32-bit offsets, which are filled in alike on
 * every machine. libdwfl would do it, but not for AVR, MSP430 or Xtensa. */
static void relocate(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, const GElf_Ehdr *file)
{
    bool is_big_endian = file->e_ident[EI_DATA] == ELFDATA2MSB;
    Elf_Data *target = unloaded_data(elf, header->sh_info);
    Elf_Data *symbols = unloaded_data(elf, header->sh_link);
    Elf_Data *entries = elf_getdata(section, nullptr);
    bool has_addends = header->sh_type == SHT_RELA;
    GElf_Rela entry = {};
    GElf_Rel plain;
    for (int i = 0; target && symbols && entries; i++) {
        if (has_addends ? !gelf_getrela(entries, i, &entry) : !gelf_getrel(entries, i, &plain))
            break;
        if (!has_addends)
            entry = (GElf_Rela){plain.r_offset, plain.r_info, 0};
        GElf_Sym symbol;
        uint32_t offset;
        if (!gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol) ||
            !unloaded_data(elf, symbol.st_shndx) || target->d_size < sizeof offset ||
            entry.r_offset > target->d_size - sizeof offset)
            continue;
        char *place = (char *)target->d_buf + entry.r_offset;
        memcpy(&offset, place, sizeof offset);
        offset = is_big_endian ? GUINT32_FROM_BE(offset) : GUINT32_FROM_LE(offset);
        /* Xtensa has addends both in its entries and in place. */
        offset = has_addends && file->e_machine != EM_XTENSA ? 0 : offset;
        offset += (uint32_t)symbol.st_value + (uint32_t)entry.r_addend;
        offset = is_big_endian ? GUINT32_TO_BE(offset) : GUINT32_TO_LE(offset);
        memcpy(place, &offset, sizeof offset);
    }
}

static bool visit_dwarf(Elf *elf, struct object object, object_visitor *visit, void *data)
{
    Dwarf_CU *unit;
    object.dwarf = dwarf_begin_elf(elf, DWARF_C_READ, nullptr);
    bool has_units = object.dwarf && dwarf_get_units(object.dwarf, nullptr, &unit, nullptr, nullptr,
                                                     nullptr, nullptr) == 0;
    if (has_units)
        visit(&object, data);
    dwarf_end(object.dwarf);
    return has_units;
}

static bool visit_coff(Elf *file, object_visitor *visit, void *data)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(file, &size);
    const char *processor = coff_processor(bytes, size);
    if (!processor)
        return false;
    g_autofree char *name = g_strconcat(processor, "-windows", nullptr);
    struct object object = {
        .target = g_intern_string(name),
        .rules = snug_target_find(g_str_equal(processor, "i686") ? "i686-pc-windows-msvc"
                                                                 : "x86_64-pc-windows-msvc"),
    };
    g_autoptr(GByteArray) image = coff_to_elf(bytes, size);
    Elf *elf = elf_memory((char *)image->data, image->len);
    bool found = elf && visit_dwarf(elf, object, visit, data);
    elf_end(elf);
    return found;
}

static bool visit_file(Elf *elf, object_visitor *visit, void *data)
{
    GElf_Ehdr header;
    struct object object = {};
    if (!gelf_getehdr(elf, &header))
        return visit_coff(elf, visit, data);
    identify(&object, &header);
    for (Elf_Scn *section = nullptr;
         header.e_type == ET_REL && (section = elf_nextscn(elf, section));) {
        GElf_Shdr kind;
        if (gelf_getshdr(section, &kind) && (kind.sh_type == SHT_REL || kind.sh_type == SHT_RELA))
            relocate(elf, section, &kind, &header);
    }
    return visit_dwarf(elf, object, visit, data);
}

const char *object_visit(const char *path, object_visitor *visit, void *data)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return g_strerror(errno);
    elf_version(EV_CURRENT);
    Elf *whole = elf_begin(file, ELF_C_READ_MMAP_PRIVATE, nullptr);
    bool is_archive = elf_kind(whole) == ELF_K_AR;
    bool found = !is_archive && visit_file(whole, visit, data);
    Elf_Cmd next = ELF_C_READ_MMAP_PRIVATE;
    for (Elf *member; is_archive && (member = elf_begin(file, next, whole)); elf_end(member)) {
        found |= visit_file(member, visit, data);
        next = elf_next(member) == ELF_C_NULL ? ELF_C_NULL : next;
    }
    size_t size = 0;
    const char *bytes = found ? nullptr : elf_rawfile(whole, &size);
    const char *trouble = starts_with(bytes, size, THIN_ARMAG)
                              ? "a thin archive holds no objects; name those that `ar t` lists"
                              : "no debug information can be read from it; build it with -g, or "
                                "name its separate debug file";
    elf_end(whole);
    close(file);
    return found ? nullptr : trouble;
}
