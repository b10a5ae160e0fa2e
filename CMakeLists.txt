# The libraries alone, for a project that vendors snug with add_subdirectory or FetchContent. It
# gives the targets that find_package(snug) does. To install snug or test it, use configure.
cmake_minimum_required(VERSION 4.4)

# Reads a file, and has CMake run again when it changes.
function(_snug_read result file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Sets each named variable to the C files that the makefiles give it.
function(_snug_read_sources)
  file(GLOB_RECURSE makefiles lib/local.mk)
  foreach(makefile IN LISTS makefiles)
    _snug_read(text "${makefile}")
    string(REPLACE "\\\n" " " text "\n${text}")
    string(APPEND rules "${text}")
  endforeach()
  foreach(variable IN LISTS ARGN)
    string(REGEX MATCHALL "\n${variable} \\+?=[^\n]*" assignments "${rules}")
    string(REGEX MATCHALL "lib/[^ \t;]+\\.c" sources "${assignments}")
    set(${variable} ${sources} PARENT_SCOPE)
  endforeach()
endfunction()

_snug_read(header "${CMAKE_CURRENT_SOURCE_DIR}/include/snug/version.h")
string(REGEX MATCH "MAJOR ([0-9]+).*MINOR ([0-9]+).*PATCH ([0-9]+)" _ "${header}")
set(PACKAGE_VERSION ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3})
project(snug VERSION ${PACKAGE_VERSION} LANGUAGES C)

if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16 OR
   CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_LESS 22)
  message(FATAL_ERROR "snug needs GCC 16 or clang 22, or later, and ${CMAKE_C_COMPILER} is "
    "${CMAKE_C_COMPILER_VERSION}")
endif()

_snug_read_sources(core_sources malloc_sources operator_sources unwinder_sources)
configure_file(packaging/libsnug.map.in libsnug.map @ONLY)

# lib/local.mk gives the reasons for the flags.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_UNITY_BUILD OFF)
include_directories(BEFORE include lib packaging/unconfigured)
add_compile_definitions(_GNU_SOURCE=1)
add_compile_options(-std=c23 -pthread -fvisibility=hidden -fno-builtin-malloc -fno-plt
  -funwind-tables -falign-functions=64 -fno-lto -Wno-unused-command-line-argument
  "$<$<STREQUAL:$<CONFIG>,>:-O2>")

add_library(snug-core OBJECT EXCLUDE_FROM_ALL ${core_sources})

# Only the libraries that the project links are built.
function(_snug_library target kind name)
  add_library(${target} ${kind} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:snug-core> ${ARGN})
  add_library(snug::${target} ALIAS ${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SOVERSION 0 DEFINE_SYMBOL PIC)
  target_include_directories(${target} SYSTEM INTERFACE "${PROJECT_SOURCE_DIR}/include")
  target_link_options(${target} PUBLIC -pthread)
  if(kind STREQUAL SHARED)
    target_sources(${target} PRIVATE ${unwinder_sources})
    target_link_options(${target} PRIVATE -static-libgcc LINKER:-z,nodelete
      LINKER:--wrap=dl_iterate_phdr,--wrap=_Unwind_Find_FDE
      "LINKER:--version-script=${PROJECT_BINARY_DIR}/libsnug.map"
      "LINKER:--dynamic-list=${PROJECT_SOURCE_DIR}/packaging/interposable.list")
  else()
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM
      COMMAND sh "${PROJECT_SOURCE_DIR}/packaging/prefix-internals"
        "${CMAKE_READELF}" "${CMAKE_OBJCOPY}" $<TARGET_FILE:${target}>)
  endif()
endfunction()

_snug_library(snug SHARED snug)
_snug_library(snug-static STATIC snug)
_snug_library(snug-malloc SHARED snug-malloc ${malloc_sources} ${operator_sources})
_snug_library(snug-malloc-static STATIC snug-malloc ${malloc_sources} ${operator_sources})

# These keep libsnug-malloc in a program that never names malloc itself.
target_link_options(snug-malloc INTERFACE LINKER:--no-as-needed)
target_link_options(snug-malloc-static INTERFACE LINKER:--undefined=malloc)
