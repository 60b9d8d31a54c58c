#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include <sluice/support/bytes.hpp>

namespace sluice::detail {

inline constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;

/// The XOR of both halves of `a * b`. Each bit of the result depends on every bit of the factors.
[[gnu::always_inline]] inline std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  uint128 const product = uint128{a} * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

/// The output function of SplitMix64: a bijection whose results pass for random.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

/// No result depends on a table's seed. It changes so that no input can be made of colliding keys.
inline std::uint64_t generate_seed() {
  auto const now =
      static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  return mix(now ^ 0xA0761D6478BD642F, 0xE7037ED1A0B428DB);
}

/// A seed for hashes that several tables must agree on.
inline std::uint64_t get_process_seed() {
  static std::uint64_t const seed = generate_seed();
  return seed;
}

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed);

}  // namespace sluice::detail
