// expects: sluice: no field "prize". Did you mean "price"? Fields: key, price
#include <sluice/sluice.hpp>

using namespace sluice;

namespace misspelt_field_in_scheme {

auto make_scheme() {
#ifdef INVALID
  return csv<"key", field<"price", double>>.with<"prize">({.decimal_mark = ','});
#else
  return csv<"key", field<"price", double>>.with<"price">({.decimal_mark = ','});
#endif
}

}  // namespace misspelt_field_in_scheme
