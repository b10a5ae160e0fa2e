# What the snug command and the benchmarks need.
AC_DEFUN([SNUG_CHECK_COMMAND], [])
