#pragma once

// What the hand-written loops share. They use nothing of Sluice, and are tuned to their own input:
// LF line ends, short keys, and as many threads as processors. They make the checks
// that Sluice makes on that input, and throw where it differs.

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <future>
#include <stdexcept>
#include <string>
#include <string_view>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>
#include <utility>
#include <vector>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace hand_written {

inline void require(bool condition, char const* what) {
  if (!condition) [[unlikely]] {
    throw std::runtime_error(what);
  }
}

inline std::uint64_t word_at(char const* text) {
  std::uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  return word;
}

/// Zeroed memory on huge pages, with room to read past its end.
template <class T>
class pages {
 public:
  explicit pages(std::size_t count)
      : bytes_((count * sizeof(T) / huge + 2) * huge),
        data_(::mmap(nullptr, bytes_, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    require(data_ != MAP_FAILED, "out of memory");
    ::madvise(data_, bytes_, MADV_HUGEPAGE);
  }
  pages(pages const&) = delete;
  pages& operator=(pages const&) = delete;
  ~pages() { ::munmap(data_, bytes_); }

  [[nodiscard]] T* data() const { return static_cast<T*>(data_); }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  static constexpr std::size_t huge = std::size_t{2} << 20;
  std::size_t bytes_;
  void* data_;
};

class input_file {
 public:
  explicit input_file(std::string const& path)
      : size_(std::filesystem::file_size(path)), region_(size_) {
    int const file = ::open(path.c_str(), O_RDONLY);
    require(
        ::mmap(region_.data(), size_, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED,
        "cannot map the input");
    ::close(file);
  }

  [[nodiscard]] std::string_view text() const { return {region_.data(), size_}; }

  /// The next megabyte or so of whole lines, or nothing at the end. Any thread may ask.
  std::string_view next_lines() {
    constexpr std::size_t step = 1 << 20;
    auto const line_start = [this](std::size_t at) {
      return at == 0 ? 0 : at >= size_ ? size_ : text().find('\n', at - 1) + 1;
    };
    std::size_t const at = taken_.fetch_add(step);
    return text().substr(line_start(at), line_start(at + step) - line_start(at));
  }

 private:
  std::size_t size_;
  pages<char> region_;
  std::atomic<std::size_t> taken_ = 0;
};

/// Written in order and synced, as a sink is. Whole blocks go straight to the disk, from a thread
/// of their own.
class output_file {
 public:
  explicit output_file(std::string const& path)
      : file_(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666)) {
    ::fcntl(file_, F_SETFL, O_DIRECT);
  }
  output_file(output_file const&) = delete;
  output_file& operator=(output_file const&) = delete;
  ~output_file() { ::close(file_); }

  /// Waits for the parts before this one.
  void write(std::size_t part, std::string_view text) {
    while (written_ != part) std::this_thread::yield();
    while (!text.empty()) {
      std::size_t const count = text.copy(current() + filled_, block - filled_);
      text.remove_prefix(count);
      filled_ += count;
      if (filled_ < block) break;
      if (sending_.valid()) is_whole_ &= sending_.get();
      sending_ = std::async(std::launch::async, [this, from = current()] {
        return ::write(file_, from, block) == block;
      });
      ++sent_;
      filled_ = 0;
    }
    ++written_;
  }

  void sync() {
    if (sending_.valid()) is_whole_ &= sending_.get();
    ::fcntl(file_, F_SETFL, 0);
    require(is_whole_ && std::cmp_equal(::write(file_, current(), filled_), filled_) &&
                ::fsync(file_) == 0,
            "cannot write");
  }

 private:
  static constexpr std::size_t block = 4 << 20;

  [[nodiscard]] char* current() const { return &blocks_[sent_ % 2 * block]; }

  int file_;
  pages<char> blocks_{2 * block};
  std::size_t sent_ = 0;
  std::size_t filled_ = 0;
  bool is_whole_ = true;
  std::future<bool> sending_;
  std::atomic<std::size_t> written_ = 0;
};

inline unsigned thread_count() { return std::max(1U, std::thread::hardware_concurrency()); }

void on_each_thread(auto work) {
  std::vector<std::future<void>> others;
  for (unsigned i = 1; i < thread_count(); ++i) {
    others.push_back(std::async(std::launch::async, work, i));
  }
  work(0U);
  for (auto& other : others) other.get();
}

struct byte_marks {
  std::uint64_t wanted = 0;
  std::uint64_t non_ascii = 0;
};

/// Which of 64 bytes are `a` or `b`.
// NOLINTBEGIN(portability-simd-intrinsics)
inline byte_marks marks_of(char const* text, char a, char b) {
#if defined(__AVX512BW__)
  __m512i const bytes = _mm512_loadu_si512(text);
  return {_mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(a)) |
              _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(b)),
          _mm512_movepi8_mask(bytes)};
#else
  byte_marks marks;
#if defined(__x86_64__)
  for (int i = 0; i < 64; i += 16) {
    __m128i const bytes = _mm_loadu_si128(reinterpret_cast<__m128i const*>(text + i));
    __m128i const found = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(a)),
                                       _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b)));
    marks.wanted |= static_cast<std::uint64_t>(_mm_movemask_epi8(found)) << i;
    marks.non_ascii |= static_cast<std::uint64_t>(_mm_movemask_epi8(bytes)) << i;
  }
