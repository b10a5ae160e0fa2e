core_sources += \
	lib/platform/checker.c lib/platform/checker.h \
	lib/platform/keep_errno.h \
	lib/platform/lasting.c lib/platform/lasting.h \
	lib/platform/lock.c lib/platform/lock.h \
	lib/platform/memcheck.c lib/platform/memcheck.h \
	lib/platform/message.c lib/platform/message.h \
	lib/platform/os.c lib/platform/os.h \
	lib/platform/shared.h \
	lib/platform/streams.h \
	lib/platform/task.c lib/platform/task.h \
	lib/platform/valgrind.h
