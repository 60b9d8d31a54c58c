#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// Emits a group's values in reverse order, from a `spill_vector`.
struct ReverseValues {
  using arguments = fields<"n">;
  using results = schema<field<"reversed", int64_t>>;
  static constexpr bool keys_and_results_only = true;

  void prepare(worker_context& worker) { values = spill_vector<int64_t>(worker); }
  void operate(auto group, auto emit) {
    values.clear();
    for (auto row : group) values.push_back(row["n"_f]);
    for (std::size_t index = values.size(); index > 0; --index) emit(values[index - 1]);
  }

  spill_vector<int64_t> values;
};

/// Emits the first values of a `spill_vector` and of the one that it was moved from.
struct ReuseMovedFrom {
  using arguments = fields<>;
  using results = schema<field<"destination", int>, field<"source", int>>;

  void prepare(worker_context& worker) { source = spill_vector<int>(worker); }
  void operate(auto emit) {
    source.push_back(1);
    auto const destination = std::move(source);
    source.clear();
    source.push_back(2);
    emit(destination[0], source[0]);
  }

  spill_vector<int> source;
};

}  // namespace

TEST_CASE("a context comes back whole from its varint-encoded bytes") {
  random_generator random(22);
  for (int round = 0; round < 2000; ++round) {
    std::string context(21, '\0');
    for (std::size_t offset = 0; offset < context.size(); offset += 8) {
      auto const word = static_cast<int64_t>(random.bits()) >> random.below(64);
      std::memcpy(&context[offset], &word, std::min<std::size_t>(8, context.size() - offset));
    }
    std::array<char, detail::get_max_varint_bytes(21)> encoded{};
    std::array<char, 24> decoded{};
    detail::encode_varints(padded(context), encoded.data());
    detail::decode_varints(encoded.data(), decoded.data(), context.size());
    REQUIRE(std::string_view(decoded.data(), context.size()) == context);
  }
  std::array<int64_t, 3> const words{1, -300, 0};
  padded const bytes(std::string(reinterpret_cast<char const*>(words.data()), sizeof words));
  std::array<char, detail::get_max_varint_bytes(24)> encoded{};
  CHECK(detail::encode_varints(bytes, encoded.data()) - encoded.data() == 6);
}

TEST_CASE("spilled keys and values of every length merge from many runs") {
  random_generator random(23);
  std::string text;
  std::map<std::string, std::pair<int64_t, std::string>> groups;
  for (int line = 0; line < 6000; ++line) {
    std::string const key =
        std::string(250 + random.below(8), 'k') + std::to_string(random.below(300));
    std::string const value(random.below(300), static_cast<char>('a' + random.below(26)));
    text += detail::format_message("{},{}\n", key, value);
    ++groups[key].first;
    groups[key].second += value + ";";
  }
  std::string counts;
  std::string joined;
  for (auto const& [key, group] : groups) {
    counts += detail::format_message("{}\t{}\n", key, group.first);
    joined +=
        detail::format_message("{}\t{}\n", key, group.second.substr(0, group.second.size() - 1));
  }
  run_options const tight{.threads = 2, .memory = 64 << 10, .piece_bytes = 512};
  auto const grouped = source(text_tap{text}) | split<"key", "value">(',') | group_by<"key">;
  CHECK(find_difference(get_spilled_output(grouped | every<Count>, tight), counts) ==
        no_difference);
  CHECK(find_difference(get_spilled_output(grouped | every<Concatenate<"value">>(";"), tight),
                        joined) == no_difference);
}

TEST_CASE(
    "a table gives the same as it grows from a few keys to many, with or without a stage before "
    "it") {
  random_generator random(24);
  std::string text;
  std::map<std::string, std::pair<int64_t, int64_t>> firsts_and_counts;
  for (int64_t line = 0; line < 40'000; ++line) {
    std::size_t const number = random.below(static_cast<std::size_t>(1 + line / 3));
    std::string const key = std::string(number % 31, 'k') + std::to_string(number);
    text += detail::format_message("{},{}\n", key, line);
    ++firsts_and_counts.try_emplace(key, line, 0).first->second.second;
  }
  std::string expected;
  for (auto const& [key, group] : firsts_and_counts)
    expected += detail::format_message("{}\t{}\t{}\n", key, group.first, group.second);
  auto const cut = split<"key", field<"line_number", int64_t>>(',');
  auto const totals = group_by<"key"> | every<First<"line_number">, Count>;
  CHECK(run_through(cut | totals, text) == expected);
  CHECK(run_through(cut | retain<"key", "line_number"> | totals, text) == expected);
}

TEST_CASE("a spill_vector keeps its values in memory and in a spill file") {
  std::vector<std::pair<int, int64_t>> input;
  std::string expected;
  for (auto const& [key, row_count] : {std::pair{1, 5}, {2, 20'000}, {3, 7}}) {
    for (int index = 0; index < row_count; ++index) {
      input.emplace_back(key, index);
      expected += fmt::format("{}\t{}\n", key, row_count - 1 - index);
    }
  }
  auto const grouped = rows<"key", "n">(input) | group_by<"key">;
  CHECK(find_difference(get_output(grouped | every<ReverseValues>), expected) == no_difference);

  run_options const tight{.threads = 1, .memory = 64 << 10, .piece_bytes = 512};
  std::string actual;
  auto const without_vector = run(grouped | sink(string_tap{&actual}), tight);
  auto const with_vector = run(grouped | every<ReverseValues> | sink(string_tap{&actual}), tight);
  CHECK(find_difference(actual, expected) == no_difference);
  CHECK(with_vector.bytes_spilled >= without_vector.bytes_spilled + 20'000 * sizeof(int64_t));
}

TEST_CASE("a spill_vector that was moved from is independent of its destination") {
  CHECK(get_output(rows({"a"}) | each<ReuseMovedFrom>) == "a\t1\t2\n");
}
