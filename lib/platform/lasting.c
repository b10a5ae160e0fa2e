#include "platform/lasting.h"

#ifdef __GLIBC__
#include <dlfcn.h>
#include <link.h>

/* A static program has none of these. Before glibc 2.34, nor does one that cannot unload. */
#pragma weak _DYNAMIC
#pragma weak dladdr
#pragma weak dlsym

/* Only programs have DT_DEBUG. */
static bool can_be_unloaded(const ElfW(Dyn) * entry)
{
    for (; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_DEBUG ||
            (entry->d_tag == DT_FLAGS_1 && entry->d_un.d_val & DF_1_NODELETE))
            return false;
    return true;
}

/* For a plug-in with its own copy of snug. Its threads' key destructors need this too. */
static void stay_loaded(void)
{
    const ElfW(Dyn) *dynamic = _DYNAMIC;
    Dl_info self;
    if (!dynamic || !can_be_unloaded(dynamic) || !dladdr || !dlsym || !dladdr(dynamic, &self))
        return;
    /* Naming dlopen would earn every static program a warning from the linker. */
    typeof(dlopen) *open_library = __extension__(typeof(dlopen) *) dlsym(RTLD_DEFAULT, "dlopen");
    open_library(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

void lasting_atfork(fork_handler *prepare, fork_handler *parent, fork_handler *child)
{
    stay_loaded();
    __register_atfork(prepare, parent, child, nullptr);
}
#else
/* musl unloads nothing, and drops no handlers. */
void lasting_atfork(fork_handler *prepare, fork_handler *parent, fork_handler *child)
{
    pthread_atfork(prepare, parent, child);
}
#endif
