// Composed flows against a naive evaluator: the status, the output and the trap, under each way to
// run them.
#include <functional>
#include <ranges>

#include "differential/naive_evaluator.hpp"

using namespace sluice;
using namespace testing;
using namespace naive;

namespace {

struct test_case {
  parameters given;
  row_list input;
};

test_case make_test_case(random_generator& random) {
  int64_t const max_key = std::array{3, 40, 900}[random.below(3)];
  auto const draw = [&](int64_t maximum) {
    return random.below(12) == 0 ? std::nullopt : number(random.between(0, maximum));
  };
  test_case result{{.right_rows{},
                    .row_limit = std::array{1U, 7U, 90U, 100'000U}[random.below(4)],
                    .rejected_divisor = std::array{5, 101, 1'000'003}[random.below(3)]},
                   {}};
  // Rows beyond `max_key` match nothing, and make the right side spill under a small budget.
  for (int64_t index = 0, count = random.below(4) == 0 ? 5 : 900; index < count; ++index)
    result.given.right_rows.emplace_back(draw(std::max(max_key, count / 2)), index);
  std::size_t const error_period = std::array{9U, 300U, 1'000'000U}[random.below(3)];
  for (std::size_t index = 0, count = random.below(900); index < count; ++index) {
    result.input.push_back(
        {draw(max_key), draw(9999),
         random.below(error_period) == 0 ? fmt::format("badrecord{}", index) : ""});
  }
  return result;
}

std::string format_event(event const& each, char separator) {
  auto const format = [](number value) { return value ? std::to_string(*value) : ""; };
  return format(each.key) + separator + (each.is_row() ? format(each.value) : each.error) + '\n';
}

/// The first word of `text` that starts with `bad`.
std::string find_error_name(std::string_view text) {
  text.remove_prefix(std::min(text.find("bad"), text.size()));
  return {text.begin(), std::ranges::find_if_not(text, [](char c) { return std::isalnum(c); })};
}

struct outcome {
  std::vector<std::string> outputs;
  std::string error{};
  std::string trap_table{};
  std::uint64_t bytes_spilled = 0;
};

/// Runs a flow with or without a trap.
using flow_runner = std::function<outcome(test_case const&, bool has_trap, run_options const&)>;
/// Gives the events that reach each sink.
using flow_evaluator = std::function<std::vector<row_list>(test_case const&)>;

void check_outcome(outcome const& actual, std::vector<row_list> const& branches, bool has_trap) {
  std::vector<std::string> outputs;
  std::vector<std::string> errors;
  for (row_list const& events : branches) {
    std::string& output = outputs.emplace_back();
    std::vector<std::string> branch_errors;
    for (event const& each : events) {
      if (each.is_row()) output += format_event(each, '\t');
      if (!each.is_row()) branch_errors.push_back(each.error);
    }
    if (branches.size() == 1 && !has_trap && !branch_errors.empty())
      REQUIRE(find_error_name(actual.error) == branch_errors[0]);
    // An error that comes before the branches part counts once.
    std::ranges::sort(branch_errors);
    auto const earlier = std::exchange(errors, {});
    std::ranges::set_union(earlier, branch_errors, std::back_inserter(errors));
  }
  if (!has_trap && !errors.empty()) {
    REQUIRE(std::ranges::contains(errors, find_error_name(actual.error)));
    REQUIRE(actual.outputs == std::vector(outputs.size(), ""s));
    return;
  }
  REQUIRE(actual.error.empty());
  for (std::size_t index = 0; index < outputs.size(); ++index)
    REQUIRE(find_difference(actual.outputs[index], outputs[index]) == no_difference);
  std::vector<std::string> trapped;
  for (auto const line : std::views::split(actual.trap_table, '\n') | std::views::drop(1)) {
    if (!line.empty()) trapped.push_back(find_error_name(std::string_view(line)));
  }
  std::ranges::sort(trapped);
  REQUIRE(trapped == errors);
}

/// Returns the bytes spilled.
std::uint64_t check_random_cases(flow_runner const& run_flow, flow_evaluator const& evaluate) {
  std::vector<run_options> const other_options{
      {.threads = 5, .piece_bytes = 100},
      {.threads = 1, .memory = 30'000, .piece_bytes = 700},
      {.threads = 2, .memory = 30'000, .piece_bytes = 256}};
  std::uint64_t bytes_spilled = 0;
  for (std::uint64_t seed = 0; seed < (is_sanitized ? 5 : 20); ++seed) {
    random_generator random(seed);
    test_case const example = make_test_case(random);
    for (bool const has_trap : {false, true}) {
      CAPTURE(seed, has_trap);
      outcome const first = run_flow(example, has_trap, {.threads = 1});
      check_outcome(first, evaluate(example), has_trap);
      for (run_options const& options : other_options) {
        CAPTURE(options.threads, options.memory);
        outcome const other = run_flow(example, has_trap, options);
        REQUIRE(other.error == first.error);
        REQUIRE(other.outputs == first.outputs);
        REQUIRE(find_difference(other.trap_table, first.trap_table) == no_difference);
        bytes_spilled += other.bytes_spilled;
      }
    }
  }
  return bytes_spilled;
}

/// Checks the flow of the `Shared` stages and then, if there are any, the two `Branches`.
template <class Shared, class... Branches>
void check_flow(bool spills = true) {
  auto const run_flow = [](test_case const& example, bool has_trap, run_options const& options) {
    outcome result{.outputs = std::vector(sizeof...(Branches) == 0 ? 1 : 2, ""s)};
    std::string text;
    for (event const& each : example.input) text += format_event(each, ',');
    auto const flow = [&] {
      auto const shared = source(text_tap{text}) |
                          split<field<"key", number>, field<"value", number>>(',') |
                          Shared::get_pipe(example.given);
      if constexpr (sizeof...(Branches) == 0) {
        return shared | sink(string_tap{result.outputs.data()});
      } else {
        auto const get_branch = [&]<class Stages>(Stages /*stages*/, std::size_t index) {
          return Stages::get_pipe(example.given) | sink(string_tap{&result.outputs[index]});
        };
        std::tuple<Branches...> const both;
        return shared | branch(get_branch(get<0>(both), 0), get_branch(get<1>(both), 1));
      }
    }();
    try {
      temporary_directory const directory;
      result.bytes_spilled =
          (has_trap ? run(flow | trap(directory / "trap"), options) : run(flow, options))
              .bytes_spilled;
      if (has_trap) result.trap_table = directory.read("trap");
    } catch (sluice::error const& failure) {
      result.error = failure.what();
    }
    return result;
  };
  std::uint64_t const bytes_spilled = check_random_cases(run_flow, [](test_case const& example) {
    row_list const shared = Shared::evaluate(example.input, example.given);
    if constexpr (sizeof...(Branches) == 0) {
      return std::vector<row_list>{shared};
    } else {
      return std::vector<row_list>{Branches::evaluate(shared, example.given)...};
    }
  });
  CHECK((bytes_spilled > 0) == spills);
}

}  // namespace

TEST_CASE("a hash join before a limit equals the naive evaluator") {
  check_flow<chain<reject_some, inner_hash_join, keep_odd, reject_some, first_rows>>();
}

TEST_CASE("a limit before a hash join and a grouping equals the naive evaluator") {
  check_flow<chain<first_rows, inner_hash_join, reject_some, sum_by_key, reject_some>>();
}

TEST_CASE("a sort join before a window and a limit equals the naive evaluator") {
  check_flow<chain<left_sort_join, reject_some, lag_by_key, first_rows>>();
}

TEST_CASE("a branch with a limit beside one with a window equals the naive evaluator") {
  check_flow<keep_odd, chain<inner_hash_join, reject_some, first_rows>, lag_by_key>();
}

TEST_CASE("joins that read their smaller side first equal the naive evaluator") {
  check_flow<chain<large_hash_join, reject_some, large_semi_join, first_rows>>();
}

TEST_CASE("a limit that workers read ahead of equals the naive evaluator") {
  check_flow<chain<keep_below<"value", 1500>, first_rows>>(false);
}

TEST_CASE("a flow equals the naive evaluator with the rewrite rules and without them") {
  auto const check_both = []<class... Stages>(chain<Stages...> /*stages*/) {
    check_flow<chain<Stages...>>();
    check_flow<chain_without_rules<Stages...>>();
  };
  check_both(chain<keep_below<"value", 9000>, reject_some, large_semi_join, sum_by_key, sort_by_key,
                   keep_below<"key", 30>, first_rows>{});
}
