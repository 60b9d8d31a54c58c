set(BENCHMARK_ENABLE_TESTING OFF)
FetchContent_Declare(benchmark GIT_REPOSITORY https://github.com/google/benchmark.git
                     GIT_TAG v1.7.1 GIT_SHALLOW ON SYSTEM FIND_PACKAGE_ARGS)
FetchContent_MakeAvailable(benchmark)

sluice_add_program(generate generate.cpp)
sluice_add_program(loops loops.cpp)
target_link_libraries(loops PRIVATE benchmark::benchmark)

set(features aggregators buffers inputs joins)
foreach(program ${features})
  sluice_add_program(${program} features/${program}.cpp)
  target_link_libraries(${program} PRIVATE sluice::gzip sluice::zstd)
endforeach()
if(TARGET sluice::parquet)
  sluice_add_program(formats features/formats.cpp)
  target_link_libraries(formats PRIVATE sluice::json_lines sluice::parquet)
endif()
