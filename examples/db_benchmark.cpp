// The ten group-by questions of db-benchmark (h2o.ai, now kept by DuckDB Labs):
// db_benchmark q1 INPUT OUTPUT
#include <sluice/sluice.hpp>

using namespace sluice;

namespace {

auto question(char const* name, auto const& pipe) {
  return named_job(name, [pipe](job const& files) {
    constexpr auto table =
        csv<"id1", "id2", "id3", field<"id4", int>, field<"id5", int>, field<"id6", int>,
            field<"v1", int>, field<"v2", int>, field<"v3", double>>;
    return files.source(table) | pipe | files.sink();
  });
}

template <literal Field>
using Mean = as<Average<Field>, Field>;
template <literal Field>
using Total = as<Sum<Field>, Field>;

}  // namespace

int main(int argc, char** argv) {
  auto const range =
      derive<"range", from<"max", "min">>([](int max, int min) { return max - min; });
  auto const squared = derive<"correlation">([](double r) { return r * r; });
  // clang-format off
  return job_main(argc, argv,
      question("q1", group_by<"id1"> | every<Total<"v1">>),
      question("q2", group_by<"id1", "id2"> | every<Total<"v1">>),
      question("q3", group_by<"id3"> | every<Total<"v1">, Mean<"v3">>),
      question("q4", group_by<"id4"> | every<Mean<"v1">, Mean<"v2">, Mean<"v3">>),
      question("q5", group_by<"id6"> | every<Total<"v1">, Total<"v2">, Total<"v3">>),
      question("q6", group_by<"id4", "id5"> | every<Median<"v3">, StandardDeviation<"v3">>),
      question("q7", group_by<"id3"> | every<Max<"v1">, Min<"v2">> | range | retain<"id3", "range">),
      question("q8", group_by<"id6"> | every<Top<2, "v3">>),
      question("q9", group_by<"id2", "id4"> | every<Correlation<"v1", "v2">> | squared),
      question("q10", group_by<"id1", "id2", "id3", "id4", "id5", "id6"> | every<Total<"v3">, Count>));
  // clang-format on
}
