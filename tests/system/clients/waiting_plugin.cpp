// A plug-in whose constructor waits for a thread. dlopen holds the dynamic linker's lock meanwhile,
// so the thread hangs if any of its calls wants that lock.
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <new>
#include <pthread.h>

static bool succeeded;

static void *work(void *)
{
    constexpr std::align_val_t line{64};
    operator delete(operator new(8, std::nothrow));
    operator delete[](operator new[](8, std::nothrow));
    operator delete(operator new(8, line, std::nothrow), line);
    operator delete[](operator new[](8, line, std::nothrow), line);
    std::FILE *child = popen("true", "r");
    succeeded = pthread_atfork(nullptr, nullptr, nullptr) == 0 && child && pclose(child) == 0;
    return nullptr;
}

__attribute__((constructor)) static void wait_for_a_thread()
{
    unsetenv("LD_PRELOAD"); // popen's shell may be of the other word size
    pthread_t thread;
    if (pthread_create(&thread, nullptr, work, nullptr) == 0)
        pthread_join(thread, nullptr);
}

// Any call of the dynamic linker would also clear its error.
extern "C" int succeeds()
{
    if (!succeeded || dlsym(RTLD_DEFAULT, "no such symbol"))
        return false;
    work(nullptr);
    return succeeded && dlerror() != nullptr;
}
