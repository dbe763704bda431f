cyclebench_unit_test(tracing SOURCES test_tracing.c ../strategies/scripted.c
                     LIBRARIES workload-figures)
set_tests_properties(tracing PROPERTIES LABELS sanitize)
