// From a CSV of clicks (user, time, page), gives each visit: a user's clicks with no gap over 30
// minutes.
#include <chrono>

#include <sluice/sluice.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  return job_main(argc, argv, [](job const& files) {
    // clang-format off
    return files.source(csv<"user", field<"time", timestamp<"yyyy-MM-dd HH:mm:ss">>, "page">)
         | group_by<"user", sort_by<"time">>
         | every<Sessions<"time">>(std::chrono::minutes(30))
         | group_by<"user", "session">
         | every<as<Min<"time">, "start">, as<Max<"time">, "end">, as<Count, "clicks">, as<First<"page">, "entry">>
         | files.sink(csv<>);
    // clang-format on
  });
}
