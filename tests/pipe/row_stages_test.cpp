#include <chrono>

#include <range/v3/view/iota.hpp>

#include <sluice/regex.hpp>
#include <sluice/time_zone.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("rows can be reshaped, and nulls filled or dropped") {
  auto const pipe =
      split<"a", field<"b", optional<unsigned>>, field<"c", optional<std::string>>, "d">(',') |
      fill_null<"b">(0) | drop_nulls<"c"> | insert<"e">("new") | rename_field<"a", "z"> |
      discard<"d">;
  auto const result = collect(source(text_tap{"x,,y,1\nw,2,,3\n"}) | pipe);
  STATIC_REQUIRE(std::is_same_v<decltype(result)::value_type::schema_type,
                                columns<column<"z", std::string>, column<"b", unsigned>,
                                        column<"c", std::string>, column<"e", std::string>>>);
  CHECK(get_output(rows(result)) == "x\t0\ty\tnew\n");
}

namespace {
struct is_empty_string {
  bool operator()(std::string const& text) const { return text.empty(); }
  bool operator()(auto const& other) const = delete;
};
}  // namespace

TEST_CASE("a function that rejects views is given strings") {
  CHECK(get_output(rows({"a", ""}) | filter<"line">(is_empty_string{})) == "\n");
}

TEST_CASE("a null decimal is filled with a constant that it holds exactly") {
  auto const prices =
      source(text_tap{"a,\nb,2\n"}) | split<"key", field<"price", optional<decimal<2>>>>(',');
  CHECK(get_output(prices | fill_null<"price">(0.1)) == "a\t0.10\nb\t2.00\n");
  CHECK_THAT(get_error([&] { return get_output(prices | fill_null<"price">(0.125)); }),
             contains("too many digits"));
}

TEST_CASE("a name that is used again gives its newest value, in narrow and wide rows") {
  auto const reshape = derive<"a">([](int a) { return std::to_string(a) + "!"; }) |
                       derive<"sum", from<"b", "c">>([](int b, int c) { return b + c; }) |
                       discard<"b"> | rename_field<"c", "b"> |
                       filter<"b", "b">([](int x, int y) { return x + y != 0; }) |
                       rename_field<"sum", "c"> | derive<"c">([](int c) { return c / 2.0; });
  CHECK(run_through(split<field<"a", int>, field<"b", int>, field<"c", int>>(',') | reshape,
                    "1,2,3\n4,5,0\n") == "1!\t3\t2.5\n");
  auto const wide = split<field<"a", int>, "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
                          field<"b", int>, field<"c", int>>(',');
  CHECK(run_through(wide | reshape, "1,d,e,f,g,h,i,j,k,l,m,2,3\n") ==
        "1!\td\te\tf\tg\th\ti\tj\tk\tl\tm\t3\t2.5\n");
}

TEST_CASE("a failed assertion shows each of its fields once, in the row's order") {
  auto const rule = assert_that<"b", "a", "b">("holds", [](auto, auto, auto) { return false; });
  CHECK_THAT(get_error([&] { run_through(split<"a", "b", "c">(',') | rule, "1,2,3\n"); }),
             Catch::Matchers::EndsWith("fails for a=\"1\" b=\"2\""));
}

TEST_CASE("convert changes no value, and round_to rounds halves away from zero") {
  using minute = timestamp<"yyyy-MM-dd HH:mm">;
  auto const pipe =
      split<"a", field<"b", double>, field<"c", minute>>(';') |
      convert<field<"a", optional<decimal<3>>>, field<"b", int>, field<"c", date_as<"d MMM yy">>>(
          {.decimal_mark = ','}) |
      round_to<1, "a">;
  CHECK(run_through(pipe, "-1,25;4;2024-02-03 00:00\n;-1e3;2024-02-03 00:00\n") ==
        "-1.3\t4\t3 Feb 24\n\t-1000\t3 Feb 24\n");
  CHECK_THAT(get_error([&] { run_through(pipe, "1;1.5;2024-02-03 00:00\n"); }),
             contains("line 1: field \"b\": \"1.5\" is not a whole number"));
  CHECK_THAT(get_error([&] { run_through(pipe, "1;1;2024-02-03 00:01\n"); }), contains("cut_to"));
  CHECK(get_output(rows<"x">({150000.F, -20000.125F, 9999.999F, 1.005F}) | round_to<2, "x">) ==
        "150000\n-20000.13\n10000\n1.01\n");
  CHECK(get_output(rows<"x">({22517998136852.484, 3000000000000.125}) | round_to<2, "x">) ==
        "22517998136852.48\n3000000000000.13\n");
  CHECK(get_output(rows<"x">({1.005, -2.675, 0.004, -0.004, 1e300}) | round_to<2, "x">) ==
        "1.01\n-2.68\n0\n0\n1e+300\n");
}

