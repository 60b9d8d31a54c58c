#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <sluice/schema/schema.hpp>
#include <sluice/scheme/log/log_cursor.hpp>
#include <sluice/scheme/log/log_escapes.hpp>
#include <sluice/scheme/log/log_scheme.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/types.hpp>

// The common and combined formats of Apache and nginx:
//   client identity user [time] "request" status bytes "referrer" "user agent"
namespace sluice::detail {

using access_log_fields =
    schema<optional_text<"virtual_host">, "client", optional_text<"identity">,
           optional_text<"user">, field<"time", timestamp<"dd/MMM/yyyy:HH:mm:ss Z">>,
           optional_text<"request">, optional_text<"method">, optional_text<"path">,
           optional_text<"protocol">, field<"status", int>,
           field<"bytes", std::optional<std::int64_t>>, optional_text<"referrer">,
           optional_text<"user_agent">, optional_text<"extra">>;

template <class Live>
class access_log_tokenizer {
 public:
  using raw_fields = access_log_fields;
  using line_fields = std::array<std::string_view, raw_fields::size>;

  explicit access_log_tokenizer(field_formats const& /*formats*/) {}

  static no_normalization make_normalizer(arena& /*scratch*/) { return {}; }

  [[gnu::always_inline]] static bool tokenize(std::string_view line, line_fields& fields,
                                              arena& scratch, row_error& error_slot) {
    log_cursor cursor(line);
    fields.fill(cursor.get_null());
    get<"client">(fields) = cursor.take_word();
    if (!cursor.skip("- - [") && !read_user(cursor, fields))
      return reject(line, "a client, an identity and a user before the time", error_slot);
    get<"time">(fields) = cursor.take_until<']'>();
    if (!cursor.skip("] \"") || !read_quoted<true>(cursor, get<"request">(fields), scratch) ||
        !cursor.skip(" "))
      return reject(line, "a request in quotes after the time", error_slot);
    if constexpr (only<Live, fields_of_request>::size != 0) split_request(fields);
    get<"status">(fields) = cursor.take_word();
    std::string_view const bytes = cursor.take_word();
    if (get<"status">(fields).size() != 3 || bytes.empty())
      return reject(line, "a status and a size after the request", error_slot);
    get<"bytes">(fields) = empty_if_dash(bytes);
    if (cursor.skip("\"")) {
      if (!read_quoted<has<Live, "referrer">>(cursor, get<"referrer">(fields), scratch) ||
          !cursor.skip(" \"") ||
          !read_quoted<has<Live, "user_agent">>(cursor, get<"user_agent">(fields), scratch) ||
          !(cursor.is_at_end() || cursor.skip(" ")))
        return reject(line, "a referrer and a user agent in quotes after the size", error_slot);
    }
    get<"extra">(fields) = cursor.get_rest();
    return true;
  }

 private:
  using fields_of_request = sluice::fields<"method", "path", "protocol">;

  template <literal Name>
  [[gnu::always_inline]] static std::string_view& get(line_fields& fields) {
    return fields[field_index<raw_fields, Name>];
  }

  template <bool IsDecoded>
  [[gnu::always_inline]] static bool read_quoted(log_cursor& cursor, std::string_view& field,
                                                 arena& scratch) {
    bool has_escape = false;
    if (!cursor.take_quoted(field, has_escape)) return false;
    field =
        IsDecoded && has_escape ? unescape_log_text(field, false, scratch) : empty_if_dash(field);
    return true;
  }

  /// A user's name may have spaces, and Apache's `vhost_combined` puts a host before the client.
  /// The identity, which is nearly always `-`, tells them apart.
  [[gnu::always_inline]] static bool read_user(log_cursor& cursor, line_fields& fields) {
    std::string_view identity = cursor.take_word();
    std::string_view user = cursor.take(cursor.get_rest().find(" ["));
    if (identity != "-" && user.contains(' ')) {
      // A list of forwarded addresses has commas.
      if (!user.starts_with("- ") || get<"client">(fields).ends_with(',')) return false;
      get<"virtual_host">(fields) = std::exchange(get<"client">(fields), identity);
      identity = user.substr(0, 1);
      user.remove_prefix(2);
    }
    get<"identity">(fields) = empty_if_dash(identity);
    // Apache writes an empty name as a pair of quotes.
    get<"user">(fields) = user == "\"\"" ? cursor.get_null() : empty_if_dash(user);
    return cursor.skip(" [");
  }

  /// Leaves all three null unless the request starts with a method and has a target. A target may
  /// have spaces.
  [[gnu::always_inline]] static void split_request(line_fields& fields) {
    log_cursor request(get<"request">(fields));
    std::string_view const method = request.take_word();
    std::string_view target = request.get_rest();
    if (method.empty() || target.empty() || any_byte(method, [](byte_vector bytes) {
          return (bytes - 'A' >= 26) & (bytes != '-') & (bytes != '_');
        }))
      return;
    constexpr std::size_t usual_size = std::string_view(" HTTP/1.1").size();
    std::size_t const end = target.size() > usual_size &&
                                    target.substr(target.size() - usual_size).starts_with(" HTTP/")
                                ? target.size() - usual_size
                                : target.rfind(" HTTP/");
    if (end != std::string_view::npos) {
      get<"protocol">(fields) = target.substr(end + 1);
      target = target.substr(0, end);
    }
    get<"method">(fields) = method;
    get<"path">(fields) = target;
  }

  [[gnu::cold]] static bool reject(std::string_view line, char const* expected,
                                   row_error& error_slot) {
    error_slot.set_reason(
        format_message("{} is not in the common or combined log format, which has {}. For another "
                       "format, use regex_parse",
                       excerpt(line), expected));
    return false;
  }
};

}  // namespace sluice::detail
