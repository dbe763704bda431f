# Puts data files into a program, so that it needs nothing of the checkout once it is installed.
#
#   cyclebench_embed(TARGET TABLE FILE...)
#
# Call it in the folder that defines TARGET. Its sources can then
#
#   #include "embedded/TABLE.h"
#
# which declares
#
#   typedef struct cb_embedded_file {
#       const char *name;  /* the file's name without its folder: "daemon.php" */
#       const char *bytes; /* followed by a NUL, so that text is a C string */
#       size_t length;     /* without that NUL */
#   } cb_embedded_file;
#
#   extern const cb_embedded_file TABLE[];            /* in FILE order, ended by a NULL name */
#   const cb_embedded_file *TABLE_named(const char *name);                         /* or NULL */
#
# For example: cyclebench_embed(cyclebench_workloads cb_twins ${twins}). A change to a file
# rebuilds the table.

if(CMAKE_SCRIPT_MODE_FILE)
  # The build runs this file as a script to write the table's source.
  set(arrays "")
  set(rows "")
  set(index 0)
  foreach(file IN LISTS FILES)
    file(READ "${file}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    get_filename_component(name "${file}" NAME)
    string(APPEND arrays "static const unsigned char file${index}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${name}\", (const char *)file${index}, sizeof file${index} - 1},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  configure_file("${CMAKE_CURRENT_LIST_DIR}/embedded.c.in" "${OUTPUT}" @ONLY)
  file(TOUCH "${OUTPUT}")
  return()
endif()

function(cyclebench_embed target TABLE)
  set(folder "${PROJECT_BINARY_DIR}/generated")
  set(source "${folder}/embedded/${TABLE}.c")
  set(files "")
  foreach(file IN LISTS ARGN)
    get_filename_component(file "${file}" ABSOLUTE)
    list(APPEND files "${file}")
  endforeach()

  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.h.in"
                 "${folder}/embedded/${TABLE}.h" @ONLY)
  add_custom_command(
    OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DTABLE=${TABLE}" "-DFILES=${files}" "-DOUTPUT=${source}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.c.in"
    COMMENT "Embedding ${TABLE}"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}")
  target_include_directories(${target} PUBLIC "${folder}")
endfunction()
