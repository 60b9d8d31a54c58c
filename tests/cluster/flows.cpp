// Flows that use what the examples do not, for spark_test.cpp: cluster_flows INPUT_FOLDER/
// OUTPUT_FOLDER/
#include <cstdio>
#include <string>

#include <sluice/gzip.hpp>
#include <sluice/sluice.hpp>

using namespace sluice;

namespace {

void run_all(std::string const& in, std::string const& out) {
  auto const go = [&](auto const& flow) {
    run_report report = run(flow, {.piece_bytes = 20'000});
    std::string text = describe(report);
    text = text.substr(0, text.find(" rows written"));
    for (auto const& [name, count] : report.counters)
      text += " " + name + "=" + std::to_string(count);
    for (auto const& reason : report.trap_reasons) text += " " + reason;
    return text + "\n";
  };
  auto const notes = source(in + "notes.csv", csv<field<"id", int>, "key", "text">);
  auto const lines = source(in + "notes.csv");

  // A trap, a counter, several sinks, contexts that are not bytes, and one group larger than a
  // block.
  std::string text =
      go(notes | trap(out + "trap") | count_if<"id">("even", [](int id) { return id % 2 == 0; }) |
         branch(group_by<"key"> | every<First<"text">, Max<"id">> | sink(out + "first.gz", csv<>),
                group_by<> | every<FirstRows>(50'000) | sink(out + "all/"),
                derive<"digit", from<"id">>([](int id) { return id % 3; }) |
                    sink(out + "split/").partitioned_by<"digit">()));
  // A join of the same rows that is too large to broadcast, and a limit across two pipelines.
  text += go(merge(lines | limit(3), lines | hash_join<"line">.semi(unique<"line">)) | sample(0.5) |
             sink(out + "sample"));
  text += go(source(in + "notes.csv", text_line<>.starting_where([](std::string_view line) {
               return line.starts_with('7');
             })) |
             sink(out + "events"));
  // Expressions, other columns, a join's condition, windows and a sketch.
  auto const ids = source(in + "notes.csv", csv<field<"id", int>, "key", other_columns>);
  auto const quantiles =
      notes | group_by<"key"> | every<ApproximateQuantile<"id", 0.9>> | with_prefix<"r_">;
  text += go(
      ids | trap(out + "windows_trap") |
      hash_join<"key">.semi(quantiles).where("id"_f > "r_quantile"_f) |
      derive<"day">(date() + std::chrono::days(1) * ("id"_f % 90)) |
      group_by<"key", sort_by<"day">> | every<over<Sum<"id">>> | derive<"share">("id"_f / "sum"_f) |
      every<Rolling<Average<"share">, "day">>(std::chrono::days(3)) | sink(out + "windows", csv<>));
  // A top-N selection, whose ties span tasks.
  text += go(notes | trap(out + "top_trap") | sort_by<desc<"key">> | limit(500) |
             sink(out + "top", csv<>));
  run(rows({text}) | sink(out + "reports"));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  run_all(argv[1], argv[2]);
} catch (std::exception const& failure) {
  static_cast<void>(std::fputs(failure.what(), stderr));
  return 1;
}