TEST_CASE("splitting text into rows equals a plain loop") {
  random_generator random(22);
  std::vector<std::string> lines(300);
  std::string expected;
  for (auto& line : lines) {
    bool in_word = false;
    for (auto count = random.below(120); count > 0; --count) {
      auto const draw = random.below(12);
      std::string const part =
          std::array{" ", ",", "、", "。", "a"}[std::min<std::size_t>(draw, 4)];
      line += part;
      if (draw > 2) expected += part;
      if (std::exchange(in_word, draw > 2) && draw <= 2) expected += '\n';
    }
    if (in_word) expected += '\n';
  }
  CHECK(find_difference(get_output(rows(lines) | split_into_rows<"line">(" 、,")), expected) ==
        no_difference);
}

TEST_CASE("unique keeps the first row of each key") {
  auto const pairs = source(text_tap{"b,1\na,2\nb,3\na,2\n"}) | split<"key", field<"n", int>>(',');
  CHECK(get_output(pairs | unique<"key">, {.threads = 3, .piece_bytes = 4}) == "a\t2\nb\t1\n");
  CHECK(get_output(pairs | unique<>) == "a\t2\nb\t1\nb\t3\n");
}

TEST_CASE("limit stops reading, unless another branch needs more") {
  std::string const text = "a,1\nb,2\nc,3\nd,bad\n";
  auto const pairs = split<"key", field<"n", int>>(',');
  auto const first = [&](std::uint64_t count) {
    return get_outcome_at_every_boundary(
        [&](text_tap const& tap) { return source(tap) | pairs | limit(count); }, text);
  };
  CHECK(first(0).empty());
  CHECK(first(3) == "a\t1\nb\t2\nc\t3\n");
  CHECK_THAT(first(4), contains("line 4"));

  std::string head;
  std::string count;
  run(rows<"n">(ranges::views::iota(0, 5000)) |
          branch(limit(2) | sink(string_tap{&head}),
                 group_by<> | every<Count> | sink(string_tap{&count})),
      {.threads = 4, .piece_bytes = 640});
  CHECK(head + count == "0\n1\n5000\n");
}

