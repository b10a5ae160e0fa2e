#include "executable.h"

#include "measure/process.h"
#include "measure/text.h"

#include <fcntl.h>
#include <link.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { INTERPRETER_DEPTH = 5 }; /* as deep as Linux follows #! lines */

/* The linker's name for this program's own ELF header. */
extern const ElfW(Ehdr) __ehdr_start;

union file_start {
    ElfW(Ehdr) elf;
    char text[256 + 1];
};

static bool has_loader(int fd, const ElfW(Ehdr) * elf)
{
    for (size_t i = 0; i < elf->e_phnum; i++) {
        ElfW(Phdr) segment;
        off_t offset = (off_t)(elf->e_phoff + i * sizeof segment);
        if (pread(fd, &segment, sizeof segment, offset) == sizeof segment &&
            segment.p_type == PT_INTERP)
            return true;
    }
    return false;
}

static bool gains_privilege(int fd)
{
    struct stat status;
    return !fstat(fd, &status) &&
           ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
            (status.st_mode & S_ISGID && status.st_gid != getgid()) ||
            (getuid() && fgetxattr(fd, "security.capability", nullptr, 0) > 0));
}

static const char *elf_obstacle(int fd, const ElfW(Ehdr) * elf, bool *is_foreign)
{
    *is_foreign = true;
    if (elf->e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS])
        return elf->e_ident[EI_CLASS] == ELFCLASS32 ? "a 32-bit program, and this snug is 64-bit"
                                                    : "a 64-bit program, and this snug is 32-bit";
    if (elf->e_machine != __ehdr_start.e_machine)
        return "built for another processor";
    *is_foreign = false;
    if (!has_loader(fd, elf))
        return "statically linked";
    return gains_privilege(fd) ? "set-user-ID or otherwise privileged" : nullptr;
}

static void inspect(struct executable *executable, const char *path, int depth)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return;
    union file_start start = {.text = ""};
    ssize_t length = read(fd, start.text, sizeof start.text - 1);

    if (length >= (ssize_t)sizeof start.elf && !memcmp(start.text, ELFMAG, SELFMAG)) {
        const char *obstacle = elf_obstacle(fd, &start.elf, &executable->is_foreign);
        if (obstacle)
            executable->obstacle = text_format("%s is %s", path, obstacle);
    } else if (!strncmp(start.text, "#!", 2) && depth < INTERPRETER_DEPTH) {
        char *interpreter = start.text + 2 + strspn(start.text + 2, " \t");
        interpreter[strcspn(interpreter, " \t\n")] = '\0';
        inspect(executable, interpreter, depth + 1);
    } else if (!depth) {
        inspect(executable, _PATH_BSHELL, 1);
    }
    close(fd);
}

struct executable executable_find(const char *name)
{
    struct executable executable = {.path = process_find(name)};
    if (!executable.path)
        process_cannot_run(name);
    inspect(&executable, executable.path, 0);
    return executable;
}
