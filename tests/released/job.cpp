// Stores each lasting format. It builds against the first release too.
#include <iostream>

#include <sluice/sluice.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  try {
    auto const sales = source(
        "sales.csv", csv<"shop", field<"price", decimal<2>>, field<"day", std::optional<date>>>);
    std::string_view const action = argc == 2 ? argv[1] : "";
    if (action == "store") {
      run(cascade(sales | checkpoint("checkpoint") | sink("file.csv", csv<>)));
    } else if (action == "append") {
      run(sales | sink("parts/", csv<>, sink_mode::update).partitioned_by<"shop">());
    } else {
      run(source("parts/", csv<field<"price", decimal<2>>>).partitioned_by<"shop">() | sink("-"));
    }
  } catch (std::exception const& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
