# Each folder here with a CMakeLists.txt holds the tests of one part.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# cyclebench_unit_test(NAME SOURCES file... LIBRARIES target...): a cmocka program and its test.
function(cyclebench_unit_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test-${name} ${TEST_SOURCES})
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(test-${name} PRIVATE ${TEST_LIBRARIES} PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND test-${name})
endfunction()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
  get_filename_component(folder ${part} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
