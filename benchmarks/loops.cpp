// Sluice beside hand-written loops, from file to file. Every variant must write what Sluice does.
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <utility>

#include <benchmark/benchmark.h>

#include <sluice/sluice.hpp>
#include <sluice/support/fmt.hpp>

#include "datasets.hpp"
#include "loops/plain.hpp"
#include "loops/tuned_reviews.hpp"
#include "loops/tuned_stations.hpp"
#include "loops/tuned_sum.hpp"
#include "loops/tuned_time_delta.hpp"
#include "loops/tuned_word_count.hpp"
#include "loops/with_ranges.hpp"

namespace {

using job = void (*)(std::string const& from, std::string const& to);

namespace with_sluice {
using namespace sluice;

void sum(std::string const& from, std::string const& to) {
  run(source(from) | split<"key", field<"data", std::int64_t>>(',') | group_by<"key"> |
      every<Count, Sum<"data">> | sink(to));
}

struct TimeDelta {
  using arguments = fields<"time">;
  using results = schema<field<"delta", std::int64_t>>;

  static void operate(auto group, auto emit) {
    auto previous = group.front()["time"_f];
    for (auto row : group)
      emit(row, (row["time"_f] - std::exchange(previous, row["time"_f])).count());
  }
};

void time_delta(std::string const& from, std::string const& to) {
  run(source(from) | split<"key", field<"time", timestamp<"yyyy/MM/dd HH:mm:ss.SSS">>>(',') |
      group_by<"key", sort_by<"time">> | every<TimeDelta> | sink(to));
}

void stations(std::string const& from, std::string const& to) {
  run(source(from) | split<"name", field<"degrees", decimal<1>>>(';') | group_by<"name"> |
      every<Min<"degrees">, Average<"degrees">, Max<"degrees">> | sink(to));
}

void word_count(std::string const& from, std::string const& to) {
  run(source(from) | split_into_rows<"line", "word">(" ") | group_by<"word"> | every<Count> |
      sink(to));
}

void reviews(std::string const& from, std::string const& to) {
  run(source(from,
             csv<field<"id", std::int64_t>, field<"stars", int>, field<"day", date>, "text">) |
      filter<"stars">([](int stars) { return stars <= 2; }) | sink(to, csv<"id", "day", "text">));
}

}  // namespace with_sluice

std::string data_path(std::string const& name) {
  char const* const folder = std::getenv("SLUICE_BENCHMARK_DATA");
  std::filesystem::path const path = folder != nullptr ? folder : "benchmark-data";
  std::filesystem::create_directories(path);
  return path / name;
}

void measure(benchmark::State& state, std::string const& workload, job reference, job variant) {
  auto const rows = static_cast<std::size_t>(state.range(0));
  std::string const input = data_path(workload + "-" + std::to_string(rows) + "-1.txt");
  std::string const expected = data_path("sluice.out");
  std::string const output = data_path("variant.out");
  if (!std::filesystem::exists(input)) benchmarks::write_dataset(workload, rows, input);
  std::filesystem::remove_all(expected);
  reference(input, expected);

  for ([[maybe_unused]] auto const iteration : state) {
    state.PauseTiming();
    std::filesystem::remove_all(output);
    state.ResumeTiming();
    variant(input, output);
  }
  if (hand_written::input_file(expected).text() != hand_written::input_file(output).text()) {
    state.SkipWithError("the output differs from Sluice's");
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

/// `jobs` are Sluice's, the tuned loop, the plain one and the range-v3 version.
void add(std::string const& workload, std::int64_t rows, std::array<job, 4> const& jobs) {
  constexpr std::array names{"sluice", "tuned", "plain", "ranges"};
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    benchmark::RegisterBenchmark(fmt::format("{}/{}", workload, names[i]).c_str(), measure,
                                 workload, jobs[0], jobs[i])
        ->Arg(rows / 100)
        ->Arg(rows)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond)
        ->Iterations(1)
        ->ComputeStatistics("min", [](auto const& times) { return std::ranges::min(times); });
  }
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  add("sum", 40'000'000, {with_sluice::sum, hand_written::sum, plain::sum, with_ranges::sum});
  add("stations", 40'000'000,
      {with_sluice::stations, hand_written::stations, plain::stations, with_ranges::stations});
  add("time_delta", 10'000'000,
      {with_sluice::time_delta, hand_written::time_delta, plain::time_delta,
       with_ranges::time_delta});
  add("word_count", 6'000'000,
      {with_sluice::word_count, hand_written::word_count, plain::word_count,
       with_ranges::word_count});
  add("reviews", 4'000'000,
      {with_sluice::reviews, hand_written::reviews, plain::reviews, with_ranges::reviews});

  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
}
