#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>

#include <sluice/operation/window/ordered_window.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/number/integer.hpp>

namespace sluice {
namespace detail {

template <literal Field, literal Result, bool LooksAhead>
struct neighbour {
  using arguments = fields<Field>;
  neighbour(std::size_t rows = 1) : distance(rows) {}
  std::size_t distance;

  [[nodiscard]] auto get_state() const { return std::tie(distance); }

  template <class T>
  struct typed : ordered_window {
    using results = schema<field<Result, std::optional<T>>>;
    explicit typed(neighbour const& settings) : distance(settings.distance) {}

    void operate(auto group, auto emit) const {
      for (auto at = group.begin(); at != group.end(); ++at) {
        auto const offset = static_cast<std::ptrdiff_t>(distance);
        if (distance <=
            static_cast<std::size_t>(LooksAhead ? group.end() - at - 1 : at - group.begin())) {
          emit(*at, at[LooksAhead ? offset : -offset].template get<0>());
        } else {
          emit(*at, std::nullopt);
        }
      }
    }

    std::size_t distance;
  };
};

template <class T>
auto subtract_checked(T const& later, T const& earlier) {
  if constexpr (integer<T>) {
    std::int64_t difference = 0;
    if (__builtin_sub_overflow(later, earlier, &difference))
      fail<overflow_error>("a difference does not fit in 64 bits");
    return difference;
  } else {
    return later - earlier;
  }
}

}  // namespace detail

/// The field's value one row earlier, or as many as `every<Lag<"x">>(rows)` says, as `lag`.
template <literal Field>
struct Lag : detail::neighbour<Field, "lag", false> {
  using Lag::neighbour::neighbour;
};

/// The same for a later row, as `lead`.
template <literal Field>
struct Lead : detail::neighbour<Field, "lead", true> {
  using Lead::neighbour::neighbour;
};

/// The field less its value in the row before, as `difference`. It is null for the first row.
template <literal Field>
struct Difference {
  using arguments = fields<Field>;

  template <class T>
    requires requires(T value) { value - value; }
  struct typed : detail::ordered_window {
    using difference = std::optional<decltype(detail::subtract_checked(T{}, T{}))>;
    using results = schema<field<"difference", difference>>;

    static void operate(auto group, auto emit) {
      std::optional<T> earlier;
      for (auto row : group) {
        std::optional<T> const later = row.template get<0>();
        emit(row, later && earlier ? difference(detail::subtract_checked(*later, *earlier))
                                   : std::nullopt);
        earlier = later;
      }
    }
  };
};

}  // namespace sluice
