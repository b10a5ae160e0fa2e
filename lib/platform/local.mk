core_sources += \
	lib/platform/message.c lib/platform/message.h \
	lib/platform/os.c lib/platform/os.h \
	lib/platform/shared.h
