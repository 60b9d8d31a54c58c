#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

struct point {
  int id;
  int key;
  optional<int> x;
};

struct segment {
  int key;
  optional<double> low;
  int64_t high;
  int divisor;
};

auto list_points(std::vector<point> const& points) { return rows<"id", "key", "x">(points); }
auto list_segments(std::vector<segment> const& segments) {
  return rows<"key", "low", "high", "divisor">(segments) | with_prefix<"r_">;
}

constexpr auto is_inside = between("x"_f, "r_low"_f, "r_high"_f) && "id"_f % "r_divisor"_f == 0;

bool is_inside_naively(point const& p, segment const& s) {
  return p.key == s.key && p.x && s.low && *p.x >= *s.low && *p.x <= s.high &&
         p.id % s.divisor == 0;
}

/// Some keys have enough segments for an index, some have few, and some have none.
struct random_sides {
  random_sides() {
    random_generator random(7);
    auto const draw = [&](int max) { return static_cast<int>(random.between(0, max)); };
    for (int id = 0; id < 1500; ++id)
      points.push_back({id, draw(39), draw(9) == 0 ? optional<int>() : draw(2000) - 1000});
    for (int i = 0; i < 4000; ++i) {
      int const low = draw(2000) - 1000;
      segments.push_back({i % 20 == 0   ? 5 + draw(45)
                          : i % 97 == 0 ? 0
                                        : draw(3),
                          draw(9) == 0 ? optional<double>() : low,
                          low + draw(i % 20 == 0 || i % 97 == 0 ? 900 : 6), 1 + draw(2)});
    }
  }

  std::vector<point> points;
  std::vector<segment> segments;
};

run_options const tight_budget{.threads = 2, .memory = 200'000, .piece_bytes = 2000};

}  // namespace

TEST_CASE("a hash join with a condition equals a nested loop, with a table and without") {
  auto const [points, segments] = random_sides();
  std::string left;
  std::string semi;
  std::string anti;
  for (point const& p : points) {
    std::size_t const size = left.size();
    for (segment const& s : segments)
      left += is_inside_naively(p, s) ? fmt::format("{}\t{}\n", p.id, s.high) : "";
    (left.size() == size ? anti : semi) += fmt::format("{}\n", p.id);
    if (left.size() == size) left += fmt::format("{}\t\n", p.id);
  }
  auto const check = [&](auto const& join, std::string const& expected) {
    CHECK(find_difference(get_output(list_points(points) | join), expected) == no_difference);
    CHECK(find_difference(get_spilled_output(list_points(points) | join, tight_budget), expected) ==
          no_difference);
  };
  check(hash_join<"key">.left(list_segments(segments)).where(is_inside) | retain<"id", "r_high">,
        left);
  check(hash_join<"key">.semi(list_segments(segments)).where(is_inside) | retain<"id">, semi);
  check(hash_join<"key">.anti(list_segments(segments)).where(is_inside) | retain<"id">, anti);
}

TEST_CASE("the errors of a join's condition are the same with a table and without") {
  auto [points, segments] = random_sides();
  for (std::size_t i = 0; i < segments.size(); i += 30) segments[i].divisor = 0;
  temporary_directory const directory;
  auto const join =
      list_points(points) |
      cross_join(list_segments(segments)).where(is_inside).where("key"_f == "r_key"_f) |
      retain<"id", "r_high">;
  std::string const expected = get_output(join | trap(directory / "table", sink_mode::keep, 9999));
  CHECK(find_difference(get_spilled_output(join | trap(directory / "merge", sink_mode::keep, 9999),
                                           tight_budget),
                        expected) == no_difference);
  CHECK(directory.read("table") == directory.read("merge"));
  CHECK_THAT(directory.read("table"), contains("division by zero"));
}

TEST_CASE("an outer co_group with a condition keeps the unmatched rows of both sides") {
  auto const [points, segments] = random_sides();
  std::string expected;
  for (int key = 0; key <= 50; ++key) {
    std::vector<bool> is_matched(segments.size());
    for (point const& p : points) {
      std::size_t const size = expected.size();
      for (std::size_t i = 0; p.key == key && i < segments.size(); ++i) {
        if (!is_inside_naively(p, segments[i])) continue;
        is_matched[i] = true;
        expected += fmt::format("{}\t{}\n", p.id, segments[i].high);
      }
      if (p.key == key && expected.size() == size) expected += fmt::format("{}\t\n", p.id);
    }
    for (std::size_t i = 0; i < segments.size(); ++i)
      expected +=
          segments[i].key == key && !is_matched[i] ? fmt::format("\t{}\n", segments[i].high) : "";
  }
  auto const joined =
      co_group<"key">.outer(list_points(points), list_segments(segments)).where(is_inside) |
      retain<"id", "r_high">;
  CHECK(find_difference(get_output(joined), expected) == no_difference);
}

TEST_CASE("an as-of join tests its condition on the latest row") {
  auto const joined = as_of_join<"t">(rows<"t">({1, 5, 20}), rows<"t">({0, 4}) | with_prefix<"r_">)
                          .where("t"_f - "r_t"_f < 10);
  CHECK(get_output(joined) == "1\t0\n5\t4\n20\t\n");
}
