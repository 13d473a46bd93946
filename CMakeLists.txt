# For projects that take tickslot in with FetchContent or add_subdirectory: the static library and
# tickslot_add_timers. The project's own build, with the tests and the install, is the Makefile.
cmake_minimum_required(VERSION 3.20...3.25)

file(STRINGS include/tickslot/runtime.h version REGEX "^#define TKS_VERSION ")
string(REGEX MATCH "[0-9]+[0-9.]*" version "${version}")
project(tickslot VERSION ${version} LANGUAGES C)
find_package(Threads REQUIRED)

# One object: a program gets all of the runtime or none, so two copies never mix.
file(GLOB output CONFIGURE_DEPENDS src/base/*.c src/record/*.c src/profile/*.c src/output/*.c src/process/*.c src/entry/*.c)
file(GLOB platform CONFIGURE_DEPENDS src/platform/*.c)
set(parts "${PROJECT_SOURCE_DIR}/src/platform/platform.h" ${output} ${platform})
list(JOIN parts "\"\n#include \"" parts)
file(CONFIGURE OUTPUT tickslot.c CONTENT "#include \"@parts@\"\n" @ONLY)

add_library(tickslot STATIC "${PROJECT_BINARY_DIR}/tickslot.c")
add_library(tickslot::tickslot ALIAS tickslot)
set_target_properties(tickslot PROPERTIES
  C_STANDARD 11 C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(tickslot PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(tickslot PRIVATE Threads::Threads)
# A scope should cost two clock reads even in a build that names no type.
target_compile_options(tickslot PRIVATE "$<$<AND:$<CONFIG:>,$<C_COMPILER_ID:GNU,Clang>>:-O2>")

set_property(GLOBAL PROPERTY TICKSLOT_GENERATOR "${PROJECT_SOURCE_DIR}/gen/tickslot-gen")
include(gen/package/tickslot-add-timers.cmake)
