#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <sluice/support/bytes.hpp>

// The values of flags of a `std::chrono::duration` type, such as `90s` or `1.5h`.
namespace sluice::detail {

inline constexpr std::string_view duration_value_name = "DURATION";
inline constexpr std::string_view duration_unit_list = "ns, us, ms, s, min, h or d";

/// The length of a tick in seconds, as a fraction in lowest terms.
struct tick_period {
  std::uint64_t numerator;
  std::uint64_t denominator;

  bool operator==(tick_period const&) const = default;
};

/// A plural such as `minutes`, or `ticks of 1/30 s`.
std::string describe_period(tick_period period);

/// A duration type, whose counts have at most 64 bits.
struct duration_type {
  tick_period period;
  int128 min_count;
  int128 max_count;
};

/// The exact number of ticks in `text`, which without a unit is that number. Throws `usage_error`
/// if `type` cannot hold it.
int128 parse_tick_count(std::string_view flag_name, std::string_view text,
                        duration_type const& type);

}  // namespace sluice::detail
