set(examples count_and_sum db_benchmark fixed_width join reviews sessions stations sum tf_idf
             time_delta word_count)
if(TARGET sluice::regex)
  list(APPEND examples access_log)
  set(needs_access_log sluice::regex)
endif()

foreach(example ${examples})
  sluice_add_program(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE ${needs_${example}})
  set_target_properties(${example} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()
add_custom_target(examples DEPENDS ${examples})

# Never built. It gives clang-tidy all the examples as one file, with a name for each `main`.
list(TRANSFORM examples APPEND .cpp)
add_library(examples_to_lint OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(examples_to_lint PRIVATE sluice::sluice ${needs_access_log})
target_compile_definitions(examples_to_lint PRIVATE main=EXAMPLE_MAIN)
set_target_properties(examples_to_lint PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      UNITY_BUILD_UNIQUE_ID EXAMPLE_MAIN)
