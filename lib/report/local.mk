core_sources += \
	lib/report/histogram.c lib/report/histogram.h \
	lib/report/log_file.c lib/report/log_file.h \
	lib/report/report.c lib/report/report.h
