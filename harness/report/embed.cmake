cyclebench_embed(cyclebench_harness report_files ${CMAKE_CURRENT_LIST_DIR}/style.gp
                 ${CMAKE_CURRENT_LIST_DIR}/page.css)
