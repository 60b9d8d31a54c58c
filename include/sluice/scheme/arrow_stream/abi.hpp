#pragma once

#include <cstdint>

// The structs of Apache Arrow's C data and C stream interfaces. Their specification fixes the
// layouts, the names and the guards, which let several libraries define them in one program.
extern "C" {

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  char const* format;
  char const* name;
  char const* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  void const** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  char const* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

#endif
}

namespace sluice::detail {

/// Owns one of those structs, and releases it unless a consumer has moved it away.
template <class Struct>
struct arrow_owner {
  arrow_owner() = default;
  arrow_owner(arrow_owner const&) = delete;
  arrow_owner& operator=(arrow_owner const&) = delete;
  ~arrow_owner() {
    if (value.release != nullptr) value.release(&value);
  }

  Struct value{};
};

}  // namespace sluice::detail
