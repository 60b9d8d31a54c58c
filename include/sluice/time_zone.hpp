#pragma once

// Named time zones. It needs CCTZ: link `-lcctz`, or `sluice::time_zone` in CMake. The zones come
// from the system's database (Debian's tzdata).

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>

#include <cctz/time_zone.h>

#include <sluice/schema/field.hpp>
#include <sluice/sluice.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/toolchain.hpp>
#include <sluice/value/datetime/date_pattern.hpp>
#include <sluice/value/datetime/date_resolution.hpp>
#include <sluice/value/datetime/timestamp.hpp>

namespace sluice {

namespace detail {

/// Copies `pattern` to `output`, without an offset, a quoted Z, UTC or GMT, and the space before
/// one. Returns the size of the copy.
constexpr std::size_t copy_without_offset(std::string_view pattern, char* output) {
  std::size_t size = 0;
  for (bool is_quoted = false; !pattern.empty();) {
    bool const is_offset_letter = !is_quoted && std::string_view("ZXz").contains(pattern[0]);
    if (is_offset_letter) pattern.remove_prefix(1);
    if (is_offset_letter || (!is_quoted && (consume(pattern, "'Z'") || consume(pattern, "'UTC'") ||
                                            consume(pattern, "'GMT'")))) {
      if (size > 0 && output[size - 1] == ' ') --size;
      continue;
    }
    is_quoted = is_quoted != (pattern[0] == '\'');
    output[size++] = pattern[0];
    pattern.remove_prefix(1);
  }
  return size;
}

template <literal Pattern>
inline constexpr auto without_offset = [] {
  // NOLINTNEXTLINE(*-avoid-c-arrays): a literal is constructed from one.
  char text[copy_without_offset(Pattern.view(), auto(Pattern).chars) + 1]{};
  auto copy = Pattern;
  std::copy_n(copy.chars, copy_without_offset(Pattern.view(), copy.chars), text);
  return literal(text);
}();

}  // namespace detail

class time_zone {
 public:
  /// An IANA name, such as `Asia/Tokyo`. The machine's own setting is rejected, since no result may
  /// depend on it.
  explicit time_zone(std::string const& name) {
    if (name.empty() || name == "localtime" || !cctz::load_time_zone(name, &zone_)) {
      detail::fail("there is no time zone called {}", detail::excerpt(name));
    }
  }

  [[nodiscard]] std::chrono::seconds offset_at(std::chrono::sys_seconds time) const {
    return std::chrono::seconds(zone_.lookup(time).offset);
  }

  /// The instant at which the zone's clocks show `shown`. Where they skip it or show it twice, the
  /// offset from before the change counts: 02:30 in a gap of an hour is 03:30, and a repeated time
  /// is the first.
  [[nodiscard]] std::chrono::sys_seconds instant_of(std::chrono::sys_seconds shown) const {
    return zone_.lookup(cctz::civil_second() + shown.time_since_epoch().count()).pre;
  }

  [[nodiscard]] std::string get_state() const { return zone_.name(); }

 private:
  cctz::time_zone zone_;
};

/// A function for `derive` that turns an instant into what a zone's clocks show. The result's
/// pattern has no offset, since it would print as UTC's.
struct to_local {
  time_zone zone;

  [[nodiscard]] auto get_state() const { return std::tie(zone); }

  template <literal Pattern>
  timestamp<detail::without_offset<Pattern>> operator()(timestamp<Pattern> const& time) const {
    return detail::make_shifted_time<timestamp<detail::without_offset<Pattern>>>(
        time + zone.offset_at(std::chrono::floor<std::chrono::seconds>(time)));
  }
};

/// The inverse: for timestamps that were read without an offset from a zone's clocks.
struct from_local {
  time_zone zone;

  [[nodiscard]] auto get_state() const { return std::tie(zone); }

  template <literal Pattern>
  timestamp<Pattern> operator()(timestamp<Pattern> const& shown) const {
    static_assert(detail::compiled_pattern<Pattern>.uses("ZXz") == 0,
                  "sluice: a timestamp whose pattern has an offset is an instant already. Remove "
                  "from_local.");
    auto const whole = std::chrono::floor<std::chrono::seconds>(shown);
    return detail::make_shifted_time<timestamp<Pattern>>(shown + (zone.instant_of(whole) - whole));
  }
};

}  // namespace sluice
