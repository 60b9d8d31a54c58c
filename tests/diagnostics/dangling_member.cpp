// expects: Text needs a std::string
#include <sluice/sluice.hpp>

using namespace sluice;

namespace dangling_member {

void job() {
  auto const input = source("in", csv<"key">);
#ifdef INVALID
  collect<std::tuple<std::string_view>>(input);
#else
  collect<std::tuple<std::string>>(input);
#endif
}

}  // namespace dangling_member
