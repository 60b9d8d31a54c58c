// A job for each built-in buffer: buffers NAME EVENTS OUTPUT
#include <chrono>

#include "events.hpp"

using namespace sluice;

namespace {

auto in_time_order(char const* name, auto const& stage) {
  return benchmarks::on_events(
      name, retain<"key", "time", "n"> | group_by<"key", sort_by<"time">> | stage);
}

}  // namespace

int main(int argc, char** argv) {
  // clang-format off
  return job_main(argc, argv,
      in_time_order("first_rows", every<FirstRows>(3)),
      in_time_order("lag_lead", every<Lag<"n">, Lead<"n">>),
      in_time_order("difference", every<Difference<"n">>),
      in_time_order("ranks", every<as<Rank, "sparse">, DenseRank, RowNumber>),
      in_time_order("running_sum", every<RunningSum<"n">>),
      in_time_order("moving_average", every<MovingAverage<"n">>(7)),
      in_time_order("over", every<over<Sum<"n">>>),
      in_time_order("rolling", every<Rolling<Average<"n">, "time">>(std::chrono::days(60))),
      in_time_order("grouped_stages", every<Lag<"n">> | derive<"change">(coalesce("n"_f - "lag"_f, 0)) |
                                      every<RunningSum<"change">> | discard<"lag", "change">),
      in_time_order("sessions", every<Sessions<"time">>(std::chrono::hours(24))));
  // clang-format on
}
