#include "read/coff.h"

#include <elf.h>
#include <stdint.h>
#include <string.h>

/* The sizes of Microsoft's structures, and the offsets of their fields. */
enum {
    DOS_PE_OFFSET = 60,
    HEADER_SIZE = 20,
    HEADER_SECTIONS = 2,
    HEADER_SYMBOL_TABLE = 8,
    HEADER_SYMBOLS = 12,
    HEADER_OPTIONAL_SIZE = 16,
    SYMBOL_SIZE = 18,
    SECTION_SIZE = 40,
    SECTION_NAME_SIZE = 8,
    SECTION_VIRTUAL_SIZE = 8,
    SECTION_RAW_SIZE = 16,
    SECTION_RAW_DATA = 20,
};

/* Little-endian, and 0 past the end. */
static uint64_t field(const char *bytes, size_t size, uint64_t offset, unsigned width)
{
    uint64_t value = 0;
    if (offset + width <= size)
        memcpy(&value, bytes + offset, width);
    return GUINT64_FROM_LE(value);
}

static uint64_t header_offset(const char *bytes, size_t size)
{
    static const char signature[4] = "PE";
    uint64_t at = field(bytes, size, DOS_PE_OFFSET, 4);
    bool is_image = at && at + sizeof signature <= size && memcmp(bytes, "MZ", 2) == 0 &&
                    memcmp(bytes + at, signature, sizeof signature) == 0;
    return is_image ? at + sizeof signature : 0;
}

const char *coff_processor(const char *bytes, size_t size)
{
    switch (field(bytes, size, header_offset(bytes, size), 2)) {
    case 0x14c:
        return "i686";
    case 0x8664:
        return "x86_64";
    case 0xaa64:
        return "aarch64";
    default:
        return nullptr;
    }
}

static void append_section(GByteArray *image, uint32_t type, uint64_t name, uint64_t offset,
                           uint64_t size)
{
    Elf64_Shdr section = {.sh_name = GUINT32_TO_LE((uint32_t)name),
                          .sh_type = GUINT32_TO_LE(type),
                          .sh_offset = GUINT64_TO_LE(sizeof(Elf64_Ehdr) + offset),
                          .sh_size = GUINT64_TO_LE(size)};
    g_byte_array_append(image, (const guint8 *)&section, sizeof section);
}

/* The image is an ELF header, the whole file, and section headers that point into it. The debug
 * sections' names are long, so each is "/" and an offset in the strings, which ELF can share. */
GByteArray *coff_to_elf(const char *bytes, size_t size)
{
    uint64_t header = header_offset(bytes, size);
    uint64_t strings = field(bytes, size, header + HEADER_SYMBOL_TABLE, 4) +
                       SYMBOL_SIZE * field(bytes, size, header + HEADER_SYMBOLS, 4);
    uint64_t count = MIN(field(bytes, size, header + HEADER_SECTIONS, 2), SHN_LORESERVE - 3);
    uint64_t at = header + HEADER_SIZE + field(bytes, size, header + HEADER_OPTIONAL_SIZE, 2);
    GByteArray *image = g_byte_array_new();
    if (size > G_MAXINT)
        return image;
    size_t table = sizeof(Elf64_Ehdr) + (size / 8 + 1) * 8;
    memset(g_byte_array_set_size(image, (guint)(table + sizeof(Elf64_Shdr)))->data, 0, image->len);
    memcpy(image->data + sizeof(Elf64_Ehdr), bytes, size);
    append_section(image, SHT_STRTAB, 0, strings, field(bytes, size, strings, 4));
    for (; count-- && at + SECTION_SIZE <= size; at += SECTION_SIZE) {
        g_autofree char *name = g_strndup(bytes + at, SECTION_NAME_SIZE);
        uint64_t length =
            field(bytes, size, at + (header ? SECTION_VIRTUAL_SIZE : SECTION_RAW_SIZE), 4);
        if (*name == '/')
            append_section(image, SHT_PROGBITS, g_ascii_strtoull(name + 1, nullptr, 10),
                           field(bytes, size, at + SECTION_RAW_DATA, 4), length);
    }
    Elf64_Ehdr elf = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_shoff = GUINT64_TO_LE(table),
        .e_shentsize = GUINT16_TO_LE(sizeof(Elf64_Shdr)),
        .e_shnum = GUINT16_TO_LE((uint16_t)((image->len - table) / sizeof(Elf64_Shdr))),
        .e_shstrndx = GUINT16_TO_LE(1),
    };
    memcpy(image->data, &elf, sizeof elf);
    return image;
}
