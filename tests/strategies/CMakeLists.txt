foreach(name limits paced proposals)
  cyclebench_unit_test(strategies-${name} SOURCES test_${name}.c scripted.c
                       LIBRARIES cyclebench_workloads cyclebench_allocator)
  target_include_directories(test-strategies-${name} PRIVATE ${PROJECT_SOURCE_DIR}/strategies)
endforeach()
set_tests_properties(strategies-paced PROPERTIES LABELS sanitize)

# Scripts with what the real engines are known to do, in the form of the conformance recordings.
find_program(PHP_PROGRAM php REQUIRED)
file(GLOB rules CONFIGURE_DEPENDS rules/*.php)
add_test(NAME strategies-rules
         COMMAND ${PHP_PROGRAM} -n ${PROJECT_SOURCE_DIR}/tests/script/conformance.php
                 $<TARGET_FILE:cyclebench> ${rules})
