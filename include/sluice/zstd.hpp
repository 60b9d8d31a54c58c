#pragma once

// Include this to read and write files whose names end in `.zst`. It needs libzstd: link `-lzstd`,
// or `sluice::zstd` in CMake.

#include <atomic>
#include <cstddef>
#include <memory>
#include <new>
#include <string_view>
#include <vector>

#include <zstd.h>

#include <sluice/sluice.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/threads.hpp>
#include <sluice/support/toolchain.hpp>
#include <sluice/tap/compression/codec.hpp>

namespace sluice::detail {

template <class Context>
auto own_zstd(Context* context, std::size_t (*release)(Context*)) {
  if (context == nullptr) throw std::bad_alloc();
  return std::unique_ptr<Context, decltype(release)>(context, release);
}

using zstd_decoder = std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)>;

/// It accepts the windows of `zstd --long`, which by default are refused past 128 MiB.
inline zstd_decoder make_zstd_decoder() {
  zstd_decoder decoder = own_zstd(::ZSTD_createDCtx(), ::ZSTD_freeDCtx);
  ::ZSTD_DCtx_setParameter(decoder.get(), ZSTD_d_windowLogMax,
                           ::ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  return decoder;
}

class zstd_reader final : public decompressing_source {
 public:
  using decompressing_source::decompressing_source;

  std::size_t read(char* to, std::size_t max_count) override {
    while (decoded_.empty() && decodes_in_parallel_) decode_frames();
    if (!decoded_.empty()) {
      std::size_t const count = decoded_.copy(to, max_count);
      decoded_.remove_prefix(count);
      return count;
    }
    ZSTD_outBuffer out{to, max_count, 0};
    while (out.pos == 0) {
      if (in_.pos == in_.size) {
        std::string_view const bytes = next_bytes();
        in_ = {bytes.data(), bytes.size(), 0};
      }
      if (in_.size == 0 && !in_frame_) break;
      std::size_t const outcome = ::ZSTD_decompressStream(context_.get(), &out, &in_);
      if (::ZSTD_isError(outcome) != 0)
        fail_to_read(format_message("zstd says: {}", ::ZSTD_getErrorName(outcome)));
      in_frame_ = outcome != 0;

      if (in_.size == 0 && out.pos == 0 && in_frame_) fail_to_read("the zstd data is truncated");
    }
    return out.pos;
  }

 private:
  static constexpr std::size_t max_bytes_per_thread = 4 << 20;

  struct frame {
    std::size_t compressed_offset;
    std::size_t compressed_size;
    std::size_t offset;
    std::size_t size;
  };

  /// Reads the next frames that are small and state their size, as those of a sink do, into
  /// `compressed_frames_`.
  std::vector<frame> read_frames() {
    constexpr std::size_t max_header_bytes = 18;
    std::string unread(
        std::string_view(static_cast<char const*>(in_.src), in_.size).substr(in_.pos));
    compressed_frames_ = std::move(unread);
    auto const read_more = [this] {
      std::string_view const bytes = next_bytes();
      compressed_frames_ += bytes;
      return !bytes.empty();
    };
    std::vector<frame> frames;
    for (frame next{};
         next.offset + next.compressed_offset < get_max_threads() * max_bytes_per_thread;) {
      std::string_view const rest =
          std::string_view(compressed_frames_).substr(next.compressed_offset);
      if (rest.size() < max_header_bytes && read_more()) continue;
      next.size = ::ZSTD_getFrameContentSize(rest.data(),
                                             rest.size());  // An error is larger than any size.
      if (next.size > max_bytes_per_thread) break;
      next.compressed_size = ::ZSTD_findFrameCompressedSize(rest.data(), rest.size());
      if (::ZSTD_isError(next.compressed_size) == 0) {
        frames.push_back(next);
        next = {next.compressed_offset + next.compressed_size, 0, next.offset + next.size, 0};
      } else if (rest.size() > 2 * max_bytes_per_thread || !read_more()) {
        break;
      }
    }
    in_ = {compressed_frames_.data(), compressed_frames_.size(), 0};
    return frames;
  }

  /// Decodes several frames at once into `decoded_`. From any other frame on, or any damage, the
  /// stream decoder takes over.
  void decode_frames() {
    std::vector<frame> const frames = read_frames();

    decodes_in_parallel_ = !frames.empty();
    if (frames.empty()) return;
    std::size_t const size = frames.back().offset + frames.back().size;
    char* const text = storage_.prepare(size);
    std::atomic<bool> is_intact = true;
    parallel_for(frames.size(), get_max_threads(), [&](std::size_t index) {
      frame const& each = frames[index];
      if (::ZSTD_decompress(text + each.offset, each.size,
                            compressed_frames_.data() + each.compressed_offset,
                            each.compressed_size) != each.size)
        is_intact = false;
    });
    decodes_in_parallel_ = is_intact;
    if (!is_intact) return;
    decoded_ = {text, size};
    in_.pos = frames.back().compressed_offset + frames.back().compressed_size;
    in_frame_ = false;
  }

  bool decodes_in_parallel_ = get_max_threads() > 1;

  std::string compressed_frames_;
  text_buffer storage_;
  std::string_view decoded_;
  zstd_decoder context_ = make_zstd_decoder();
  ZSTD_inBuffer in_{};
  bool in_frame_ = true;  // A file must have at least one.
};

class zstd_writer final : public compressor {
 public:
  zstd_writer() { check(::ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1)); }

  void compress(std::string_view part, text_buffer& out) override {
    std::size_t const capacity = ::ZSTD_compressBound(part.size());
    char* const to = out.prepare(capacity);
    out.extend_to(to +
                  check(::ZSTD_compress2(context_.get(), to, capacity, part.data(), part.size())));
  }

 private:
  static std::size_t check(std::size_t outcome) {
    if (::ZSTD_isError(outcome) != 0) fail<io_error>("zstd says: {}", ::ZSTD_getErrorName(outcome));
    return outcome;
  }

  std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context_ =
      own_zstd(::ZSTD_createCCtx(), ::ZSTD_freeCCtx);
};

inline codec const& installed_zstd = zstd_codec = make_codec<zstd_reader, zstd_writer>();

}  // namespace sluice::detail
