# A user's project, which `check` copies out of the checkout.
cmake_minimum_required(VERSION 4.4)
project(user LANGUAGES CXX)

if(SLUICE_URL)
  include(FetchContent)
  FetchContent_Declare(sluice GIT_REPOSITORY ${SLUICE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(sluice)
else()
  find_package(sluice 0.2 REQUIRED COMPONENTS gzip ${MORE_COMPONENTS})
endif()

add_executable(job job.cpp write.cpp)
target_link_libraries(job PRIVATE sluice::gzip ${MORE_TARGETS})
