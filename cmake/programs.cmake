# The flags for the project's own code. They stay off the exported targets.
function(sluice_set_flags name)
  target_link_libraries(${name} PRIVATE sluice::sluice)
  set_target_properties(${name} PROPERTIES CXX_STANDARD 23 CXX_EXTENSIONS OFF
                        COMPILE_WARNING_AS_ERROR ${SLUICE_WARNINGS_AS_ERRORS})
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow)
  # The macros of Catch2 and Arrow use __COUNTER__, which Clang reports where they are expanded.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>)
  # GCC compiles about a sixth faster if it collects no garbage below 1 GiB.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
endfunction()

# usage: sluice_add_program(NAME [HEADERS_ONLY] SOURCES...)
function(sluice_add_program name)
  cmake_parse_arguments(program HEADERS_ONLY "" "" ${ARGN})
  add_executable(${name} ${program_UNPARSED_ARGUMENTS})
  sluice_set_flags(${name})
  if(NOT program_HEADERS_ONLY)
    target_link_libraries(${name} PRIVATE sluice::runtime)
  endif()
endfunction()

# Makes a target that compiles several programs as one file, with a name for each entry point. Checking that costs much less
# than checking each. It is not built by default, and takes the programs' place in the compile commands.
function(sluice_add_joint_check name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL)
  foreach(program ${ARGN})
    get_target_property(sources ${program} SOURCES)
    get_target_property(libraries ${program} LINK_LIBRARIES)
    list(REMOVE_ITEM libraries remote_taps)
    target_sources(${name} PRIVATE ${sources})
    target_link_libraries(${name} PRIVATE ${libraries})
    set_target_properties(${program} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endforeach()
  sluice_set_flags(${name})
  target_compile_definitions(${name} PRIVATE main=PROGRAM_MAIN LLVMFuzzerTestOneInput=PROGRAM_MAIN)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 UNITY_BUILD_UNIQUE_ID PROGRAM_MAIN)
endfunction()
