#pragma once

// Include this, in any one file of a program, to read and write both HDFS and S3. Link
// `sluice::remote` in CMake.

#include <sluice/hdfs.hpp>
#include <sluice/s3.hpp>
