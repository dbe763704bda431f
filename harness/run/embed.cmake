cyclebench_embed(cyclebench_harness php_driver ${CMAKE_CURRENT_LIST_DIR}/driver.php)
