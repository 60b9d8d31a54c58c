#pragma once

#include <aws/auth/auth.h>
#include <aws/common/byte_buf.h>
#include <aws/common/error.h>
#include <aws/common/string.h>
#include <aws/io/channel_bootstrap.h>
#include <aws/io/event_loop.h>
#include <aws/io/host_resolver.h>
#include <memory>
#include <string>
#include <string_view>

#include <sluice/support/error.hpp>

// Ownership and initialization for AWS's C libraries. They are initialized on first use and never
// cleaned up, since other code in the process may use them too.

namespace sluice::detail {

template <auto Release>
struct aws_deleter {
  void operator()(auto* object) const { Release(object); }
};

/// Owns one reference to an object of the libraries.
template <class T, auto Release>
using aws_ptr = std::unique_ptr<T, aws_deleter<Release>>;

/// Initializes the libraries. Every other call to them needs this one's result, or follows it.
inline aws_allocator* get_aws_allocator() {
  static aws_allocator* const allocator = [] {
    ::aws_auth_library_init(::aws_default_allocator());
    return ::aws_default_allocator();
  }();
  return allocator;
}

/// Throws the libraries' last error on this thread, unless `has_succeeded`.
inline void check_aws_call(bool has_succeeded, std::string_view action) {
  if (!has_succeeded) fail<io_error>("cannot {}: {}", action, ::aws_error_str(::aws_last_error()));
}

inline aws_byte_cursor to_aws_cursor(std::string_view text) {
  return ::aws_byte_cursor_from_array(text.data(), text.size());
}

inline std::string from_aws_cursor(aws_byte_cursor cursor) {
  return {cursor.ptr, cursor.ptr + cursor.len};
}

inline aws_ptr<aws_string, ::aws_string_destroy> to_aws_string(std::string const& text) {
  return aws_ptr<aws_string, ::aws_string_destroy>(
      ::aws_string_new_from_c_str(get_aws_allocator(), text.c_str()));
}

/// What the libraries' own connections need. The first call starts an event loop's thread.
inline aws_client_bootstrap* get_aws_bootstrap() {
  static aws_client_bootstrap* const bootstrap = [] {
    aws_event_loop_group_options loop_options{};
    loop_options.loop_count = 1;
    aws_host_resolver_default_options resolver_options{};
    resolver_options.max_entries = 4;
    resolver_options.el_group = ::aws_event_loop_group_new(get_aws_allocator(), &loop_options);
    check_aws_call(resolver_options.el_group != nullptr, "start the event loop of aws-c-io");
    aws_client_bootstrap_options options{};
    options.event_loop_group = resolver_options.el_group;
    options.host_resolver = ::aws_host_resolver_new_default(get_aws_allocator(), &resolver_options);
    aws_client_bootstrap* const created = ::aws_client_bootstrap_new(get_aws_allocator(), &options);
    check_aws_call(created != nullptr, "create the client bootstrap of aws-c-io");
    return created;
  }();
  return bootstrap;
}

}  // namespace sluice::detail
