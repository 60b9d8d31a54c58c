#pragma once

#include <sluice/support/hash.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/xxhash.hpp>

namespace sluice::detail {

SLUICE_INLINE std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace sluice::detail
