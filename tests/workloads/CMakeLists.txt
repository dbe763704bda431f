add_library(workload-figures STATIC figures.c)
target_link_libraries(workload-figures PUBLIC cyclebench_workloads cyclebench_allocator
                                              PkgConfig::CMOCKA)

cyclebench_unit_test(generators SOURCES test_generators.c LIBRARIES workload-figures)
cyclebench_unit_test(twins SOURCES test_twins.c LIBRARIES workload-figures)
set_tests_properties(generators twins PROPERTIES LABELS sanitize)

# All 136 checks take two minutes, most of it in the fixed buffers' runs over large live graphs.
# ctest takes a share, and php82 only as scripts; with no argument the program runs them all.
add_executable(test-real-engines test_real_engines.c)
set_target_properties(test-real-engines PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                   ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(test-real-engines PRIVATE workload-figures)
target_compile_definitions(
  test-real-engines PRIVATE RECORDINGS="${PROJECT_SOURCE_DIR}/workloads/twins/real-engines.csv")
add_test(NAME real-engines-generators
         COMMAND test-real-engines
                 "generator/!(php82/*|php53/@(daemon|trickle)|php@(53|70)/@(live-graph|syntax-tree))")
add_test(NAME real-engines-scripts COMMAND test-real-engines "script/php82/*")

set(tools hyperfine ratios ratio_arithmetic)
if(TARGET cyclebench-micro)
  list(APPEND tools micro)
endif()
foreach(tool ${tools})
  add_test(NAME tools-${tool} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools.sh ${tool}
                                      ${PROJECT_BINARY_DIR})
endforeach()
