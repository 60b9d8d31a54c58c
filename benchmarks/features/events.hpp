#pragma once

#include <cstdint>

#include <sluice/sluice.hpp>

namespace benchmarks {

inline constexpr auto events =
    sluice::csv<sluice::field<"id", std::int64_t>, "key", sluice::field<"kind", int>,
                sluice::field<"time", sluice::timestamp<"yyyy-MM-dd HH:mm:ss">>,
                sluice::field<"n", int>, sluice::field<"x", double>, "word">;

/// A job that runs a pipe over a table of events.
auto on_events(char const* name, auto const& pipe) {
  return sluice::named_job(name, [pipe](sluice::job const& files) {
    return files.source(events) | pipe | files.sink();
  });
}

}  // namespace benchmarks
