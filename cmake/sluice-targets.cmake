# Makes Sluice's targets, for the headers in SLUICE_INCLUDE_DIR. The project and its installed package both use this.
if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
   OR (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
  message(FATAL_ERROR "Sluice requires GCC 16 or Clang 22, but ${CMAKE_CXX_COMPILER} is version "
                      "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to a newer compiler, and use a new build directory.")
endif()

include(FetchContent)
find_package(Threads REQUIRED)

add_library(sluice::sluice INTERFACE IMPORTED GLOBAL)
target_compile_features(sluice::sluice INTERFACE cxx_std_23)
target_include_directories(sluice::sluice INTERFACE ${SLUICE_INCLUDE_DIR})
target_link_libraries(sluice::sluice INTERFACE ${CMAKE_THREAD_LIBS_INIT})

# The core needs headers only. Each library is found on the system, or else fetched at a pinned tag.
function(sluice_use_headers name header repository tag directory)
  find_path(SLUICE_${name}_INCLUDE_DIR ${header})
  set(found ${SLUICE_${name}_INCLUDE_DIR})
  if(NOT found)
    message(STATUS "Sluice: fetching ${name} ${tag}, since ${header} was not found")
    # A source directory that does not exist keeps the library's own build out of ours.
    FetchContent_Declare(sluice_${name} GIT_REPOSITORY https://github.com/${repository}.git
                         GIT_TAG ${tag} GIT_SHALLOW ON SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(sluice_${name})
    set(found ${sluice_${name}_SOURCE_DIR}/${directory})
  endif()
  target_include_directories(sluice::sluice SYSTEM INTERFACE ${found})
endfunction()

sluice_use_headers(hana boost/hana.hpp boostorg/hana boost-1.92.0 include)
sluice_use_headers(sort boost/sort/pdqsort/pdqsort.hpp boostorg/sort boost-1.92.0 include)
sluice_use_headers(type_traits boost/type_traits.hpp boostorg/type_traits boost-1.92.0 include)
sluice_use_headers(config boost/config.hpp boostorg/config boost-1.92.0 include)
sluice_use_headers(range_v3 range/v3/version.hpp ericniebler/range-v3 0.12.0 include)
sluice_use_headers(fmt fmt/compile.h fmtlib/fmt 12.2.0 include)
sluice_use_headers(fast_float fast_float/fast_float.h fastfloat/fast_float v8.4.0 include)
sluice_use_headers(xxhash xxhash.h Cyan4973/xxHash v0.8.3 .)

# The code that is the same in every job, which is built only for a program that links it.
add_library(sluice_runtime STATIC EXCLUDE_FROM_ALL ${SLUICE_INCLUDE_DIR}/sluice/runtime.cpp)
add_library(sluice::runtime ALIAS sluice_runtime)
set_target_properties(sluice_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES OFF)
target_link_libraries(sluice_runtime PUBLIC sluice::sluice)
target_compile_definitions(sluice_runtime INTERFACE SLUICE_LINKS_RUNTIME)
# Without it, position-independent code cannot inline one function of the runtime into another.
target_compile_options(sluice_runtime PRIVATE -fno-semantic-interposition)

# A feature that links a library has its own header and target, which exists if the library is found.
macro(sluice_add_feature feature header library)
  set(sluice_${feature}_NEEDS "${header} and lib${library}")
  find_path(SLUICE_${feature}_INCLUDE_DIR ${header})
  find_library(SLUICE_${feature}_LIBRARY ${library})
  if(SLUICE_${feature}_INCLUDE_DIR AND SLUICE_${feature}_LIBRARY)
    add_library(sluice::${feature} INTERFACE IMPORTED GLOBAL)
    target_include_directories(sluice::${feature} INTERFACE ${SLUICE_${feature}_INCLUDE_DIR})
    target_link_libraries(sluice::${feature} INTERFACE sluice::sluice ${SLUICE_${feature}_LIBRARY})
  endif()
  list(APPEND SLUICE_LINKED_FEATURES ${feature}=${library})
endmacro()

sluice_add_feature(gzip isa-l/igzip_lib.h isal)
sluice_add_feature(zstd zstd.h zstd)
sluice_add_feature(regex pcre2.h pcre2-8)
sluice_add_feature(time_zone cctz/time_zone.h cctz)
sluice_add_feature(json_lines simdjson.h simdjson)
find_path(SLUICE_property_tree_INCLUDE_DIR boost/property_tree/ptree.hpp)
if(SLUICE_property_tree_INCLUDE_DIR)
  sluice_add_feature(hdfs curl/header.h curl)
endif()
set(sluice_hdfs_NEEDS "libcurl 7.87 or later, and Boost.PropertyTree")
if(TARGET sluice::hdfs)
  target_include_directories(sluice::hdfs INTERFACE ${SLUICE_property_tree_INCLUDE_DIR})
endif()

# S3 needs what HDFS needs, and AWS's C libraries.
set(sluice_s3_NEEDS "${sluice_hdfs_NEEDS}, and aws-c-auth 1.0. SLUICE_AWS_ROOT can say where aws-c-auth is")
set(sluice_remote_NEEDS "${sluice_s3_NEEDS}")
set(SLUICE_AWS_ROOT "" CACHE PATH "Where aws-c-auth is installed, if CMake would not find it")
set(SLUICE_AWS_LIBRARIES aws-c-auth aws-c-sdkutils aws-c-http aws-c-io aws-c-common)
find_path(SLUICE_s3_INCLUDE_DIR aws/auth/credentials.h HINTS ${SLUICE_AWS_ROOT}/include)
find_library(SLUICE_s3_LIBRARY libaws-c-auth.so HINTS ${SLUICE_AWS_ROOT}/lib)
if(TARGET sluice::hdfs AND SLUICE_s3_INCLUDE_DIR AND SLUICE_s3_LIBRARY)
  cmake_path(GET SLUICE_s3_LIBRARY PARENT_PATH sluice_aws_directory)
  list(TRANSFORM SLUICE_AWS_LIBRARIES REPLACE ".+" "${sluice_aws_directory}/lib\\0.so" OUTPUT_VARIABLE sluice_aws_files)
  # A process has one OpenSSL. That of a conda prefix must be loaded before libcurl loads the system's older one.
  file(GLOB sluice_openssl_files ${sluice_aws_directory}/libssl.so ${sluice_aws_directory}/libcrypto.so)
  string(JOIN , sluice_aws_flags --push-state --no-as-needed ${sluice_aws_files} ${sluice_openssl_files} --pop-state
         -rpath ${sluice_aws_directory})
  add_library(sluice::s3 INTERFACE IMPORTED GLOBAL)
  target_include_directories(sluice::s3 INTERFACE ${SLUICE_s3_INCLUDE_DIR})
  target_link_libraries(sluice::s3 INTERFACE sluice::hdfs LINKER:${sluice_aws_flags})
  add_library(sluice::remote INTERFACE IMPORTED GLOBAL)
  target_link_libraries(sluice::remote INTERFACE sluice::hdfs sluice::s3)
endif()

# Parquet is the one feature with a source file, which is built only for a program that links it.
set(sluice_parquet_NEEDS "Apache Arrow 25, with Parquet. SLUICE_ARROW_ROOT can say where it is")
set(SLUICE_ARROW_ROOT "" CACHE PATH "Where Apache Arrow is installed, if CMake would not find it")
find_path(SLUICE_parquet_INCLUDE_DIR parquet/file_reader.h HINTS ${SLUICE_ARROW_ROOT}/include)
find_library(SLUICE_parquet_LIBRARY parquet HINTS ${SLUICE_ARROW_ROOT}/lib)
find_library(SLUICE_arrow_LIBRARY arrow HINTS ${SLUICE_ARROW_ROOT}/lib)
if(SLUICE_parquet_INCLUDE_DIR AND SLUICE_parquet_LIBRARY AND SLUICE_arrow_LIBRARY)
  add_library(sluice_parquet STATIC EXCLUDE_FROM_ALL ${SLUICE_INCLUDE_DIR}/sluice/scheme/parquet/arrow.cpp)
  add_library(sluice::parquet ALIAS sluice_parquet)
  set_target_properties(sluice_parquet PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES OFF)
  target_include_directories(sluice_parquet SYSTEM PRIVATE ${SLUICE_parquet_INCLUDE_DIR})
  # They are linker flags, or CMake would warn that a conda prefix hides each system library that it also holds.
  cmake_path(GET SLUICE_parquet_LIBRARY PARENT_PATH sluice_arrow_directory)
  target_link_libraries(sluice_parquet PUBLIC sluice::sluice
      INTERFACE LINKER:${SLUICE_parquet_LIBRARY},${SLUICE_arrow_LIBRARY},-rpath,${sluice_arrow_directory})
endif()
