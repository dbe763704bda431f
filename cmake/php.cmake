# cyclebench_ask_php_config(PROGRAM PREFIX) sets PREFIX_KEY, PREFIX_INCLUDES and PREFIX_BINARY from
# a php-config, or else PREFIX_FAULT to the reason that the extension cannot be built for it.

function(cyclebench_ask_php_config program prefix)
  foreach(question vernum version include-dir php-binary)
    execute_process(COMMAND ${program} --${question} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                    OUTPUT_VARIABLE ${question} OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endforeach()

  set(fault "")
  set(header ${include-dir}/main/php_config.h)
  if(NOT vernum MATCHES "^[0-9]+$")
    set(fault "'${program}' does not answer as php-config does (Debian has one in php-dev)")
  elseif(vernum LESS 80200 OR vernum GREATER_EQUAL 80600)
    set(fault "'${program}' is of PHP ${version}, and the extension serves 8.2 to 8.5")
  elseif(NOT EXISTS ${header})
    set(fault "'${program}' names headers that are not there: ${header}")
  else()
    string(REGEX MATCH "^[0-9]+\\.[0-9]+" key ${version})
    file(STRINGS ${header} zts REGEX "^#define ZTS 1")
    file(STRINGS ${header} debug REGEX "^#define ZEND_DEBUG 1")
    if(zts)
      string(APPEND key -zts)
    endif()
    if(debug)
      string(APPEND key -debug)
    endif()
  endif()

  set(${prefix}_FAULT "${fault}" PARENT_SCOPE)
  set(${prefix}_KEY ${key} PARENT_SCOPE)
  set(${prefix}_BINARY ${php-binary} PARENT_SCOPE)
  set(${prefix}_INCLUDES ${include-dir} ${include-dir}/main ${include-dir}/Zend ${include-dir}/TSRM
      PARENT_SCOPE)
endfunction()
