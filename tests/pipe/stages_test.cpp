#include <range/v3/view/iota.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

auto nullable_pairs() { return split<"key", field<"x", optional<int>>>(','); }
constexpr char const* with_null = "a,5\nb,\nc,2000\n";

bool is_short(std::string const& text) { return text.size() < 2; }

}  // namespace

TEST_CASE("a null drops the row in filter, unless the parameter is optional") {
  CHECK(run_through(nullable_pairs() | filter<"x">([](auto x) { return x < 1000; }), with_null) ==
        "a\t5\n");
  auto const is_missing = [](auto /*key*/, optional<int64_t> const& x) { return !x; };
  CHECK(run_through(nullable_pairs() | filter<"key", "x">(is_missing), with_null) == "b\t\n");
}

TEST_CASE("a null gives null in derive, unless the parameter is optional") {
  auto const pipe = nullable_pairs() | derive<"half", from<"x">>([](double x) { return x / 2; }) |
                    derive<"x">([](optional<int> x) { return x.value_or(-1); });
  CHECK(run_through(pipe, with_null) == "a\t5\t2.5\nb\t-1\t\nc\t2000\t1000\n");
}

TEST_CASE("functions may take and return std::string") {
  auto const shout = [](std::string const& line) { return line + std::string(30, '!'); };
  auto const start = [](std::string const& line) { return std::string_view(line).substr(0, 20); };
  auto const pipe = filter<"line">(is_short) | derive<"line">(shout) | derive<"line">(start);
  CHECK(get_output(rows({"b", "long", "a"}) | pipe | sort_by<"line">) ==
        "a!!!!!!!!!!!!!!!!!!!\nb!!!!!!!!!!!!!!!!!!!\n");
}

TEST_CASE("a field that nothing uses is neither converted nor derived") {
  auto const pipe = split<"key", field<"unused", int>>(',') |
                    derive<"never", from<"unused">>([](int) -> int { throw error("derived"); }) |
                    group_by<"key"> | every<Count>;
  CHECK(run_through(pipe, "a,not a number\n") == "a\t1\n");
  CHECK_THAT(get_error([&] { run_through(pipe, "a\n"); }), contains("expected 2 fields"));
}

TEST_CASE("pipes are values that can be joined in any grouping and run again") {
  auto const odd = filter<"n">([](int n) { return n % 2 == 1; });
  auto const total = every<Count> | every<Sum<"n">>;
  auto const numbers = rows<"n">(ranges::views::iota(0, 10'000));
  run_options const options{.threads = 4, .piece_bytes = 640};
  CHECK(get_output((numbers | odd | group_by<>) | total, options) == "5000\t25000000\n");
  CHECK(get_output(numbers | (odd | (group_by<> | total)), options) == "5000\t25000000\n");
}

TEST_CASE("collected rows own their text, keep their order, and are a source again") {
  auto const pipe = split<"key", field<"data", int>>(',');
  auto const kept =
      collect(rows(std::vector{"a key too long for a small string,1"s}) | pipe).front();
  CHECK(kept["key"_f] == "a key too long for a small string");

  std::vector<std::string> lines(1000);
  for (int i = 0; auto& line : lines) line = fmt::format("k{0},{0}", i++);
  auto const all = collect(rows(lines) | pipe, {.threads = 5, .piece_bytes = 200});
  REQUIRE(all.size() == 1000);
  CHECK(std::ranges::is_sorted(all, {}, [](auto const& row) { return row["data"_f]; }));
  CHECK(collect(rows(all)) == all);
  CHECK(collect(rows(std::vector<std::string>{}) | pipe).empty());
  CHECK_THAT(get_error([&] { collect(rows({"a,1", "b,x"}) | pipe); }),
             contains("rows, line 2: field \"data\""));
}

TEST_CASE("options outside their range are rejected") {
  CHECK_THAT(get_error([] { get_output(rows({"a"}), {.piece_bytes = 0}); }),
             contains("piece_bytes"));
}
