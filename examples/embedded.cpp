// Sluice inside an application: structs go in through one range-v3 view, and come out through
// another.
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include <range/v3/view/enumerate.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/take.hpp>

#include <sluice/sluice.hpp>

using namespace sluice;

namespace {

struct Purchase {
  std::string customer;
  decimal<2> total;
  bool is_cancelled = false;
};

struct Spending {
  std::string customer;
  decimal<2> total;
  double share = 0;
};

}  // namespace

int main() try {
  std::vector<Purchase> const purchases{{"Aoki", 120.00_dec},       {"Berg", 35.50_dec},
                                        {"Cole", 240.00_dec, true}, {"Berg", 14.50_dec},
                                        {"Diaz", 10.00_dec},        {"Aoki", 20.00_dec}};
  auto completed =
      purchases | ranges::views::filter([](Purchase const& each) { return !each.is_cancelled; });

  // clang-format off
  auto const spending = rows<"customer", "total", "is_cancelled">(completed)
                      | group_by<"customer"> | every<as<Sum<"total">, "total">>
                      | group_by<> | every<over<Sum<"total">>>
                      | derive<"share">("total"_f / "sum"_f) | discard<"sum">
                      | sort_by<desc<"share">>;
  // clang-format on

  for (auto const& [index, each] :
       stream<Spending>(spending) | ranges::views::take(2) | ranges::views::enumerate)
    std::cout << index + 1 << ". " << each.customer << ": " << 100 * each.share << "%\n";
  return 0;
} catch (std::exception const& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
