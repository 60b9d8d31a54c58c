#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <sluice/cli/duration_flag.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/types.hpp>

namespace sluice {

/// A wrong command line. `job_main` prints it with the usage, and exits with 2.
class usage_error : public error {
 public:
  using error::error;
};

namespace detail {
template <class T>
concept flag_value = readable_value<plain_t<viewed_t<T>>> && printable_value<plain_t<viewed_t<T>>>;
}  // namespace detail

/// A flag of a job's own, which sets a variable before the flow is made.
struct job_flag {
  /// `--name VALUE` is read as a field of the variable's type would be. A `bool` takes no value.
  /// A duration may have a unit, as in `90s`. `--help` shows what the variable holds now as the
  /// default.
  template <detail::flag_value T>
  job_flag(std::string called, T& variable, std::string about)
      : name(std::move(called)), help(std::move(about)) {
    if constexpr (std::is_same_v<T, bool>) {
      apply = [&variable](std::string_view /*none*/) { variable = true; };
    } else {
      apply = [&variable, name = name](std::string_view text) {
        variable = parse<detail::plain_t<T>>(name, text);
      };
      describe_value(variable);
    }
  }

  template <class T>
  job_flag(std::string_view /*called*/, T& /*variable*/, std::string_view /*about*/)
    requires(!detail::flag_value<T>)
  {
    static_assert(detail::reported<T>,
                  "sluice: a flag's variable must be of a type that a field can have, such as "
                  "std::string, int or date.");
  }

  std::string name;
  std::string value_name;  ///< Empty if it takes no value.
  std::string help;
  std::function<void(std::string_view)> apply;

 private:
  /// Sets `value_name`, and adds the default and a duration's unit to `help`.
  template <class T>
  void describe_value(T const& variable) {
    value_name = "VALUE";
    if constexpr (detail::is_duration<detail::plain_t<T>>) {
      value_name = detail::duration_value_name;
      help += detail::format_message(" (in {})",
                                     detail::describe_period(get_period<detail::plain_t<T>>()));
    }
    text_buffer now;
    detail::print_unless_null(detail::viewed_t<T>(variable), now);
    if (now.size() != 0) help += detail::format_message(" (default: {})", now.view());
  }

  template <class Duration>
  static constexpr detail::tick_period get_period() {
    return {Duration::period::num, Duration::period::den};
  }

  template <class Duration>
    requires detail::is_duration<Duration>
  static Duration parse(std::string const& name, std::string_view text) {
    if (auto const bare_count = value_traits<Duration>::parse(text)) return *bare_count;
    return Duration(static_cast<Duration::rep>(detail::parse_tick_count(
        name, text, {get_period<Duration>(), Duration::min().count(), Duration::max().count()})));
  }

  template <class T>
  static T parse(std::string const& name, std::string_view text) {
    using traits = value_traits<detail::viewed_t<T>>;
    auto const value = traits::parse(text);
    if (!value) {
      // A second sentence would be advice to the job's author.
      std::string const expected = traits::expected();
      detail::fail<usage_error>("--{} takes {}, not {}", name,
                                expected.substr(0, expected.find(". ")), detail::excerpt(text));
    }
    return T(*value);
  }
};

/// What a job adds to its command line. Give these in this order.
struct job_usage {
  std::string about{};              ///< What it does.
  std::string inputs = "INPUT...";  ///< Their names.
  std::vector<job_flag> flags{};
};

}  // namespace sluice
