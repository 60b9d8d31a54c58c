#include <atomic>
#include <set>

#include <range/v3/view/reverse.hpp>
#include <range/v3/view/sliding.hpp>
#include <range/v3/view/take.hpp>
#include <range/v3/view/zip.hpp>

#include "support.hpp"
#include "up_to.hpp"

using namespace sluice;
using namespace testing;

namespace {

auto pairs() { return split<"key", field<"data", int>>(','); }

/// Keeps views of its arguments.
struct Names {
  using arguments = fields<"name">;
  using results = schema<"names">;
  using context = std::set<std::string_view>;

  static context start() { return {}; }
  static void aggregate(context& names, std::string_view name) { names.insert(name); }
  static void merge(context& names, context& other) { names.merge(other); }
  static void complete(context const& names, auto emit) {
    emit(fmt::format("{}", fmt::join(names, "+")));
  }
};

struct Steps {
  using arguments = fields<"x">;
  using results = schema<field<"step", int>>;

  static void operate(auto group, auto emit) {
    for (auto window : group | ranges::views::sliding(2)) {
      auto const [before] = window[0];
      emit(window[1], window[1]["x"_f] - before);
    }
  }
};

struct Ends {
  using arguments = fields<"data">;
  using results = schema<field<"low", int>, field<"high", int>, field<"size", std::size_t>>;
  static constexpr bool keys_and_results_only = true;

  static void operate(auto group, auto emit) {
    using namespace ranges::views;
    STATIC_REQUIRE(ranges::random_access_range<decltype(group)>);
    for (auto [low, high] : zip(group, group | reverse) | take(1)) {
      emit(low["data"_f], high["data"_f], group.size());
    }
  }
};

struct Letters {
  using arguments = fields<"word">;
  using results = schema<"letter">;

  static void operate(std::string_view word, auto emit) {
    for (char const letter : word) emit(std::string(2, letter));
  }
};

struct counter {
  std::atomic<int> prepared = 0;
  std::atomic<int> cleaned = 0;
};

/// Not thread-safe, and of no use until it is prepared.
struct Scaled {
  using arguments = fields<"data">;
  using results = schema<field<"scaled", int>>;

  explicit Scaled(counter& shared) : counts(&shared) {}
  void prepare() {
    ++counts->prepared;
    factor += 10;
  }
  void cleanup() const { ++counts->cleaned; }
  void operate(int data, auto emit) {
    if (data < 0) throw std::domain_error("negative");
    emit(data * factor);
  }

  counter* counts;
  int factor = 0;
};

/// Its result has its argument's type, and it has a setting.
struct Clamped {
  using arguments = fields<"data">;
  int max_value;

  template <class T>
  struct typed {
    using results = schema<field<"clamped", T>>;
    explicit typed(Clamped const& settings) : max_value(static_cast<T>(settings.max_value)) {}
    void operate(T value, auto emit) const { emit(std::min(value, max_value)); }
    T max_value;
  };
};

struct version {
  std::string name;
};

}  // namespace

template <>
struct sluice::value_traits<version> {
  static optional<version> parse(std::string_view raw_field) {
    return raw_field.starts_with('v') ? optional(version{std::string(raw_field.substr(1))})
                                      : std::nullopt;
  }
  static std::string expected() { return "a version"; }
  static void print(version const& value, text_buffer& out) { out.append("v\t" + value.name); }
  static std::string to_key(version const& value) { return value.name; }
  static version from_key(std::string_view key) { return {std::string(key)}; }
};

TEST_CASE("several emissions form a cross product, and none drops the group") {
  auto const pipe = [](int first, int second) {
    return pairs() | group_by<"key"> | every<UpTo>(first) | every<as<UpTo, "m">>(second);
  };
  CHECK(run_through(pipe(2, 2), "a,1\n") == "a\t1\t1\na\t1\t2\na\t2\t1\na\t2\t2\n");
  CHECK(run_through(pipe(2, 0), "a,1\n").empty());
}

TEST_CASE("an aggregator's text arguments last until it completes") {
  auto const pipe =
      pairs() | derive<"name", from<"data">>([](int n) { return "name-" + std::to_string(n); }) |
      group_by<"key"> | every<Names>;
  CHECK(get_output(source(text_tap{"a,2\nb,7\na,1\na,2\n", true}) | pipe, {.piece_bytes = 4}) ==
        "a\tname-1+name-2\nb\tname-7\n");
}

TEST_CASE("a group works with range-v3 views, under the names that on and as give") {
  std::string const text = "a,9\na,1\nb,5\na,4\n";
  auto const sorted = pairs() | group_by<"key", sort_by<"data">>;
  CHECK(run_through(sorted | every<as<on<Steps, "data">, "gap">>, text) == "a\t4\t3\na\t9\t5\n");
  CHECK(run_through(sorted | every<Ends>, text) == "a\t1\t9\t3\nb\t5\t5\t1\n");
}

TEST_CASE("each gives any number of rows, with its results added, replacing or alone") {
  auto const words = rows<"id", "word">(
      std::vector<std::pair<int, optional<std::string>>>{{1, "ab"}, {2, ""}, {3, std::nullopt}});
  CHECK(get_output(words | each<Letters>) == "1\tab\taa\n1\tab\tbb\n3\t\t\n");
  CHECK(get_output(words | each<Letters, placed::replacing>) == "1\taa\n1\tbb\n3\t\n");
  CHECK(get_output(words | each<Letters, placed::alone>) == "aa\nbb\n\n");
}

TEST_CASE("each worker prepares and cleans up its own copy, after a failure too") {
  counter counts;
  auto const pipe = pairs() | each<Scaled>(counts);
  run_options const options{.threads = 3, .piece_bytes = 4};
  CHECK(run_through(pipe, "a,1\nb,2\nc,3\n", options) == "a\t1\t10\nb\t2\t20\nc\t3\t30\n");
  CHECK(counts.prepared == 3);
  CHECK(counts.cleaned == 3);

  try {
    run_through(pipe, "a,1\nb,-2\nc,3\n", options);
    FAIL("no error");
  } catch (error const& failure) {
    CHECK(failure.what() == "input, line 2: negative"s);
    CHECK_THROWS_AS(std::rethrow_if_nested(failure), std::domain_error);
  }
  CHECK(counts.cleaned == 6);
}

TEST_CASE("a user's result type can follow the argument's") {
  auto const result = collect(rows<"data">({0.5, 7.5}) | each<Clamped>(2));
  REQUIRE(result.size() == 2);
  CHECK(result[0]["clamped"_f] == 0.5);
  CHECK(result[1]["clamped"_f] == 2.0);
}

TEST_CASE("a user's own type is read, grouped, sorted and printed") {
  auto const pipe =
      split<field<"a", version>, field<"b", version>>(',') | group_by<"a", sort_by<"b">>;
  CHECK(run_through(pipe, "v2,v9\nv1,v5\nv2,v3\n", {.piece_bytes = 1}) ==
        "\"v\t1\"\t\"v\t5\"\n\"v\t2\"\t\"v\t3\"\n\"v\t2\"\t\"v\t9\"\n");
  CHECK_THAT(get_error([&] { run_through(pipe, "v1,2\n"); }), contains("\"2\" is not a version"));
}
