core_sources += \
	lib/report/ledger.c lib/report/ledger.h \
	lib/report/outlet.c lib/report/outlet.h \
	lib/report/report.c lib/report/report.h
