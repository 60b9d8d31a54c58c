// expects: the keys "data" (std::int64_t), "id" (text) of a join do not compare exactly
// expects: Add convert<field<"id", std::int64_t>> to the side that has text
#include <sluice/sluice.hpp>

using namespace sluice;

namespace mismatched_join_keys {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | hash_join<"data">.semi(source("other", csv<"id", "key", "name">) | keyed_by<"id">) |
      sink("out"));
#else
  run(input | hash_join<"key">.semi(source("other", csv<field<"id", int>, "key", "name">)) |
      sink("out"));
#endif
}

}  // namespace mismatched_join_keys
