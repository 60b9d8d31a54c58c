// The date parsers against a plain reader and the C library's calendar.
#include <array>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <optional>
#include <string>

#include "fuzzing.hpp"

using namespace fuzzing;
using namespace sluice;

namespace {

/// Milliseconds since 1970 of yyyy/MM/dd HH:mm:ss.SSS, whose numbers may be unpadded.
std::optional<std::int64_t> plain_time(std::string_view text) {
  constexpr std::string_view separators = "// ::.";
  std::array<int, 6> parts{};
  std::string whole_seconds;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i == 3 && text.starts_with(' ')) text.remove_prefix(1);
    // Whole seconds need no fraction.
    if (i == 5 && !text.contains('.')) text = whole_seconds = std::string(text) + ".0";
    std::size_t const digits = text.find_first_not_of("0123456789");
    if ((i == 0 ? digits != 4 : digits < 1 || digits > 2) || text[digits] != separators[i])
      return std::nullopt;
    parts[i] = std::stoi(std::string(text.substr(0, digits)));
    text.remove_prefix(digits + 1);
  }
  std::string const fraction = std::string(text) + "00";
  if (text.empty() || !detail::all_digits(text) ||
      fraction.find_first_not_of('0', 3) != std::string::npos)
    return std::nullopt;

  std::tm time{};
  time.tm_year = parts[0] - 1900;
  time.tm_mon = parts[1] - 1;
  time.tm_mday = parts[2];
  time.tm_hour = parts[3];
  time.tm_min = parts[4];
  time.tm_sec = parts[5];
  std::int64_t const seconds = ::timegm(&time);  // It carries February 30 into March.
  if (parts != std::array{time.tm_year + 1900, time.tm_mon + 1, time.tm_mday, time.tm_hour,
                          time.tm_min, time.tm_sec})
    return std::nullopt;
  return seconds * 1000 + std::stoi(fraction.substr(0, 3));
}

/// Whatever is read must print as text that reads the same.
template <class T>
void check_round_trip(std::string const& text) {
  auto const found = read_field<T>(text);
  require(found == value_traits<T>::parse(text), "the two parsers differ");
  if (found) require(read_field<T>(printed(*found)) == found, "a misprinted date");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  std::string const text(data, data + size);
  if (detail::trimmed(text).size() != size) return -1;
  using stamp = timestamp<"yyyy/MM/dd HH:mm:ss.SSS">;
  auto const found = read_field<stamp>(text);
  require(
      plain_time(text) == (found ? std::optional(found->time_since_epoch().count()) : std::nullopt),
      "a wrong timestamp");

  check_round_trip<stamp>(text);
  check_round_trip<timestamp<"yyyyMMddHHmmssSSSSSSSSS">>(text);
  check_round_trip<timestamp<"EEE d/MMM/yyyy h:mm a Z">>(text);
  check_round_trip<timestamp<"yyyy-DDD kkmmX">>(text);
  check_round_trip<date_as<"dd.MM.yy">>(text);
  check_round_trip<timestamp<"dd/MMM/yyyy:HH:mm:ss Z">>(text);
  check_round_trip<std::chrono::sys_seconds>(text);
  check_round_trip<std::chrono::sys_time<std::chrono::nanoseconds>>(text);
  check_round_trip<epoch_seconds>(text);
  check_round_trip<epoch_time<std::chrono::milliseconds, std::chrono::milliseconds>>(text);
  check_round_trip<date>(text);
  check_round_trip<time_of_day>(text);
  return 0;
}
