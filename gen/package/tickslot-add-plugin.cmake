# tickslot_add_plugin(TARGET [LTO])
#
# Has the compiler time its passes while it builds TARGET. The plugin is built when the project is
# configured. With LTO, the link is timed too; for clang, that needs lld.
cmake_policy(VERSION 3.20...3.25)

function(_tickslot_plugin_flag result language)
  get_property(builder GLOBAL PROPERTY TICKSLOT_PLUGIN_BUILDER)
  execute_process(
    COMMAND "${builder}" ${ARGN} -o "${CMAKE_BINARY_DIR}/tickslot-plugins" "${CMAKE_${language}_COMPILER}"
    OUTPUT_VARIABLE flag OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${flag}" PARENT_SCOPE)
endfunction()

function(tickslot_add_plugin target)
  cmake_parse_arguments(PARSE_ARGV 1 arg LTO "" "")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: tickslot_add_plugin(TARGET [LTO])")
  endif()
  foreach(language C CXX)
    if(NOT CMAKE_${language}_COMPILER_LOADED)
      continue()
    endif()
    _tickslot_plugin_flag(flag ${language})
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:${flag}>")
    if(arg_LTO)
      _tickslot_plugin_flag(flag ${language} --link)
      string(REPLACE "," "$<COMMA>" flag "${flag}")
      target_link_options(${target} PRIVATE "$<$<LINK_LANGUAGE:${language}>:${flag}>")
    endif()
  endforeach()
endfunction()
