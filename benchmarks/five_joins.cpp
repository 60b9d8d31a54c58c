// TPC-H query 5, the revenue from local suppliers in each Asian nation: five hash joins, a grouping
// and a sort. Usage: five_joins LINEITEM ORDERS CUSTOMER SUPPLIER NATION REGION OUTPUT
#include <chrono>
#include <cstdint>
#include <string_view>

#include <sluice/sluice.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  return job_main(argc, argv, [](job const& files) {
    using namespace std::chrono_literals;
    auto const& inputs = files.inputs(6, "LINEITEM, ORDERS, CUSTOMER, SUPPLIER, NATION and REGION");
    constexpr auto order = field<"orderkey", std::int64_t>;
    constexpr auto customer = field<"custkey", std::int64_t>;
    constexpr auto supplier = field<"suppkey", std::int64_t>;
    constexpr auto nation = field<"nationkey", int>;
    constexpr auto region = field<"regionkey", int>;

    // clang-format off
    auto const asia = source(inputs[5], csv<region, "region">)
                    | filter<"region">([](std::string_view name) { return name == "ASIA"; });
    auto const nations = source(inputs[4], csv<nation, "nation", region>) | hash_join<"regionkey">(asia);
    auto const customers = source(inputs[2], csv<customer, nation>) | hash_join<"nationkey">(nations);
    auto const orders = source(inputs[1], csv<order, customer, field<"orderdate", date>>)
                      | filter<"orderdate">([](date day) { return day >= date(1994y / 1 / 1) && day < date(1995y / 1 / 1); })
                      | hash_join<"custkey">(customers);
    return source(inputs[0], csv<order, supplier, field<"price", decimal<2>>, field<"discount", decimal<2>>>)
         | hash_join<"orderkey">(orders)
         | hash_join<"suppkey", "nationkey">(source(inputs[3], csv<supplier, nation>))
         | derive<"revenue", from<"price", "discount">>([](decimal<2> price, decimal<2> discount) { return price * (1 - discount); })
         | group_by<"nation">
         | every<Sum<"revenue">>
         | sort_by<desc<"sum">>
         | files.sink();
    // clang-format on
  });
}
