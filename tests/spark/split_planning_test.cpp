#include <sluice/scheme/text/boundary_scan.hpp>
#include <sluice/spark/split_planning.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

input make_input(std::string name, std::uint64_t size) { return {std::move(name), {}, size}; }

/// Each task's splits, as `name[begin,end)`.
std::vector<std::string> describe_tasks(std::vector<std::string> const& requests) {
  std::vector<std::string> tasks;
  for (std::string const& request : requests) {
    auto const task = detail::unpack<detail::task_request>(request);
    std::string& text = tasks.emplace_back(std::to_string(task.input_offset));
    for (auto const& each : task.inputs) {
      auto const split = each.to_input().split;
      text += " " + each.name + (split ? fmt::format("[{},{})", split->begin, split->end) : "");
    }
  }
  return tasks;
}

}  // namespace

TEST_CASE("a file has the nearest whole number of splits, and at least one") {
  CHECK(detail::count_splits(0, 100) == 1);
  CHECK(detail::count_splits(149, 100) == 1);
  CHECK(detail::count_splits(150, 100) == 2);
}

TEST_CASE("splits cover each file, and small files share a task") {
  std::vector const inputs{make_input("large", 3'000'002), make_input("a", 10), make_input("b", 0)};
  CHECK(describe_tasks(
            detail::assign_splits(detail::split_evenly(inputs, {3, 1, 1}, 0), 1'000'000)) ==
        std::vector<std::string>{"0 large[0,1000000)", "1 large[1000000,2000000)",
                                 "2 large[2000000,3000002)", "3 a b"});
  CHECK(detail::split_evenly(inputs, {3, 1, 1}, 1).size() == 2);
  CHECK(describe_tasks(detail::assign_splits({}, 100)) == std::vector<std::string>{"0"});
}

TEST_CASE("tasks fill whole waves of slots, unless they would be tiny") {
  detail::cluster_settings const settings{.slots = 4, .task_bytes = 100 << 20};
  CHECK(detail::get_bytes_per_task(480 << 20, settings) == (60 << 20) + 1);
  CHECK(detail::get_bytes_per_task(1000, settings) == 1 << 20);
}

TEST_CASE("task bounds divide the sampled bytes of the chosen exchanges evenly") {
  auto const make_result = [](std::uint64_t id, std::vector<std::string> samples) {
    detail::exchange_result result;
    result.id = id;
    result.bytes = 101 * samples.size();
    result.samples = std::move(samples);
    return result;
  };
  std::vector const results{make_result(1, {"a", "c", "e"}), make_result(1, {"b", "d", "f"}),
                            make_result(2, {"aa", "ab", "ac"})};
  detail::cluster_settings const settings{.slots = 1, .task_bytes = 200};
  CHECK(detail::choose_task_bounds(results, {1}, settings) == std::vector<std::string>{"c", "e"});
  CHECK(detail::choose_task_bounds(results, {3}, settings).empty());
}

TEST_CASE("chained boundary scans follow the state in which each split ends") {
  // The first split ends inside a record, which spans all of the second.
  std::array<detail::boundary_scan, 3> const scans{{{{{{80, 4, 1}, {90, 5, 0}}}, 6},
                                                    {{{{190, 2, 0}, {0, 0, 1}}}, 3},
                                                    {{{{250, 1, 1}, {290, 7, 0}}}, 7}}};
  std::string splits;
  for (input_split const& each : detail::chain_boundary_scans(scans, 400))
    splits += fmt::format("[{},{}) after {} lines; ", each.begin, each.end,
                          each.lines_before.value_or(99));
  CHECK(splits == "[0,80) after 0 lines; [80,290) after 4 lines; [290,400) after 16 lines; ");
}
