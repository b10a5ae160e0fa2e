# What the snug command needs too, to read what the library records.
profile_table_sources = \
	lib/profile/histogram.c lib/profile/histogram.h \
	lib/profile/private_file.c lib/profile/private_file.h \
	lib/profile/report.c lib/profile/report.h \
	lib/profile/resident.c lib/profile/resident.h \
	lib/profile/table.c lib/profile/table.h

core_sources += \
	lib/profile/backtrace.c lib/profile/backtrace.h \
	lib/profile/histogram.c lib/profile/histogram.h \
	lib/profile/log_file.c lib/profile/log_file.h \
	lib/profile/map.c lib/profile/map.h \
	lib/profile/object.c lib/profile/object.h \
	lib/profile/private_file.c lib/profile/private_file.h \
	lib/profile/recorder.c lib/profile/recorder.h \
	lib/profile/report.c lib/profile/report.h \
	lib/profile/resident.c lib/profile/resident.h \
	lib/profile/sampler.c lib/profile/sampler.h \
	lib/profile/session.c lib/profile/session.h \
	lib/profile/stack_cache.c lib/profile/stack_cache.h \
	lib/profile/table.c lib/profile/table.h \
	lib/profile/writer.c lib/profile/writer.h

# For the shared libraries alone.
unwinder_sources = lib/profile/unwinder_link.c
