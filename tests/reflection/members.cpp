// With reflection, a plain struct declares a scheme's fields.
#include <optional>
#include <string>
#include <type_traits>

#include <sluice/schema/struct_members.hpp>

struct Order {
  int id;
  std::optional<std::string> customer;
};

static_assert(
    std::is_same_v<sluice::schema<sluice::fields_of<Order>>,
                   sluice::schema<sluice::field<"id", int>,
                                  sluice::field<"customer", std::optional<std::string>>>>);
