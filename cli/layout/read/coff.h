/* MinGW's objects and programs, which hold DWARF in COFF. libdw reads it only from ELF. */
#ifndef LAYOUT_COFF_H
#define LAYOUT_COFF_H

#include <glib.h>

/* The processor, as a triple starts; NULL if the bytes are not such a file. */
const char *coff_processor(const char *bytes, size_t size);

/* An ELF image with the same sections. They need no relocation: COFF keeps its addends in place. */
GByteArray *coff_to_elf(const char *bytes, size_t size);

#endif
