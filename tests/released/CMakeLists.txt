# What was written against release 0.1.0 keeps working. See released.sh.

add_executable(released-client client.c)
set_target_properties(released-client PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                 ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(released-client PRIVATE cyclebench_strategies)

foreach(case header options listing runs tuning csv other_commands results_open)
  add_test(NAME released-${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/released.sh ${case})
  set_tests_properties(released-${case} PROPERTIES ENVIRONMENT
    "CYCLEBENCH=$<TARGET_FILE:cyclebench>;CLIENT=$<TARGET_FILE:released-client>")
endforeach()
set_tests_properties(released-header PROPERTIES LABELS sanitize)
