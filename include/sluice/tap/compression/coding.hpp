#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/execution/progress.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/utf8.hpp>
#include <sluice/tap/compression/codec.hpp>
#include <sluice/tap/compression/iconv.hpp>
#include <sluice/tap/compression/utf8_repair.hpp>
#include <sluice/tap/tap.hpp>

// Between the bytes that are stored and UTF-8 text: the compression that a file's name asks for,
// and the encoding that a scheme names.
namespace sluice::detail {

inline bool is_utf8(std::string_view encoding) {
  encoding = strip_replace_suffix(encoding);
  return encoding.empty() || equal_ignoring_case(encoding, "UTF-8") ||
         equal_ignoring_case(encoding, "UTF8");
}

inline bool replaces_invalid_text(std::string_view encoding) {
  return strip_replace_suffix(encoding).size() != encoding.size();
}

class metered_source final : public byte_source {
 public:
  metered_source(std::unique_ptr<byte_source> bytes, progress_meter& meter)
      : bytes_(std::move(bytes)), meter_(meter) {}

  std::size_t read(char* to, std::size_t max_count) override {
    std::size_t const count = bytes_->read(to, max_count);
    meter_.add(count);
    return count;
  }

 private:
  std::unique_ptr<byte_source> bytes_;
  progress_meter& meter_;
};

[[gnu::noinline]] inline bool needs_decoding(input const& stored, std::string const& encoding) {
  return find_codec(stored.name) != nullptr || !is_utf8(encoding) ||
         replaces_invalid_text(encoding);
}

/// The same input, as UTF-8 text. If it needs decoding, `meter` is notified of its stored bytes.
[[gnu::noinline]] inline input decoded(input stored, std::string const& encoding,
                                       progress_meter* meter = nullptr, unsigned max_threads = 1) {
  if (!needs_decoding(stored, encoding)) return stored;
  stored.size.reset();
  stored.can_seek = false;
  stored.open = [open = stored.open, name = stored.name, compression = find_codec(stored.name),
                 encoding, meter, max_threads] {
    auto bytes = open();
    if (meter != nullptr) bytes = make_as<byte_source, metered_source>(std::move(bytes), *meter);
    if (compression != nullptr) bytes = compression->reader(std::move(bytes), name, max_threads);
    if (!is_utf8(encoding))
      bytes = make_as<byte_source, transcoding_source>(std::move(bytes), encoding);
    if (replaces_invalid_text(encoding))
      bytes = make_as<byte_source, utf8_repair_source>(std::move(bytes));
    return bytes;
  };
  return stored;
}

/// Turns text into the bytes of a file, in parts that can be joined. Each worker has its own.
class file_encoder {
 public:
  file_encoder(std::string const& name, std::string const& encoding) { choose(name, encoding); }

  /// The first part of a file. A compressed file needs one even if it is empty.
  [[gnu::noinline]] std::string start(std::string_view header, bool adds_byte_order_mark) {
    std::string bytes = text_ ? text_->mark() : "";
    // Only Unicode's encodings have a byte-order mark, and those with wide units may add their own.
    bool const adds_mark = adds_byte_order_mark && bytes.empty() && (!text_ || text_->unit() > 1);
    std::string const text = format_message("{}{}", adds_mark ? byte_order_mark : "", header);
    bytes += text_ ? text_->encode(text, converted_) : text;
    if (!compression_) return bytes;
    text_buffer compressed;
    compression_->compress(bytes, compressed);
    return std::string(compressed.view());
  }

  /// Changes a later part in place.
  [[gnu::noinline]] void encode(text_buffer& part) {
    if ((!text_ && !compression_) || part.size() == 0) return;
    if (!text_) std::swap(part, converted_);
    std::string_view const bytes =
        text_ ? text_->encode(part.view(), converted_) : converted_.view();
    part.clear();
    if (compression_) {
      compression_->compress(bytes, part);
    } else {
      part.append(bytes);
    }
  }

 private:
  [[gnu::noinline]] void choose(std::string const& name, std::string const& encoding) {
    if (!is_utf8(encoding)) text_ = std::make_unique<text_encoder>(encoding);
    if (codec const* const compression = find_codec(name)) compression_ = compression->writer();
  }

  std::unique_ptr<text_encoder> text_;
  std::unique_ptr<compressor> compression_;
  text_buffer converted_;
};

}  // namespace sluice::detail
