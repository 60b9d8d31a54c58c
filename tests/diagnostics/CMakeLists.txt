# Each file is a job that compiles, and that must fail with one plain error under -DINVALID.
set(directories "$<TARGET_PROPERTY:sluice::sluice,INTERFACE_INCLUDE_DIRECTORIES>")
separate_arguments(compiler_arguments UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
set(compiler ${CMAKE_CXX_COMPILER} ${compiler_arguments} -std=c++23 -DSLUICE_LINKS_RUNTIME
    "-I$<JOIN:${directories},$<SEMICOLON>-I>")

add_test(NAME diagnostics/toolchain COMMAND ${PROJECT_SOURCE_DIR}/tests/package/toolchain ${PROJECT_SOURCE_DIR} ${compiler}
         COMMAND_EXPAND_LISTS)
set_tests_properties(diagnostics/toolchain PROPERTIES LABELS diagnostics)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_test(NAME diagnostics/reflection COMMAND_EXPAND_LISTS
           COMMAND ${compiler} -std=c++26 -freflection -fsyntax-only ${PROJECT_SOURCE_DIR}/tests/reflection/members.cpp)
  set_tests_properties(diagnostics/reflection PROPERTIES LABELS diagnostics)
endif()

# Both compilers take a precompiled header that lies beside the one named by -include.
set(header ${CMAKE_CURRENT_BINARY_DIR}/precompiled.hpp)
file(CONFIGURE OUTPUT ${header} CONTENT "#include <sluice/sluice.hpp>\n")
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(header_flags -fpch-instantiate-templates)
endif()
add_test(NAME diagnostics/precompile COMMAND ${compiler} -x c++-header ${header} -o ${header}.gch
         ${header_flags} COMMAND_EXPAND_LISTS)
set_tests_properties(diagnostics/precompile PROPERTIES FIXTURES_SETUP precompiled LABELS diagnostics)

file(GLOB jobs CONFIGURE_DEPENDS *.cpp)
foreach(job ${jobs})
  cmake_path(GET job STEM name)
  add_test(NAME diagnostics/${name} COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${job} ${compiler} -include ${header})
  set_tests_properties(diagnostics/${name} PROPERTIES FIXTURES_REQUIRED precompiled LABELS diagnostics)
endforeach()

list(TRANSFORM jobs PREPEND "-include;" OUTPUT_VARIABLE all_jobs)
add_test(NAME diagnostics/corrected COMMAND_EXPAND_LISTS
         COMMAND ${compiler} -include ${header} ${all_jobs} -fsyntax-only -x c++ /dev/null)
set_tests_properties(diagnostics/corrected PROPERTIES FIXTURES_REQUIRED precompiled LABELS diagnostics COST 50)

# Never built. It gives clang-tidy all the jobs as one file.
add_library(corrected_jobs OBJECT EXCLUDE_FROM_ALL ${jobs})
target_link_libraries(corrected_jobs PRIVATE sluice::runtime)
set_target_properties(corrected_jobs PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
