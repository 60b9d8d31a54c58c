#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <vector>

#include <boost/hana/tuple.hpp>
#include <boost/hana/unpack.hpp>

#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/value/types.hpp>

// The run-time state of a stage, for fingerprints. A stage, a scheme or a built-in operation lists
// its settings in `get_state()`. Any other object with members, such as a lambda's captures, is
// opaque, and so a missing `get_state()` can only prevent reuse.
namespace sluice::detail {

class state_writer {
 public:
  template <class T>
  void add([[maybe_unused]] T const& value) {
    if constexpr (requires { value.get_state(); }) {
      add(value.get_state());
    } else if constexpr (is_text<T>) {
      add_text(value);
    } else if constexpr (std::is_enum_v<T>) {
      add_number(static_cast<std::uint64_t>(value));
    } else if constexpr (ordered_value<T>) {
      if constexpr (is_text<key_type<T>>) {
        add_text(value_traits<T>::to_key(value));
      } else {
        auto const key = value_traits<T>::to_key(value);
        if constexpr (sizeof key > 8) add_number(static_cast<std::uint64_t>(key >> 64));
        add_number(static_cast<std::uint64_t>(key));
      }
#ifdef __cpp_rtti
    } else if constexpr (std::is_empty_v<T>) {
      add_text(typeid(T).name());
#endif
    } else {
      is_opaque_ = true;
    }
  }

  template <class... Ts>
  void add(std::tuple<Ts...> const& values) {
    std::apply([this](auto const&... each) { (this->add(each), ...); }, values);
  }

  template <class... Ts>
  void add(hana::tuple<Ts...> const& values) {
    hana::unpack(values, [this](auto const&... each) { (this->add(each), ...); });
  }

  template <class T>
  void add(std::optional<T> const& value) {
    add_number(value.has_value());
    if (value) add(*value);
  }

  void add(std::vector<std::string> const& values);

  /// Nothing if any value was opaque.
  std::optional<std::string> take_text();

 private:
  void add_text(std::string_view text);
  void add_number(std::uint64_t number);

  std::string text_;
  bool is_opaque_ = false;
};

/// The state of settings that have no opaque member, as text.
template <class... Ts>
std::string serialize_state(Ts const&... settings) {
  state_writer writer;
  (writer.add(settings), ...);
  return writer.take_text().value_or("");
}

}  // namespace sluice::detail
