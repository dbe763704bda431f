# tune's other end-to-end cases are in ../harness/tune.sh.
cyclebench_unit_test(tune-judgement SOURCES test_judgement.c LIBRARIES cyclebench_harness)
set_tests_properties(tune-judgement PROPERTIES LABELS sanitize)

get_property(extensions GLOBAL PROPERTY CYCLEBENCH_EXTENSIONS)
if(extensions AND NOT CYCLEBENCH_SANITIZE)
  foreach(case program worker changed_output)
    add_test(NAME tune-inside-${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/inside.sh ${case})
    set_tests_properties(tune-inside-${case} PROPERTIES TIMEOUT 120 ENVIRONMENT
                                                        "CYCLEBENCH=$<TARGET_FILE:cyclebench>")
  endforeach()
endif()
