FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.16.0
                     GIT_SHALLOW ON SYSTEM FIND_PACKAGE_ARGS)
FetchContent_MakeAvailable(Catch2)
include(Catch)
target_compile_definitions(sluice_runtime PRIVATE _GLIBCXX_ASSERTIONS)

set(SLUICE_JOINT_TEST_DIRECTORIES "" CACHE STRING "Directories whose tests compile together as one file")

# Makes a program of the tests in some directories. Each directory compiles as one file, which about halves the
# time to build and to lint.
function(sluice_add_tests name)
  list(TRANSFORM ARGN APPEND /*_test.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  sluice_add_program(${name} ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(GET directory FILENAME group)
    if(group IN_LIST SLUICE_JOINT_TEST_DIRECTORIES)
      set(group joint)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  target_link_libraries(${name} PRIVATE Catch2::Catch2WithMain)
  target_include_directories(${name} PRIVATE . ..)
  target_compile_definitions(${name} PRIVATE _GLIBCXX_ASSERTIONS SLUICE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                             SLUICE_BINARY_DIR="${PROJECT_BINARY_DIR}")
  catch_discover_tests(${name} PROPERTIES TIMEOUT 900 LABELS ${name} SKIP_REGULAR_EXPRESSION "skipped: ")
endfunction()

set(SLUICE_TEST_DIRECTORIES cli differential examples exchange execution expression operation operator pipe plan scheme spark support
    tap tools value workflow
    CACHE STRING "The directories whose tests are built")
sluice_add_tests(sluice_tests ${SLUICE_TEST_DIRECTORIES})
target_link_libraries(sluice_tests PRIVATE sluice::gzip sluice::zstd sluice::regex sluice::time_zone sluice::json_lines)
target_precompile_headers(sluice_tests PRIVATE support.hpp)
if(TARGET sluice::parquet)
  target_link_libraries(sluice_tests PRIVATE sluice::parquet)
  target_compile_definitions(sluice_tests PRIVATE SLUICE_TEST_PARQUET)
  add_test(NAME parquet_needs_no_runtime COMMAND ${CMAKE_NM} --undefined-only --demangle $<TARGET_FILE:sluice_parquet>)
  set_tests_properties(parquet_needs_no_runtime PROPERTIES FAIL_REGULAR_EXPRESSION "U sluice::")
endif()

if(SLUICE_BUILD_CLUSTER_TESTS)
  sluice_add_tests(cluster_tests cluster)
  target_link_libraries(cluster_tests PRIVATE sluice::remote sluice::gzip)
  sluice_add_tests(format_tests formats)
  target_link_libraries(format_tests PRIVATE sluice::json_lines sluice::parquet)
  sluice_add_program(cluster_flows cluster/flows.cpp)
  target_link_libraries(cluster_flows PRIVATE sluice::gzip)

  set_target_properties(sluice_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
  add_library(arrow_module MODULE formats/arrow_module.cpp)
  sluice_set_flags(arrow_module)
  target_link_libraries(arrow_module PRIVATE sluice::runtime)
  add_test(NAME arrow_peers COMMAND $ENV{SLUICE_PEERS_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/formats/arrow_peers.py $<TARGET_FILE:arrow_module>)
  add_test(NAME tpch COMMAND $ENV{SLUICE_PEERS_PYTHON} -m tpch.check $<TARGET_FILE_DIR:tpch> 0.02
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/benchmarks)
endif()

add_subdirectory(diagnostics)

option(SLUICE_TEST_USAGE "Test the manual and the package" ON)
sluice_add_program(released_job released/job.cpp)
if(SLUICE_TEST_USAGE)
  add_subdirectory(manual)
  add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check ${PROJECT_SOURCE_DIR})
  set_tests_properties(package PROPERTIES COST 100)  # It takes longest, and so starts first.
  add_test(NAME released COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/released/check ${PROJECT_SOURCE_DIR}
                                 $<TARGET_FILE:released_job> ${CMAKE_CXX_COMPILER})
  if(TARGET sluice::parquet)
    add_test(NAME sluice-run COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/sluice-run ${PROJECT_SOURCE_DIR} -DSLUICE_ARROW_ROOT=${SLUICE_ARROW_ROOT})
    set_tests_properties(sluice-run PROPERTIES COST 90)
  endif()
  add_test(NAME fetch COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/fetch ${PROJECT_SOURCE_DIR})
  set_tests_properties(released fetch PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")
endif()

# Never built. It gives clang-tidy the user's project of that test.
add_library(packaged_job OBJECT EXCLUDE_FROM_ALL package/job.cpp package/write.cpp)
target_link_libraries(packaged_job PRIVATE sluice::gzip sluice::runtime)
set_target_properties(packaged_job PROPERTIES UNITY_BUILD ON)
