file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/hosts/zend/")
add_library(cyclebench_strategies STATIC ${sources})
target_include_directories(cyclebench_strategies PUBLIC include PRIVATE .)

# Small structs are written field by field. Reading one back as a vector stalls the processor, which
# cost a fifth of the time outside the collector.
target_compile_options(cyclebench_strategies PUBLIC -fno-tree-slp-vectorize)
