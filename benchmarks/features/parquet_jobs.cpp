// The jobs of parquet_workloads.py: parquet_jobs NAME INPUT OUTPUT
#include <sluice/parquet.hpp>

using namespace sluice;

namespace {

template <literal Name>
constexpr auto integer_field = field<Name, std::int64_t>;

template <auto Key>
auto sum_by_key(job const& files) {
  return files.source(parquet<Key, integer_field<"v1">>) | group_by<Key.name> |
         every<Count, Sum<"v1">> | files.sink();
}

auto sum_order_range(job const& files) {
  return files.source(parquet<integer_field<"order_id">, integer_field<"cents">>) |
         filter(between("order_id"_f, 100'001, 300'000)) | group_by<> | every<Count, Sum<"cents">> |
         files.sink();
}

auto convert_to_parquet(job const& files) {
  return files.source(
             csv<"id1", "id2", "id3", field<"id4", int>, field<"id5", int>, field<"id6", int>,
                 field<"v1", int>, field<"v2", int>, field<"v3", double>>) |
         files.sink(parquet<>);
}

}  // namespace

int main(int argc, char** argv) {
  return job_main(argc, argv, named_job("text_key", sum_by_key<field<"id1">>),
                  named_job("integer_keys", sum_by_key<integer_field<"id6">>),
                  named_job("range_filter", sum_order_range),
                  named_job("conversion", convert_to_parquet));
}
