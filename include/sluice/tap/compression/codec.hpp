#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Compresses parts of a file one by one, so that workers can do it in parallel. Both gzip and
/// zstd define a file of several members as their contents joined.
class compressor {
 public:
  compressor() = default;
  compressor(compressor const&) = delete;
  compressor& operator=(compressor const&) = delete;
  virtual ~compressor() = default;

  /// Appends one member.
  virtual void compress(std::string_view part, text_buffer& out) = 0;
};

/// The base of decompressors: compressed bytes, a buffer at a time.
class decompressing_source : public byte_source {
 public:
  decompressing_source(std::unique_ptr<byte_source> compressed, std::string name,
                       unsigned max_threads)
      : compressed_(std::move(compressed)), name_(std::move(name)), max_threads_(max_threads) {}

 protected:
  /// The next bytes, which last until the next call. Empty at the end.
  std::string_view next_bytes() {
    constexpr std::size_t chunk_bytes = 128 << 10;
    char* const to = buffer_.prepare(chunk_bytes);
    return {to, compressed_->read(to, chunk_bytes)};
  }

  [[nodiscard]] unsigned get_max_threads() const { return max_threads_; }

  [[noreturn]] void fail_to_read(std::string_view why) const {
    fail_with<io_error>({name_}, "cannot read {}: {}", name_, why);
  }

 private:
  std::unique_ptr<byte_source> compressed_;
  std::string name_;
  unsigned max_threads_;
  text_buffer buffer_;
};

struct codec {
  std::unique_ptr<byte_source> (*reader)(std::unique_ptr<byte_source> compressed,
                                         std::string const& name, unsigned max_threads) = nullptr;
  std::unique_ptr<compressor> (*writer)() = nullptr;
};

/// Makes the codec that an opt-in header installs.
template <class Reader, class Writer>
constexpr codec make_codec() {
  return {[](std::unique_ptr<byte_source> compressed, std::string const& name,
             unsigned max_threads) -> std::unique_ptr<byte_source> {
            return std::make_unique<Reader>(std::move(compressed), name, max_threads);
          },
          []() -> std::unique_ptr<compressor> { return std::make_unique<Writer>(); }};
}

// Set once, before `main`, by the header that has the codec.
inline codec gzip_codec;
inline codec zstd_codec;

/// The codec that a file's name asks for, or null.
inline codec const* find_codec(std::string const& name) {
  auto const installed = [&](codec const& candidate, char const* header, char const* library) {
    if (candidate.reader != nullptr) return &candidate;
    fail<io_error>(
        "{} is compressed, and this job was built without the codec. Include <sluice/{}.hpp> and "
        "link -l{} (sluice::{} in CMake)",
        name, header, library, header);
  };
  auto const ends_with = [&](std::string_view ending) {
    return equal_ignoring_case(
        std::string_view(name).substr(name.size() - std::min(name.size(), ending.size())), ending);
  };
  if (ends_with(".gz")) return installed(gzip_codec, "gzip", "isal");
  if (ends_with(".zst")) return installed(zstd_codec, "zstd", "zstd");
  for (char const* const other : {".bz2", ".xz", ".lz4", ".zip", ".7z"}) {
    if (ends_with(other))
      fail<io_error>("{}: only .gz and .zst files can be compressed. Use a pipe for others", name);
  }
  return nullptr;
}

}  // namespace sluice::detail
