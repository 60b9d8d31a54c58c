// The number and value of orders for each country: join ORDERS CUSTOMERS OUTPUT
#include <cstdint>

#include <sluice/sluice.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  job_usage const usage{.about = "Totals the orders of each country.",
                        .inputs = "ORDERS CUSTOMERS"};
  return job_main(argc, argv, usage, [](job const& files) {
    auto const& inputs = files.inputs(2, "ORDERS and CUSTOMERS");
    constexpr auto id = field<"customer_id", std::int64_t>;
    // clang-format off
    return source(inputs[0], csv<id, field<"cents", std::int64_t>>)
         | hash_join<"customer_id">(source(inputs[1], csv<id, "country">))
         | group_by<"country">
         | every<Count, Sum<"cents">>
         | files.sink();
    // clang-format on
  });
}
