# tickslot_add_timers(TARGET LIST [NAME name] [OPTIONS option...])
#
# Generates NAME.h and NAME.c from LIST and adds them to TARGET. OPTIONS go to tickslot-gen. If the
# variable MEASURE_COMPILATION_TIME is set, it compiles timing in or out. TICKSLOT_BLOCKS builds TARGET
# to count basic blocks.
cmake_policy(VERSION 3.20...3.25)

# What the users of the callback's library are built with. With LTO, gcc goes by the flags of the link.
function(_tickslot_set_blocks_flags library)
  set(flag -fsanitize-coverage=trace-pc)
  set_target_properties(${library} PROPERTIES
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:C,CXX>:${flag}>"
    INTERFACE_LINK_OPTIONS "$<$<OR:$<LINK_LANG_AND_ID:C,GNU>,$<LINK_LANG_AND_ID:CXX,GNU>>:${flag}>")
endfunction()

# First in the list, as the callback needs the library. target_link_libraries would also force one of
# its two signatures on the project.
function(_tickslot_link_blocks target property)
  get_property(libraries TARGET ${target} PROPERTY ${property})
  set_property(TARGET ${target} PROPERTY ${property} "$<BUILD_INTERFACE:tickslot::blocks>" ${libraries})
endfunction()

# A table is hidden in its module. So a user of a shared library gets a copy from this archive, if it
# times anything; the copies of one list are one table at run time.
function(_tickslot_share_table target archive source step)
  add_library(${archive} STATIC "${source}")
  add_dependencies(${archive} ${step})
  set_target_properties(${archive} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    INCLUDE_DIRECTORIES "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>"
    COMPILE_DEFINITIONS "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<BUILD_INTERFACE:${archive}>")
endfunction()

function(tickslot_add_timers target list)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" NAME OPTIONS)
  if(DEFINED arg_UNPARSED_ARGUMENTS OR "${arg_OPTIONS}" MATCHES "(^|;)--name")
    message(FATAL_ERROR "usage: tickslot_add_timers(TARGET LIST [NAME name] [OPTIONS option...])")
  endif()
  get_filename_component(list "${list}" ABSOLUTE)
  if(NOT DEFINED arg_NAME)
    get_filename_component(arg_NAME "${list}" NAME_WLE)
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/tickslot-generated/${target}")
  set(stem "${folder}/${arg_NAME}")

  # The table must be compiled in the mode of its users, which may come from one language's flags.
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/tickslot-generated/")
  set(language C)
  if(NOT CMAKE_C_COMPILER_LOADED OR (CMAKE_CXX_COMPILER_LOADED AND "--igc" IN_LIST arg_OPTIONS))
    set(language CXX)
  elseif(CMAKE_CXX_COMPILER_LOADED AND "${sources}" MATCHES "\\.(C|cc|cpp|cxx)(;|$)"
         AND NOT "${sources}" MATCHES "\\.c(;|$)")
    set(language CXX)
  endif()
  get_property(generator GLOBAL PROPERTY TICKSLOT_GENERATOR)
  get_filename_component(home "${generator}" DIRECTORY)
  file(GLOB modules "${home}/tickslot_gen/*.py") # none in an install
  find_program(TICKSLOT_PYTHON NAMES python3 python REQUIRED NO_CMAKE_FIND_ROOT_PATH)

  # The stamp, as the generator leaves a file untouched when its text is the same. CMake
  # before 3.23 cannot read the empty rules of a depfile.
  add_custom_command(
    OUTPUT "${stem}.stamp"
    BYPRODUCTS "${stem}.h" "${stem}.c"
    COMMAND "${CMAKE_COMMAND}" -E env
            "CC='${CMAKE_${language}_COMPILER}' ${CMAKE_${language}_COMPILER_ARG1}"
            "${TICKSLOT_PYTHON}" "${generator}" "${list}" -o "${folder}" --name "${arg_NAME}"
            --stamp "${stem}.stamp" --depfile "${stem}.d" --one-rule ${arg_OPTIONS}
    DEPENDS "${list}" "${generator}" ${modules}
    DEPFILE "${stem}.d"
    COMMENT "Generating ${arg_NAME}.h for ${target}"
    VERBATIM)
  string(MAKE_C_IDENTIFIER "tickslot_${target}_${arg_NAME}" step)
  add_custom_target(${step} DEPENDS "${stem}.stamp")
  add_dependencies(${target} ${step})

  set_source_files_properties("${stem}.c" DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    TARGET_DIRECTORY ${target} PROPERTIES
    GENERATED TRUE LANGUAGE ${language} SKIP_UNITY_BUILD_INCLUSION TRUE SKIP_PRECOMPILE_HEADERS TRUE)
  target_sources(${target} PRIVATE "${stem}.c")
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")

  # Whoever sees the header must see the mode too, or its scopes would vanish with no word.
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    _tickslot_share_table(${target} ${step}_table "${stem}.c" ${step})
  endif()
  set(reach PRIVATE)
  if(type MATCHES "^(STATIC|OBJECT|SHARED)_LIBRARY$")
    set(reach PUBLIC)
  endif()
  if(TICKSLOT_BLOCKS)
    _tickslot_link_blocks(${target} LINK_LIBRARIES)
    if(reach STREQUAL "PUBLIC")
      _tickslot_link_blocks(${target} INTERFACE_LINK_LIBRARIES)
    endif()
  endif()
  if(DEFINED MEASURE_COMPILATION_TIME)
    target_compile_definitions(${target} ${reach}
      "$<BUILD_INTERFACE:MEASURE_COMPILATION_TIME=$<BOOL:${MEASURE_COMPILATION_TIME}>>")
  endif()
endfunction()
