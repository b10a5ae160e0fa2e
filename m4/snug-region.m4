# What arenas and pools need.
AC_DEFUN([SNUG_CHECK_REGION], [])
