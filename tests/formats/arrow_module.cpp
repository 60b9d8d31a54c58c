// A shared library for arrow_peers.py.
#include <chrono>
#include <cstdint>
#include <exception>
#include <iostream>
#include <optional>

#include <sluice/arrow_stream.hpp>

using namespace sluice;

/// Makes `output` a stream of the rows of `input` whose `i` is not 0. It returns 1 on an error.
extern "C" int filter_batches(ArrowArrayStream* input, ArrowArrayStream* output) try {
  using std::optional;
  *output = to_arrow(
      from_arrow<field<"i", std::int16_t>, field<"b", optional<bool>>, field<"u", std::uint64_t>,
                 field<"f", float>, field<"d", optional<decimal<2>>>, field<"w", wide_decimal<1>>,
                 field<"day", date>, field<"t", std::chrono::sys_time<std::chrono::microseconds>>,
                 field<"clock", time_of_day>, field<"s", optional<std::string>>, "label">(input) |
      filter("i"_f != 0));
  return 0;
} catch (std::exception const& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
