// Linked into the examples where libcurl is found, so that they take hdfs:// URIs, and s3:// URIs
// where aws-c-auth is found too.
#include <sluice/hdfs.hpp>

#ifdef WITH_S3
#include <sluice/s3.hpp>
#endif
