#pragma once

#include <sluice/operation/scalar/text_output.hpp>
#include <sluice/support/fmt.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/number/floating.hpp>

/// The specification is parsed once the argument's type is known.
template <>
struct fmt::formatter<sluice::detail::format_argument> {
  constexpr auto parse(fmt::format_parse_context& context) {
    std::string_view const rest(context.begin(), context.end());
    specification_ = rest.substr(0, rest.find('}'));
    return context.begin() + specification_.size();
  }

  auto format(sluice::detail::format_argument const& argument, fmt::format_context& context) const {
    using enum sluice::detail::format_argument::kind;
    auto const format_as = [&]<class T>(T value) {
      fmt::formatter<T> typed;
      fmt::format_parse_context specification(specification_);
      typed.parse(specification);
      return typed.format(value, context);
    };
    switch (argument.type) {
      case null: break;
      case boolean: return format_as(argument.integer != 0);
      case character: return format_as(static_cast<char>(argument.integer));
      case int64: return format_as(static_cast<std::int64_t>(argument.integer));
      case uint64: return format_as(argument.integer);
      // A float is formatted as a double, since its notation would depend on fmt's version.
      case float32:
        return format_as(is_shortest()
                             ? sluice::detail::widen_shortest(static_cast<float>(argument.floating))
                             : argument.floating);
      case float64: return format_as(argument.floating);
      case text: return format_as(argument.text);
    }
    return context.out();
  }

 private:
  /// A precision or a presentation type comes after the fill and the alignment.
  [[nodiscard]] bool is_shortest() const {
    return specification_.find_first_of(".aAeEfFgG", specification_.find_last_of("<>^") + 1) ==
           std::string_view::npos;
  }

  std::string_view specification_;
};

namespace sluice::detail {

SLUICE_INLINE void format_arguments(std::string_view format,
                                    std::span<format_argument const> arguments,
                                    text_buffer& output) {
  fmt::basic_memory_buffer<fmt::format_context::format_arg, 16> erased;
  for (format_argument const& argument : arguments)
    erased.push_back(fmt::format_args(fmt::make_format_args(argument)).get(0));
  fmt::memory_buffer text;
  fmt::vformat_to(fmt::appender(text), format, {erased.data(), static_cast<int>(erased.size())});
  output.append({text.data(), text.size()});
}

}  // namespace sluice::detail
