file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(cyclebench_workloads STATIC ${sources})
target_include_directories(cyclebench_workloads PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(cyclebench_workloads PUBLIC cyclebench_strategies m)

file(GLOB twins CONFIGURE_DEPENDS twins/*.php)
cyclebench_embed(cyclebench_workloads cb_twins ${twins})

file(GLOB apps CONFIGURE_DEPENDS apps/*.php)
cyclebench_embed(cyclebench_workloads cb_app_files ${apps} apps/packages.txt)
