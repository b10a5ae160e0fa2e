#!/bin/sh
# FFTW plans 700 transforms. Its planner takes every block from memalign. It estimates their cost,
# because a measured plan would differ from run to run.
# shellcheck disable=SC2046
exec /usr/bin/fftw-wisdom --no-system-wisdom --estimate \
    $(seq -f cof%g 1001 1300) $(seq -f rof%g 1001 1300) $(seq -f cif%gx48 21 120)
