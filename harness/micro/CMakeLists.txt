# cyclebench-micro. It alone needs a C++ compiler and Google Benchmark, so the rest of the project
# builds without them.

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  find_package(benchmark 1.6 QUIET)
endif()
if(NOT benchmark_FOUND)
  message(STATUS "cyclebench-micro is left out: it needs g++ and libbenchmark-dev")
  return()
endif()

add_executable(cyclebench-micro main.c fixture.c operations.c collections.c shapes.c shim.cpp)
target_compile_features(cyclebench-micro PRIVATE cxx_std_14)
target_link_libraries(cyclebench-micro PRIVATE cyclebench_workloads cyclebench_allocator
                                               benchmark::benchmark)

pkg_check_modules(BOEHM QUIET IMPORTED_TARGET bdw-gc>=8.2)
if(BOEHM_FOUND)
  target_sources(cyclebench-micro PRIVATE boehm.c)
  target_compile_definitions(cyclebench-micro PRIVATE MICRO_HAS_BOEHM)
  target_link_libraries(cyclebench-micro PRIVATE PkgConfig::BOEHM)
else()
  message(STATUS "cyclebench-micro will not time the Boehm collector: that needs libgc-dev")
endif()
