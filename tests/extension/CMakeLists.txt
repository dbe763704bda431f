# Every function named test_CASE in extension.sh is a test, for each PHP that has the extension.

get_property(extensions GLOBAL PROPERTY CYCLEBENCH_EXTENSIONS)
get_property(binaries GLOBAL PROPERTY CYCLEBENCH_PHP_BINARIES)
if(CYCLEBENCH_SANITIZE OR NOT extensions)
  return()
endif()

add_executable(deny-writable-code deny_writable_code.c)
set_target_properties(deny-writable-code PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                    ${CMAKE_CURRENT_BINARY_DIR})

set(script ${CMAKE_CURRENT_SOURCE_DIR}/extension.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(STRINGS ${script} functions REGEX "^test_")
list(TRANSFORM functions REPLACE "\\(.*" "")

foreach(extension binary IN ZIP_LISTS extensions binaries)
  set(environment CYCLEBENCH=$<TARGET_FILE:cyclebench> PHP=${binary}
      EXTENSION=$<TARGET_FILE:${extension}> DENY_WRITABLE_CODE=$<TARGET_FILE:deny-writable-code>)
  foreach(function ${functions})
    string(REPLACE test_ ${extension}- name ${function})
    add_test(NAME ${name} COMMAND ${script} ${function})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment}")
  endforeach()
endforeach()
