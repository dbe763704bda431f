cyclebench_unit_test(apps-table SOURCES test_table.c LIBRARIES cyclebench_workloads)
set_tests_properties(apps-table PROPERTIES LABELS sanitize)
