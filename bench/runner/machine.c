#include "runner/machine.h"

#include "measure/artifact.h"
#include "measure/text.h"

#include <ctype.h>
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The text in a file after `key` and any `padding`, up to one of `ends`. */
static const char *contenders_of(const char *path, const char *key, const char *padding,
                                 const char *ends)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    char *text = text_read(fd);
    close(fd);
    const char *found = strstr(text, key), *value = "unknown";
    if (found) {
        found += strlen(key);
        found += strspn(found, padding);
        value = text_format("%.*s", (int)strcspn(found, ends), found);
    }
    free(text);
    return value;
}

int machine_word_bits(void)
{
    char *path = artifact_require(ARTIFACT_WORKLOAD);
    unsigned char identity[EI_NIDENT];
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (read(fd, identity, sizeof identity) != sizeof identity)
        err(EXIT_FAILURE, "%s", path);
    close(fd);
    free(path);
    return identity[EI_CLASS] == ELFCLASS32 ? 32 : 64;
}

const struct fact *machine_facts(void)
{
    static struct fact facts[MACHINE_FACTS];
    if (facts[0].name)
        return facts;

    struct utsname system;
    uname(&system);
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bool is_virtual =
        strcmp(contenders_of("/proc/cpuinfo", " hypervisor", "", " \n"), "unknown") != 0;
    const struct fact found[MACHINE_FACTS] = {
        {"processor", contenders_of("/proc/cpuinfo", "model name", "\t :", "\n")},
        {"cores",
         text_format("%ld%s", sysconf(_SC_NPROCESSORS_ONLN), is_virtual ? ", virtual" : "")},
        {"memory", text_format("%.0f GiB", memory / (1 << 30))},
        {"system",
         text_format("%s, %s %.*s, %s",
                     contenders_of("/etc/os-release", "PRETTY_NAME=", "\"", "\"\n"), system.sysname,
                     (int)strcspn(system.release, "-+"), system.release, system.machine)},
        {"huge pages", contenders_of("/sys/kernel/mm/transparent_hugepage/enabled", "[", "", "]")},
        {"compiler", text_format("%s%s", isdigit(*__VERSION__) ? "GCC " : "", __VERSION__)},
        {"word size", text_format("%d-bit", machine_word_bits())},
    };
    return memcpy(facts, found, sizeof facts);
}
