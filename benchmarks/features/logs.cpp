// Jobs over logs: logs NAME INPUT OUTPUT
#include <chrono>

#include <sluice/logs.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  using namespace std::chrono_literals;
  auto const count_hits = [](job const& files) {
    return files.source(access_log) | group_by<"path", "status"> | every<Count, Sum<"bytes">> |
           files.sink();
  };
  auto const total_events = [](job const& files) {
    return files.source(logfmt<field<"kind", int>, field<"n", int>>) | group_by<"kind"> |
           every<Count, Sum<"n">> | files.sink();
  };
  auto const count_messages = [](job const& files) {
    return files.source(syslog_lines({.reference_date = 2024y / 12 / 31})) |
           derive<"month">(cut_to<calendar::month>("time"_f)) | group_by<"host", "month"> |
           every<Count> | files.sink();
  };
  return job_main(argc, argv, named_job("access_log", count_hits),
                  named_job("logfmt", total_events), named_job("syslog", count_messages));
}
