file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(cyclebench_strategies STATIC ${sources})
target_include_directories(cyclebench_strategies PUBLIC include PRIVATE .)