#else
  for (int i = 0; i < 64; ++i) {
    marks.wanted |= static_cast<std::uint64_t>(text[i] == a || text[i] == b) << i;
    marks.non_ascii |= static_cast<std::uint64_t>((text[i] & 0x80) != 0) << i;
  }
#endif
  return marks;
#endif
}
// NOLINTEND(portability-simd-intrinsics)

inline constexpr std::size_t block_bytes = 8192;
using block_marks = std::array<std::uint16_t, block_bytes + 128>;

[[gnu::always_inline]] inline std::size_t append_marks(std::uint16_t* to, std::uint64_t bits,
                                                       std::size_t at) {
  auto const count = static_cast<std::size_t>(std::popcount(bits));
  do {
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i, bits &= bits - 1)
      *to++ = static_cast<std::uint16_t>(at + static_cast<std::size_t>(std::countr_zero(bits)));
  } while (bits != 0);
  return count;
}

/// Finds the separators and line ends in the first block of some lines. Returns how many there are.
template <bool IsAscii>
[[gnu::always_inline]] inline std::size_t mark_block(std::string_view lines, char separator,
                                                     block_marks& marks) {
  std::size_t const size = std::min(block_bytes, lines.size());
  std::size_t count = 0;
  std::uint64_t non_ascii = 0;
  for (std::size_t at = 0; at < size; at += 64) {
    auto const [bits, high] = marks_of(lines.data() + at, separator, '\n');
    non_ascii |= high;
    count += append_marks(&marks[count], bits, at);
  }
  while (count > 0 && marks[count - 1] >= size) --count;
  require(count > 0 && (!IsAscii || non_ascii == 0), "a line is too long, or not ASCII");
  return count;
}

/// Calls `visit(key, value)` for each line of two cells, a block of offsets at a time.
template <bool IsAscii = true>
[[gnu::always_inline]] inline void for_each_pair(std::string_view lines, char separator,
                                                 auto visit) {
  block_marks marks;  // NOLINT(*-member-init)
  while (!lines.empty()) {
    char const* const text = lines.data();
    std::size_t const count = mark_block<IsAscii>(lines, separator, marks);
    require(count >= 2, "a line is too long");
    std::size_t begin = 0;
    for (std::size_t i = 0; i + 1 < count; i += 2) {
      std::size_t const cut = marks[i];
      std::size_t const end = marks[i + 1];
      __builtin_prefetch(text + block_bytes + end);
      require(text[cut] == separator && text[end] == '\n', "a line does not have two cells");
      visit(std::string_view(text + begin, cut - begin),
            std::string_view(text + cut + 1, end - cut - 1));
      begin = end + 1;
    }
    lines.remove_prefix(begin);
  }
}

/// A sign and up to eight digits.
[[gnu::always_inline]] inline std::int64_t parse_integer(std::string_view text) {
  std::uint64_t const negative = text[0] == '-' ? 1 : 0;
  std::size_t const digits = text.size() - negative;
  require(digits - 1 < 8, "not a short integer");
  std::uint64_t word = (word_at(text.data() + negative) ^ 0x3030303030303030) << (64 - 8 * digits);
  require((((word + 0x7676767676767676) | word) & 0x8080808080808080) == 0, "not an integer");
  word = (word * 2561 >> 8) & 0x00FF00FF00FF00FF;
  word = (word * 6553601 >> 16) & 0x0000FFFF0000FFFF;
  return static_cast<std::int64_t>(((word * 42949672960001 >> 32) ^ (0 - negative)) + negative);
}

/// A key of under 24 bytes, with its length in the last.
struct short_key {
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  std::uint64_t c = 0;

  [[gnu::always_inline]] static short_key of(std::string_view text) {
    static constexpr std::array<std::uint64_t, 6> ones{~0ULL, ~0ULL, ~0ULL};
    require(text.size() - 1 < 23, "a key is empty or too long");
    char const* const mask = reinterpret_cast<char const*>(ones.data()) + 24 - text.size();
    return {word_at(text.data()) & word_at(mask), word_at(text.data() + 8) & word_at(mask + 8),
            (word_at(text.data() + 16) & word_at(mask + 16)) | text.size() << 56};
  }

  [[nodiscard]] std::string_view text() const {
    return {reinterpret_cast<char const*>(this), c >> 56};
  }
  [[nodiscard]] std::uint64_t hash() const {
    return (a + std::rotl(b, 27) + c) * 0x9E3779B97F4A7C15;
  }
  bool operator==(short_key const& other) const {
    return ((a ^ other.a) | (b ^ other.b) | (c ^ other.c)) == 0;
  }
};

/// The entry of a key in a table of 2^Bits, which must not fill up. A new one has a key of zeros.
template <int Bits, class Entry>
[[gnu::always_inline]] inline Entry& find(Entry* table, short_key const& key) {
  for (std::size_t at = key.hash() >> (64 - Bits);; at = (at + 1) % (std::size_t{1} << Bits)) {
    if (table[at].key == key || table[at].key.c == 0) [[likely]] {
      return table[at];
    }
  }
}

}  // namespace hand_written
