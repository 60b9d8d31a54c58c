// For lines of `key,time`, gives the milliseconds since the key's previous time.
#include <cstdint>

#include <sluice/sluice.hpp>

using namespace sluice;

// A buffer sees a whole group, in order.
struct TimeDelta {
  using arguments = fields<"time">;
  using results = schema<field<"delta", std::int64_t>>;

  void operate(auto group, auto emit) const {
    auto previous = group.front()["time"_f];
    for (auto row : group) {
      emit(row, (row["time"_f] - previous).count());
      previous = row["time"_f];
    }
  }
};

int main(int argc, char** argv) {
  // clang-format off
  auto const gaps = split<"key", field<"time", timestamp<"yyyy/MM/dd HH:mm:ss.SSS">>>(',')
                  | group_by<"key", sort_by<"time">>
                  | every<TimeDelta>;
  // clang-format on
  return job_main(argc, argv, gaps);
}
