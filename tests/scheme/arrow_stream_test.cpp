#include <sluice/arrow_stream.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("every type survives a round trip through an Arrow stream") {
  constexpr auto table =
      csv<field<"b", optional<bool>>, field<"i", std::int8_t>, field<"u", std::uint64_t>,
          field<"f", float>, field<"d", optional<decimal<2>>>, field<"w", wide_decimal<1>>,
          field<"day", date>, field<"t", timestamp<"yyyy-MM-dd HH:mm">>,
          field<"clock", time_of_day>, field<"wait", std::chrono::minutes>,
          field<"s", optional<std::string>>>;
  std::string text;
  for (int i = 0; i < 70; ++i) {
    text += fmt::format(
        "{}\t{}\t18446744073709551615\t0.1\t{}\t-{}.5\t1969-12-31\t2024-02-29 "
        "10:30\t23:59:59.5\t{}\t{}\n",
        i % 3 == 0   ? ""
        : i % 2 == 0 ? "true"
                     : "false",
        -i, i % 5 == 0 ? "" : "-1.25", std::string(37, '9'), i,
        std::string(static_cast<std::size_t>(i % 20), 'x'));
  }
  ArrowArrayStream stream =
      to_arrow(source(text_tap{"b\ti\tu\tf\td\tw\tday\tt\tclock\twait\ts\n" + text}, table),
               {.piece_bytes = 8000});
  auto const imported =
      from_arrow<field<"b", optional<bool>>, field<"i", int>, field<"u", std::uint64_t>,
                 field<"f", float>, field<"d", optional<decimal<2>>>, field<"w", wide_decimal<1>>,
                 field<"day", date>, field<"t", timestamp<"yyyy-MM-dd HH:mm">>,
                 field<"clock", time_of_day>, field<"wait", std::chrono::minutes>,
                 field<"s", optional<std::string>>>(&stream);
  CHECK(find_difference(get_output(imported, {.threads = 3, .piece_bytes = 450}), text) ==
        no_difference);
  CHECK_THAT(get_error([&] { get_output(imported); }), contains("only once"));
}

TEST_CASE(
    "an Arrow stream reports its producer's error, and a column that does not suit its field") {
  auto const read = [](std::string const& text) {
    ArrowArrayStream stream = to_arrow(source(text_tap{text}) | split<field<"n", int>>(','));
    return get_error([&] { get_output(from_arrow<field<"n", std::int8_t>>(&stream)); });
  };
  CHECK_THAT(read("1\nx\n"), contains("cannot read the Arrow stream") && contains("line 2"));
  CHECK_THAT(read("1\n2\n300\n"), contains("line 3") && contains("would be changed as int8"));
  ArrowArrayStream stream = to_arrow(rows<"n">({"1"}));
  CHECK_THROWS_AS(get_output(from_arrow<field<"n", std::int8_t>>(&stream)), schema_error);
}

TEST_CASE("an Arrow timestamp that is finer than its field's pattern is a row error") {
  ArrowArrayStream stream = to_arrow(rows({"2024-01-01 10:00:00", "2024-01-01 10:00:30"}) |
                                     split<field<"t", std::chrono::sys_seconds>>(','));
  CHECK_THAT(
      get_error(
          [&] { get_output(from_arrow<field<"t", timestamp<"yyyy-MM-dd HH:mm">>>(&stream)); }),
      contains("line 2") && contains("changed as a timestamp in the pattern yyyy-MM-dd HH:mm"));
}