TEST_CASE("a sample depends only on its seed, and debug_print shows each row") {
  auto const numbers = rows<"n">(ranges::views::iota(0, 20'000));
  auto const tenth = collect(numbers | sample(0.1, 7));
  CHECK(tenth.size() > 1850);
  CHECK(tenth.size() < 2150);
  CHECK(collect(numbers | sample(0.1, 7), {.threads = 5, .piece_bytes = 640}) == tenth);
  CHECK(collect(numbers | sample(0.1, 8)) != tenth);

  temporary_directory const directory;
  std::FILE* const log = std::fopen((directory / "log").c_str(), "w");
  REQUIRE(log != nullptr);
  CHECK(get_output(numbers | debug_print("seen", log) | limit(2)) == "0\n1\n");
  REQUIRE(std::fclose(log) == 0);
  CHECK(directory.read("log") == "seen: n=\"0\"\nseen: n=\"1\"\n");
}

TEST_CASE("dates are cut and taken apart, in UTC or in a named zone") {
  using namespace std::chrono;
  using moment = timestamp<"yyyy-MM-dd HH:mm">;
  auto const at = [](char const* text) {
    return value_traits<moment>::parse(text).value_or(moment{});
  };
  moment const sunday = at("2021-01-03 23:45");
  CHECK(std::array{part_of<calendar::year>(sunday), part_of<calendar::month>(sunday),
                   part_of<calendar::week>(sunday), part_of<calendar::week_year>(sunday),
                   part_of<calendar::weekday>(sunday), part_of<calendar::day>(sunday),
                   part_of<calendar::hour>(sunday), part_of<calendar::minute>(sunday)} ==
        std::array{2021, 1, 53, 2020, 7, 3, 23, 45});
  CHECK(cut_to<calendar::week>(sunday) == sys_days(2020y / 12 / 28));
  CHECK(cut_to<calendar::year>(at("1969-07-20 20:17")) == sys_days(1969y / 1 / 1));

  sluice::time_zone const kolkata("Asia/Kolkata");
  CHECK(get_output(rows<"t">({sunday}) |
                   derive<"day", from<"t">>(cut_to<calendar::day>.in(kolkata)) |
                   derive<"t">(cut_to<calendar::hour>.in(kolkata)) |
                   derive<"plain", from<"t">>([](sys_time<milliseconds> time) {
                     return floor<seconds>(time);
                   })) == "2021-01-03 23:30\t2021-01-04\t2021-01-03T23:30:00Z\n");

  sluice::time_zone const berlin("Europe/Berlin");
  CHECK(to_local{berlin}(at("2024-07-01 10:00")) == at("2024-07-01 12:00"));
  CHECK(from_local{berlin}(at("2024-03-31 02:30")) == at("2024-03-31 01:30"));
  CHECK(from_local{berlin}(at("2024-10-27 02:30")) == at("2024-10-27 00:30"));
  CHECK_THAT(get_error([] { return sluice::time_zone("Mars/Olympus"); }),
             contains("no time zone called"));
}

TEST_CASE("regular expressions parse, split, filter, replace and match") {
  auto const parse = regex_parse<"name", field<"n", optional<int>>>("^(.)\\w*(?:=(\\S+))?$",
                                                                    {.null_values = {"-"}});
  CHECK(run_through(parse, "ab=1\n\né=-\nc\n") == "a\t1\né\t\nc\t\n");
  CHECK_THAT(get_error([&] { run_through(parse, "a=1\na b\n"); }),
             contains("line 2: \"a b\" does not match"));
  CHECK(run_through(split<"a">(',') | regex_filter<"a">("(*NOTEMPTY)a*"), "b\né\nba\n") == "ba\n");
  CHECK(run_through(regex_split<"a", "b">("\\s*;\\s*") | regex_exclude<"a">("^#") |
                        regex_replace<"b">("(\\d)", "<$1$1$1$1$1$1$1$1>"),
                    "x ; 1; 2\n#;3\ny;z\n") == "x\t<11111111>; <22222222>\ny\tz\n");
  CHECK(get_output(rows({"a1é22", ""}) | regex_matches<"line">("\\d*") | join_fields<>) ==
        "\n1\n\n22\n\n\n");
  CHECK(get_output(rows({",a,,b"}) | regex_split_into_rows<"line">(",")) == "a\nb\n");

  CHECK_THAT(get_error([] { regex_parse<"a">("(a"); }), contains("missing closing parenthesis"));
  CHECK_THAT(get_error([] { regex_parse<"a">("(a)(b)"); }), contains("has 2 groups"));
  CHECK_THAT(get_error([] {
               run_through(regex_parse<"name", field<"n", optional<int>>>("^(a+)+(b+)+$"),
                           std::string(60, 'a') + "b!\n");
             }),
             contains("backtracks too much"));
}

TEST_CASE("unpivot gives a row for each field, with its name and value") {
  auto const wide = source(text_tap{"a,1,2\nb,,4\n"}) |
                    split<"key", field<"jan", optional<int>>, field<"feb", optional<int>>>(',');
  CHECK(get_output(wide | unpivot<"month", "n", "jan", "feb">) ==
        "a\tjan\t1\na\tfeb\t2\nb\tjan\t\nb\tfeb\t4\n");
}

TEST_CASE("a field keeps no part of a time that its pattern does not print") {
  using namespace std::chrono_literals;
  using hour = timestamp<"yyyy-MM-dd HH">;
  using month = date_as<"yyyy-MM">;
  auto const times = rows({"1969-12-31 10:05", "1969-12-31 10:55", "1969-12-01 11:00"}) |
                     split<field<"t", timestamp<"yyyy-MM-dd HH:mm">>>(',');
  auto const count_by = [&](auto function) {
    return get_output(times | derive<"t">(function) | group_by<"t"> | every<Count>);
  };
  CHECK(count_by([](auto time) { return hour(time); }) == "1969-12-01 11\t1\n1969-12-31 10\t2\n");
  CHECK(count_by([](auto time) { return optional(month(floor<std::chrono::days>(time))); }) ==
        "1969-12\t3\n");
  CHECK(get_output(rows<"t">({hour() + 1h, hour(hour() + 90min)}) | unique<"t">) ==
        "1970-01-01 01\n");
}

TEST_CASE("a zone's offset that a pattern cannot show is a row error") {
  auto const hours = rows({"2024-01-01 10"}) | split<field<"t", timestamp<"yyyy-MM-dd HH">>>(',');
  auto const check_zones = [&](auto make_function, std::string const& expected_in_tokyo) {
    auto const convert_in = [&](std::string const& zone) {
      return get_output(hours | derive<"t">(make_function(sluice::time_zone(zone))));
    };
    CHECK(convert_in("Asia/Tokyo") == expected_in_tokyo);
    CHECK_THAT(get_error([&] { convert_in("Asia/Kolkata"); }), contains("pattern with HH and mm"));
  };
  check_zones([](auto zone) { return to_local{zone}; }, "2024-01-01 19\n");
  check_zones([](auto zone) { return from_local{zone}; }, "2024-01-01 01\n");
  check_zones([](auto zone) { return cut_to<calendar::hour>.in(zone); }, "2024-01-01 10\n");
}

TEST_CASE("a local time is not printed with the offset of UTC") {
  CHECK(run_through(split<field<"time", timestamp<"yyyy-MM-dd HH:mm:ss Z">>>(',') |
                        derive<"time">(to_local{sluice::time_zone("Asia/Tokyo")}),
                    "2024-05-01 12:05:03 +0200\n") == "2024-05-01 19:05:03\n");
}
