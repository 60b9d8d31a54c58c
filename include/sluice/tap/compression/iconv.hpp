#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/utf8.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

// The C library's iconv. A conda prefix on the include path replaces <iconv.h> with that of GNU
// libiconv, which needs another library and has other character tables.
void* libc_iconv_open(char const* to, char const* from) __asm__("iconv_open");
int libc_iconv_close(void* state) __asm__("iconv_close");
std::size_t libc_iconv(void* state, char** input, std::size_t* input_bytes, char** output,
                       std::size_t* output_bytes) __asm__("iconv");

/// The name of an encoding without the suffix `//REPLACE`, which makes a source read invalid text
/// as U+FFFD.
constexpr std::string_view strip_replace_suffix(std::string_view name) {
  constexpr std::string_view suffix = "//REPLACE";
  return name.ends_with(suffix) ? name.substr(0, name.size() - suffix.size()) : name;
}

/// Files labelled Shift_JIS are in practice CP932, whose bytes 0x5C and 0x7E are ASCII's.
inline std::string resolve_encoding(std::string_view name) {
  name = strip_replace_suffix(name);
  for (std::string_view const alias :
       {"Shift_JIS", "Shift-JIS", "SJIS", "MS_Kanji", "csShiftJIS"}) {
    if (equal_ignoring_case(name, alias)) return "CP932";
  }
  return std::string(name);
}

class converter {
 public:
  converter(std::string const& from, std::string const& to)
      : state_(libc_iconv_open(resolve_encoding(to).c_str(), resolve_encoding(from).c_str())) {
    if (reinterpret_cast<std::intptr_t>(state_) == -1) {
      fail(".encoding: iconv cannot convert from {} to {}. `iconv -l` lists the names",
           excerpt(from), excerpt(to));
    }
  }
  converter(converter const&) = delete;
  converter& operator=(converter const&) = delete;
  ~converter() { libc_iconv_close(state_); }

  /// Converts from the front of `text`. Returns 0, EINVAL if it ends inside a character, or EILSEQ
  /// if it has come to one that does not convert.
  int convert(std::string_view& text, text_buffer& out) {
    while (!text.empty()) {
      char* from = const_cast<char*>(text.data());
      std::size_t left = text.size();
      int const outcome = call(&from, &left, out);
      text = {from, left};
      if (outcome != 0 && outcome != E2BIG) return outcome;
    }
    return 0;
  }

  /// Writes what the converter holds back, and returns it to its first state.
  void finish(text_buffer& out) {
    std::size_t none = 0;
    call(nullptr, &none, out);
  }

 private:
  int call(char** from, std::size_t* left, text_buffer& out) {
    std::size_t capacity = 2 * *left + 16;
    char* to = out.prepare(capacity);
    bool const failed =
        libc_iconv(state_, from, left, &to, &capacity) == static_cast<std::size_t>(-1);
    out.extend_to(to);
    return failed ? errno : 0;
  }

  void* state_;
};

/// Converts UTF-8 to another encoding, in parts that can be joined.
class text_encoder {
 public:
  explicit text_encoder(std::string encoding)
      : encoding_(std::move(encoding)), converter_("UTF-8", encoding_) {
    text_buffer one;
    text_buffer two;
    encode_whole("\n", one);
    encode_whole("\n\n", two);
    unit_ = two.size() - one.size();
    mark_ = one.view().substr(0, one.size() - unit_);
    // Unicode's wide encodings lose nothing, and a suffix such as //TRANSLIT asks for substitutes.
    if (unit_ == 1 && !resolve_encoding(encoding_).contains("//"))
      decoder_.emplace(encoding_, "UTF-8");
  }

  /// The bytes in a code unit.
  [[nodiscard]] std::size_t unit() const { return unit_; }
  /// What the encoding itself puts at the start of a file, as UTF-16 does.
  [[nodiscard]] std::string const& mark() const { return mark_; }

  /// The text without the mark. It lasts until `out` changes.
  std::string_view encode(std::string_view text, text_buffer& out) {
    encode_whole(text, out);
    return out.view().substr(std::min(mark_.size(), out.size()));
  }

 private:
  void encode_whole(std::string_view text, text_buffer& out) {
    out.clear();
    std::string_view rest = text;
    if (converter_.convert(rest, out) != 0) fail_to_encode(rest);
    converter_.finish(out);
    if (decoder_) require_round_trip(*decoder_, text, out.view());
  }

  /// iconv maps some characters to similar ones without an error, such as ¥ to \ in CP932.
  void require_round_trip(converter& decoder, std::string_view text, std::string_view encoded) {
    decoded_.clear();
    decoder.convert(encoded, decoded_);
    decoder.finish(decoded_);
    std::string_view const decoded = decoded_.view();
    if (decoded == text) return;
    auto const offset = static_cast<std::size_t>(
        std::mismatch(text.begin(), text.end(), decoded.begin(), decoded.end()).first -
        text.begin());
    fail_to_encode(text.substr(find_code_point_start(text, offset)));
  }

  [[noreturn]] void fail_to_encode(std::string_view rest) const {
    fail<io_error>(
        "{} has no character for the start of {}. Replace the character, or choose another "
        ".encoding",
        encoding_, excerpt(rest.substr(0, rest.find('\n'))));
  }

  std::string encoding_;
  converter converter_;
  std::optional<converter> decoder_;
  text_buffer decoded_;
  std::size_t unit_ = 1;
  std::string mark_;
};

/// Converts a stream to UTF-8. A code unit that does not convert becomes the byte 0xFF, which is no
/// UTF-8, so the scanner reports it with its line.
class transcoding_source final : public byte_source {
 public:
  transcoding_source(std::unique_ptr<byte_source> encoded, std::string const& encoding)
      : encoded_(std::move(encoded)),
        converter_(encoding, "UTF-8"),
        unit_(text_encoder(encoding).unit()) {}

  std::size_t read(char* to, std::size_t max_count) override {
    while (ready_.empty() && !drained_) refill();
    std::size_t const count = ready_.copy(to, max_count);
    ready_.remove_prefix(count);
    return count;
  }

 private:
  void refill() {
    constexpr std::size_t chunk_bytes = 64 << 10;
    std::size_t const kept = raw_.size();
    raw_.resize(kept + chunk_bytes);
    raw_.resize(kept + encoded_->read(&raw_[kept], chunk_bytes));
    drained_ = raw_.size() == kept;

    text_.clear();
    std::string_view rest = raw_;
    while (int const outcome = converter_.convert(rest, text_)) {
      if (outcome == EINVAL && !drained_) break;
      text_.push_back('\xFF');
      rest.remove_prefix(std::min(unit_, rest.size()));
    }
    if (drained_) converter_.finish(text_);
    raw_.erase(0, raw_.size() - rest.size());
    ready_ = text_.view();
  }

  std::unique_ptr<byte_source> encoded_;
  converter converter_;
  std::size_t unit_;
  std::string raw_;
  text_buffer text_;
  std::string_view ready_;
  bool drained_ = false;
};

}  // namespace sluice::detail
