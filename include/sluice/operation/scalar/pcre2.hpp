#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <tuple>

#ifndef PCRE2_CODE_UNIT_WIDTH
#define PCRE2_CODE_UNIT_WIDTH 8
#endif
#include <pcre2.h>

#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>

namespace sluice::detail {

inline PCRE2_SPTR8 as_code_units(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR8>(text.data());
}

inline std::string pcre2_message(int code) {
  std::array<PCRE2_UCHAR8, 256> text{};
  ::pcre2_get_error_message_8(code, text.data(), text.size());
  return reinterpret_cast<char const*>(text.data());
}

template <auto Free, class T>
auto own_pcre2(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return std::unique_ptr<T, decltype(Free)>(object, Free);
}

/// A compiled regular expression, and one thread's last match with it. Copies share the compiled
/// code.
class matcher {
 public:
  explicit matcher(std::string const& pattern)
      : pattern_(pattern), unicode_(compile(PCRE2_UTF)), ascii_(compile(0)) {
    // As bytes, a pattern is quicker and means the same for ASCII text, if it is ASCII itself.
    bool const is_ascii_pattern =
        std::none_of(pattern.begin(), pattern.end(), [](char c) { return (c & 0x80) != 0; });
    if (!ascii_ || !is_ascii_pattern) ascii_ = unicode_;
    ::pcre2_pattern_info_8(unicode_.get(), PCRE2_INFO_CAPTURECOUNT, &groups_);
    std::size_t code_bytes = 0;
    ::pcre2_pattern_info_8(ascii_.get(), PCRE2_INFO_JITSIZE, &code_bytes);
    // The direct way to compiled code ignores these options of a pattern.
    may_call_jit_ = code_bytes != 0 && pattern_.find("(*NOTEMPTY") == std::string::npos;
  }
  matcher(matcher const& other)
      : pattern_(other.pattern_),
        unicode_(other.unicode_),
        ascii_(other.ascii_),
        groups_(other.groups_),
        may_call_jit_(other.may_call_jit_) {}
  matcher& operator=(matcher const&) = delete;
  ~matcher() = default;

  [[nodiscard]] auto get_state() const { return std::tie(pattern_); }

  [[nodiscard]] std::string const& pattern() const { return pattern_; }
  [[nodiscard]] std::size_t groups() const { return groups_; }

  /// Looks for the first match anywhere in padded text.
  bool search(std::string_view text) {
    if (!state_) state_ = std::make_unique<state>(unicode_.get());
    text_ = text;
    is_ascii_ = is_ascii(text);
    return search_from(0, 0);
  }

  /// Looks for the match after the last. One that is empty cannot stand where an empty one just
  /// did.
  bool search_again() {
    PCRE2_SIZE const* const last = state_->offsets;
    return search_from(last[1],
                       PCRE2_NO_UTF_CHECK | (last[0] == last[1] ? PCRE2_NOTEMPTY_ATSTART : 0));
  }

  /// 0 is the whole match. A group that took no part in it is empty.
  [[nodiscard]] std::string_view group(std::size_t number) const {
    PCRE2_SIZE const* const pair = state_->offsets + 2 * number;
    return pair[0] == PCRE2_UNSET || pair[1] < pair[0]
               ? text_.substr(0, 0)
               : std::string_view(text_.data() + pair[0], pair[1] - pair[0]);
  }

  /// The text with every match replaced, by PCRE2's rules: `$1` or `${name}` is a group, and `$$` a
  /// dollar sign.
  std::string_view replace(std::string_view text, std::string_view replacement, text_buffer& out) {
    if (!search(text)) return text;
    constexpr std::uint32_t options =
        PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY;
    for (PCRE2_SIZE size = 2 * text.size() + 64;;) {
      char* const to = out.prepare(size);
      int const outcome = ::pcre2_substitute_8(code(), as_code_units(text), text.size(), 0, options,
                                               state_->match.get(), state_->context.get(),
                                               as_code_units(replacement), replacement.size(),
                                               reinterpret_cast<PCRE2_UCHAR8*>(to), &size);
      if (outcome >= 0) return {to, size};
      if (outcome != PCRE2_ERROR_NOMEMORY) fail_to_match(outcome);
    }
  }

 private:
  struct state {
    explicit state(pcre2_code_8 const* compiled)
        : match(own_pcre2<::pcre2_match_data_free_8>(
              ::pcre2_match_data_create_from_pattern_8(compiled, nullptr))),
          offsets(::pcre2_get_ovector_pointer_8(match.get())) {
      // The usual 32 KiB of stack is too little for a repeated group on a long line.
      ::pcre2_jit_stack_assign_8(context.get(), nullptr, stack.get());
    }

    std::unique_ptr<pcre2_match_data_8, decltype(&::pcre2_match_data_free_8)> match;
    PCRE2_SIZE const* offsets;
    std::unique_ptr<pcre2_match_context_8, decltype(&::pcre2_match_context_free_8)> context =
        own_pcre2<::pcre2_match_context_free_8>(::pcre2_match_context_create_8(nullptr));
    std::unique_ptr<pcre2_jit_stack_8, decltype(&::pcre2_jit_stack_free_8)> stack{
        ::pcre2_jit_stack_create_8(32 << 10, 8 << 20, nullptr), ::pcre2_jit_stack_free_8};
  };

  [[nodiscard]] std::shared_ptr<pcre2_code_8> compile(std::uint32_t options) const {
    int error_code = 0;
    PCRE2_SIZE at = 0;
    pcre2_code_8* const object =
        ::pcre2_compile_8(as_code_units(pattern_), pattern_.size(),
                          options | PCRE2_NEVER_BACKSLASH_C, &error_code, &at, nullptr);
    if (object == nullptr) {
      if (options != 0)
        fail("the regular expression {} is wrong at byte {}: {}", excerpt(pattern_), at,
             pcre2_message(error_code));
      return nullptr;
    }
    ::pcre2_jit_compile_8(
        object, PCRE2_JIT_COMPLETE);  // Where that fails, matching interprets the pattern.
    return {object, ::pcre2_code_free_8};
  }

  [[nodiscard]] pcre2_code_8 const* code() const { return (is_ascii_ ? ascii_ : unicode_).get(); }

  bool search_from(std::size_t offset, std::uint32_t options) {
    // The direct way to the compiled code checks nothing, and ASCII needs no check.
    int const outcome = (is_ascii_ && may_call_jit_ ? ::pcre2_jit_match_8 : ::pcre2_match_8)(
        code(), as_code_units(text_), text_.size(), offset, options, state_->match.get(),
        state_->context.get());
    if (outcome < 0 && outcome != PCRE2_ERROR_NOMATCH) fail_to_match(outcome);
    return outcome >= 0;
  }

  [[noreturn]] void fail_to_match(int outcome) const {
    bool const backtracks =
        outcome == PCRE2_ERROR_MATCHLIMIT || outcome == PCRE2_ERROR_JIT_STACKLIMIT;
    fail("the regular expression {}{}{}: {}", excerpt(pattern_),
         backtracks ? " backtracks too much on " : " fails on ", excerpt(text_),
         pcre2_message(outcome));
  }

  std::string pattern_;
  std::shared_ptr<pcre2_code_8> unicode_;
  std::shared_ptr<pcre2_code_8> ascii_;
  std::uint32_t groups_ = 0;
  bool may_call_jit_ = false;
  std::unique_ptr<state> state_;
  std::string_view text_;
  bool is_ascii_ = false;
};

}  // namespace sluice::detail
