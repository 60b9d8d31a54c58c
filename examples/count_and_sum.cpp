// The job of sum.cpp, with an aggregator of one's own in place of Count and Sum.
#include <cstdint>

#include <sluice/sluice.hpp>

using namespace sluice;

struct CountAndSum {
  using arguments = fields<"data">;
  using results = schema<field<"count", std::int64_t>, field<"sum", std::int64_t>>;
  struct context {
    std::int64_t count = 0;
    std::int64_t sum = 0;
  };

  static constexpr bool context_is_bytes = true;

  context start() const { return {}; }
  void aggregate(context& c, std::int64_t data) const {
    ++c.count;
    c.sum += data;
  }
  void complete(context const& c, auto emit) const { emit(c.count, c.sum); }

  // Optional. It promises that order does not matter, so groups are hashed and never sorted.
  void merge(context& c, context const& other) const {
    c.count += other.count;
    c.sum += other.sum;
  }
};

int main(int argc, char** argv) {
  // clang-format off
  auto const totals = split<"key", field<"data", std::int64_t>>(',')
                    | group_by<"key">
                    | every<CountAndSum>;
  // clang-format on
  return job_main(argc, argv, totals);
}
