#pragma once

// Include this to read and write files whose names end in `.gz`. It needs ISA-L: link `-lisal`, or
// `sluice::gzip` in CMake.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <isa-l/igzip_lib.h>

#include <sluice/sluice.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/toolchain.hpp>
#include <sluice/tap/compression/codec.hpp>

namespace sluice::detail {

/// ISA-L takes its input through pointers to bytes that are not const, but does not write to them.
inline std::uint8_t* as_isal_bytes(char const* bytes) {
  return reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes));
}

class gzip_reader final : public decompressing_source {
 public:
  using decompressing_source::decompressing_source;

  std::size_t read(char* to, std::size_t max_count) override {
    auto const capacity = static_cast<std::uint32_t>(std::min<std::size_t>(max_count, 1 << 30));
    for (;;) {
      if (!in_member_ && !start_member()) return 0;
      bool const has_input = refill();
      state_.next_out = as_isal_bytes(to);
      state_.avail_out = capacity;
      if (::isal_inflate(&state_) != ISAL_DECOMP_OK)
        fail_to_read("the gzip data is damaged, or is not gzip");
      in_member_ = state_.block_state != ISAL_BLOCK_FINISH;
      if (state_.avail_out != capacity) return capacity - state_.avail_out;
      if (in_member_ && !has_input) fail_to_read("the gzip data is truncated");
    }
  }

 private:
  bool refill() {
    if (state_.avail_in == 0) {
      std::string_view const bytes = next_bytes();
      state_.next_in = as_isal_bytes(bytes.data());
      state_.avail_in = static_cast<std::uint32_t>(bytes.size());
    }
    return state_.avail_in != 0;
  }

  /// Returns false at the end of the file. Zeros may pad it, as tapes and `dd` leave them.
  bool start_member() {
    if (members_++ == 0) ::isal_inflate_init(&state_);
    for (; members_ > 1 && refill() && *state_.next_in == 0; --state_.avail_in) ++state_.next_in;
    if (members_ > 1 && state_.avail_in == 0) return false;
    read_header();
    return in_member_ = true;
  }

  /// ISA-L loses its state between the parts of a header. So each attempt starts again, with more
  /// bytes.
  void read_header() {
    constexpr std::size_t max_header_bytes = 1 << 20;
    refill();
    for (std::string_view bytes(reinterpret_cast<char const*>(state_.next_in), state_.avail_in);;
         bytes = header_bytes_) {
      isal_gzip_header header{};
      ::isal_inflate_reset(&state_);
      state_.next_in = as_isal_bytes(bytes.data());
      state_.avail_in = static_cast<std::uint32_t>(bytes.size());
      int const outcome = ::isal_read_gzip_header(&state_, &header);
      if (outcome == ISAL_DECOMP_OK) break;
      if (outcome != ISAL_END_INPUT || bytes.size() > max_header_bytes)
        fail_to_read("the gzip data is damaged, or is not gzip");
      header_bytes_ = std::string(bytes);
      std::string_view const more = next_bytes();
      if (more.empty()) fail_to_read("the gzip data is truncated");
      header_bytes_ += more;
    }
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
  }

  inflate_state state_{};
  std::string header_bytes_;
  std::uint64_t members_ = 0;
  bool in_member_ = false;
};

class gzip_writer final : public compressor {
 public:
  void compress(std::string_view part, text_buffer& out) override {
    ::isal_deflate_init(&stream_);
    stream_.gzip_flag = IGZIP_GZIP;
    stream_.level = 2;
    stream_.level_buf = workspace_.data();
    stream_.level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    while (stream_.internal_state.state != ZSTATE_END) {
      if (stream_.avail_in == 0) {
        std::string_view const next = part.substr(0, 1 << 30);
        part.remove_prefix(next.size());
        stream_.next_in = as_isal_bytes(next.data());
        stream_.avail_in = static_cast<std::uint32_t>(next.size());
        stream_.end_of_stream = part.empty() ? 1 : 0;
      }
      stream_.avail_out = stream_.avail_in / 2 + 1024;
      stream_.next_out = as_isal_bytes(out.prepare(stream_.avail_out));
      if (::isal_deflate(&stream_) != COMP_OK) fail<io_error>("ISA-L could not compress");
      out.extend_to(reinterpret_cast<char*>(stream_.next_out));
    }
  }

 private:
  isal_zstream stream_{};
  std::vector<std::uint8_t> workspace_ = std::vector<std::uint8_t>(ISAL_DEF_LVL2_DEFAULT);
};

inline codec const& installed_gzip = gzip_codec = make_codec<gzip_reader, gzip_writer>();

}  // namespace sluice::detail
