#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(__x86_64__)
#include <wmmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

// All that the scanner knows of a processor. Each instruction set compares 64 bytes with one byte
// and gives a bit for each; the scanning logic is written once, on those bits.
namespace sluice::detail {

/// Plain C++: the definition that the others are tested against.
struct portable_bytes {
  static constexpr std::size_t lanes =
      1;  ///< How many 64-bit words it can shift and multiply at once.
  static std::uint64_t equal(char const* text, char byte) {
    std::uint64_t bits = 0;
    for (int i = 0; i < 64; ++i) bits |= static_cast<std::uint64_t>(text[i] == byte) << i;
    return bits;
  }

  /// Compares as signed bytes, so that 0x80 is the smallest.
  static std::uint64_t below(char const* text, std::int8_t byte) {
    std::uint64_t bits = 0;
    for (int i = 0; i < 64; ++i) {
      bits |= static_cast<std::uint64_t>(static_cast<std::int8_t>(text[i]) < byte) << i;
    }
    return bits;
  }

  /// Bit i is the parity of bits 0 to i: set from each odd quote up to the next.
  static std::uint64_t prefix_parity(std::uint64_t bits) {
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    return bits ^ bits << 32;
  }

  /// Writes `base` plus the index of each set bit, and returns their end. It may write 64 entries:
  /// a few too many cost less than a branch on each.
  [[gnu::always_inline]] static std::uint32_t* append_offsets(std::uint32_t* to, std::uint64_t bits,
                                                              std::uint32_t base) {
    std::uint32_t* const end = to + std::popcount(bits);
    auto const append = [&] {
      *to++ = base + static_cast<std::uint32_t>(std::countr_zero(bits));
      bits &= bits - 1;
    };
    append();
    append();
    do {
      append();
      append();
      append();
      append();
    } while (bits != 0);
    return end;
  }
};

// NOLINTBEGIN(portability-simd-intrinsics)
#if defined(__x86_64__)

#define SLUICE_AVX2 gnu::target("avx2,bmi,bmi2,popcnt,pclmul")
#define SLUICE_AVX512 \
  gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi2,bmi,bmi2,popcnt,pclmul")

struct sse2_bytes : portable_bytes {
  static std::uint64_t equal(char const* text, char byte) {
    return to_bitmask(text,
                      [byte](__m128i part) { return _mm_cmpeq_epi8(part, _mm_set1_epi8(byte)); });
  }
  static std::uint64_t below(char const* text, std::int8_t byte) {
    return to_bitmask(text,
                      [byte](__m128i part) { return _mm_cmplt_epi8(part, _mm_set1_epi8(byte)); });
  }
  static std::uint64_t to_bitmask(char const* text, auto compare) {
    auto const compare_part = [&](int i) {
      auto const bytes = _mm_loadu_si128(reinterpret_cast<__m128i const*>(text) + i);
      return static_cast<std::uint64_t>(_mm_movemask_epi8(compare(bytes))) << (16 * i);
    };
    return compare_part(0) | compare_part(1) | compare_part(2) | compare_part(3);
  }
};

// Wider vectors use the vector types and built-ins that GCC and Clang share. Their intrinsics are
// in <immintrin.h>, which alone takes half as long to compile as all the standard headers here.

struct avx2_bytes : portable_bytes {
  static constexpr std::size_t lanes = 4;
  [[SLUICE_AVX2]] static std::uint64_t equal(char const* text, char byte) {
    auto const target = static_cast<std::int8_t>(byte);
    return to_bitmask(at(text) == target, at(text + 32) == target);
  }
  [[SLUICE_AVX2]] static std::uint64_t below(char const* text, std::int8_t byte) {
    return to_bitmask(at(text) < byte, at(text + 32) < byte);
  }
  /// A product with all ones that carries nothing.
  [[SLUICE_AVX2]] static std::uint64_t prefix_parity(std::uint64_t bits) {
    return static_cast<std::uint64_t>(_mm_cvtsi128_si64(_mm_clmulepi64_si128(
        _mm_cvtsi64_si128(static_cast<std::int64_t>(bits)), _mm_set1_epi8(-1), 0)));
  }

 private:
  using half = std::int8_t __attribute__((vector_size(32)));
  using chars = char __attribute__((vector_size(32)));

