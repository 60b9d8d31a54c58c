#pragma once

#include <cerrno>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/sluice.hpp>
#include <sluice/tap/compression/coding.hpp>

namespace declare {

namespace detail = sluice::detail;

/// The first 4 MiB of a text file, as UTF-8 without a byte-order mark.
class text_sample {
 public:
  /// Without an `encoding`, a byte-order mark may select UTF-16.
  text_sample(sluice::input const& file, std::string encoding)
      : name_(file.name), encoding_(std::move(encoding)) {
    auto const source = detail::decoded(file, encoding_).open();
    for (std::size_t size = 1; size != 0 && buffer_.size() < max_bytes;) {
      char* const output = buffer_.prepare(max_bytes);
      size = source->read(output, max_bytes - buffer_.size());
      buffer_.extend_to(output + size);
    }
    is_whole_ = buffer_.size() < max_bytes;
    if (encoding_.empty() &&
        (buffer_.view().starts_with("\xFF\xFE") || buffer_.view().starts_with("\xFE\xFF")))
      decode_utf16();
    text_ = buffer_.view();
    detail::consume(text_, detail::byte_order_mark);
    if (!is_whole_) {
      // The last character may be cut.
      while (detail::is_continuation_byte(text_.back()) && text_.size() > 1) text_.remove_suffix(1);
      text_.remove_suffix(1);
    }
    if (detail::find_bad_utf8{text_, true}.run<detail::baseline_bytes>() !=
        std::string_view::npos) {
      detail::fail(
          "{} is not {}. Name its encoding with --encoding, such as windows-1252, CP932 or "
          "UTF-16LE",
          name_, encoding_.empty() ? "UTF-8" : encoding_);
    }
  }
  text_sample(text_sample const&) = delete;
  text_sample& operator=(text_sample const&) = delete;
  ~text_sample() = default;

  [[nodiscard]] std::string const& get_name() const { return name_; }
  [[nodiscard]] std::string const& get_encoding() const { return encoding_; }
  /// It is padded.
  [[nodiscard]] std::string_view get_text() const { return text_; }
  /// Whether the file ends with the text.
  [[nodiscard]] bool is_whole() const { return is_whole_; }

 private:
  static constexpr std::size_t max_bytes = 4 << 20;

  void decode_utf16() {
    encoding_ = "UTF-16";
    std::string const encoded(buffer_.view());
    std::string_view rest = encoded;
    buffer_.clear();
    if (detail::converter(encoding_, "UTF-8").convert(rest, buffer_) == EILSEQ)
      buffer_.append("\xFF\n");
  }

  std::string name_;
  std::string encoding_;
  sluice::text_buffer buffer_;
  std::string_view text_;
  bool is_whole_ = true;
};

}  // namespace declare