  [[SLUICE_AVX2]] static half at(char const* text) {
    half bytes;
    std::memcpy(&bytes, text, sizeof bytes);
    return bytes;
  }
  [[SLUICE_AVX2]] static std::uint64_t to_bitmask(half low, half high) {
    return static_cast<std::uint32_t>(__builtin_ia32_pmovmskb256(reinterpret_cast<chars>(low))) |
           static_cast<std::uint64_t>(__builtin_ia32_pmovmskb256(reinterpret_cast<chars>(high)))
               << 32;
  }
};

struct avx512_bytes : avx2_bytes {
  static constexpr std::size_t lanes = 8;
  [[SLUICE_AVX512]] static std::uint64_t equal(char const* text, char byte) {
    return __builtin_ia32_cmpb512_mask(at(text), chars{} + byte, is_equal, UINT64_MAX);
  }
  [[SLUICE_AVX512]] static std::uint64_t below(char const* text, std::int8_t byte) {
    return __builtin_ia32_cmpb512_mask(at(text), chars{} + static_cast<char>(byte), is_less,
                                       UINT64_MAX);
  }
  [[SLUICE_AVX512]] static std::uint32_t* append_offsets(std::uint32_t* to, std::uint64_t bits,
                                                         std::uint32_t base) {
    static constexpr auto counting = [] {
      std::array<char, 64> offsets{};
      for (char i = 0; char& offset : offsets) offset = i++;
      return offsets;
    }();
    constexpr words shifts{0, 8, 16, 24, 0, 8, 16, 24, 0, 8, 16, 24, 0, 8, 16, 24};
    std::uint32_t* const end = to + std::popcount(bits);
    // The form that zeroes would wait for its register's last value on AMD's processors.
    chars const all = at(counting.data());
    auto offsets = reinterpret_cast<words>(__builtin_ia32_compressqi512_mask(all, all, bits));
    do {
      words const first_sixteen = __builtin_shufflevector(offsets, offsets, 0, 0, 0, 0, 1, 1, 1, 1,
                                                          2, 2, 2, 2, 3, 3, 3, 3) >>
                                      shifts &
                                  0xFF;
      words const absolute = first_sixteen + base;
      std::memcpy(to, &absolute, sizeof absolute);
      offsets = __builtin_shufflevector(offsets, offsets, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
                                        0, 1, 2, 3);
      to += 16;
    } while (to < end);
    return end;
  }

 private:
  using chars = char __attribute__((vector_size(64)));
  using words = std::uint32_t __attribute__((vector_size(64)));
  static constexpr int is_equal = 0;
  static constexpr int is_less = 1;

  [[SLUICE_AVX512]] static chars at(char const* text) {
    chars bytes;
    std::memcpy(&bytes, text, sizeof bytes);
    return bytes;
  }
};

template <class Task>
[[SLUICE_AVX2, gnu::flatten]] auto run_with_avx2(Task const& task) {
  return task.template run<avx2_bytes>();
}
template <class Task>
[[SLUICE_AVX512, gnu::flatten]] auto run_with_avx512(Task const& task) {
  return task.template run<avx512_bytes>();
}

#undef SLUICE_AVX2
#undef SLUICE_AVX512

using baseline_bytes = sse2_bytes;

#elif defined(__aarch64__)

struct neon_bytes : portable_bytes {
  static std::uint64_t equal(char const* text, char byte) {
    int8x16_t const bytes = vdupq_n_s8(static_cast<std::int8_t>(byte));
    return to_bitmask(text, [bytes](int8x16_t part) { return vceqq_s8(part, bytes); });
  }
  static std::uint64_t below(char const* text, std::int8_t byte) {
    return to_bitmask(text, [byte](int8x16_t part) { return vcltq_s8(part, vdupq_n_s8(byte)); });
  }
  /// NEON has no mask instruction: each byte keeps its own bit, and neighbours are added up.
  static std::uint64_t to_bitmask(char const* text, auto compare) {
    auto const compare_part = [&](int i) {
      uint8x16_t const weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
      return vandq_u8(compare(vld1q_s8(reinterpret_cast<std::int8_t const*>(text) + 16 * i)),
                      weights);
    };
    uint8x16_t const sums = vpaddq_u8(vpaddq_u8(compare_part(0), compare_part(1)),
                                      vpaddq_u8(compare_part(2), compare_part(3)));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
  }
};

using baseline_bytes = neon_bytes;

#else

using baseline_bytes = portable_bytes;

#endif
// NOLINTEND(portability-simd-intrinsics)

/// The widest that the build's own flags allow, for code that is inlined into a job's loop.
#if defined(__AVX512VBMI2__) && defined(__AVX512VL__) && defined(__AVX512DQ__) && \
    defined(__BMI2__) && defined(__PCLMUL__)
using inline_bytes = avx512_bytes;
#elif defined(__AVX2__) && defined(__BMI2__) && defined(__PCLMUL__)
using inline_bytes = avx2_bytes;
#else
using inline_bytes = baseline_bytes;
#endif

/// In order of width. `baseline` is what every processor of the architecture has.
enum class instruction_set : std::uint8_t { baseline, avx2, avx512 };

inline instruction_set get_widest_instruction_set() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
      __builtin_cpu_supports("pclmul")) {
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2")
               ? instruction_set::avx512
               : instruction_set::avx2;
  }
#endif
  return instruction_set::baseline;
}

/// Calls `task.run<Bytes>()`, compiled for the instruction set whatever the build's flags are.
template <class Task>
auto run_with([[maybe_unused]] instruction_set set, Task const& task) {
#if defined(__x86_64__)
  if (set == instruction_set::avx512) return run_with_avx512(task);
  if (set == instruction_set::avx2) return run_with_avx2(task);
#endif
  return task.template run<baseline_bytes>();
}

/// The bits of the first `count` bytes of 64.
constexpr std::uint64_t get_low_bits(std::size_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

}  // namespace sluice::detail
