#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include <sluice/scheme/json/json_writer.hpp>
#include <sluice/scheme/json/raw_json.hpp>

namespace sluice {

/// The inverse of `unnest`. `Nest<"items", "sku", "quantity">` gives the `raw_json` field `items`:
/// an array with an object for each row, in the group's order. Without members, as in
/// `Nest<"scores">`, the array holds that field's values.
template <literal Array, literal... Members>
struct Nest {
  using arguments = std::conditional_t<sizeof...(Members) == 0, fields<Array>, fields<Members...>>;
  static constexpr bool takes_nulls = true;

  template <class... Ts>
    requires(printable_value<detail::plain_t<Ts>> && ...)
  class typed {
   public:
    using results = schema<field<Array, raw_json>>;
    struct context {};

    context start() {
      text_.clear();
      text_.push_back('[');
      return {};
    }

    void aggregate(context& /*none*/, Ts const&... values) {
      if constexpr (sizeof...(Members) == 0) {
        writer_.write(values..., text_);
        text_.push_back(',');
      } else {
        writer_(row<column<Members, Ts>...>{std::in_place, values...}, text_);
      }
    }

    void complete(context /*none*/, auto emit) {
      text_.truncate(std::max<std::size_t>(text_.size() - 1, 1));
      text_.push_back(']');
      emit(raw_json({}, text_.view()));
    }

   private:
    static auto make_writer() {
      if constexpr (sizeof...(Members) == 0) {
        return detail::json_value_writer{};
      } else {
        return detail::json_writer<columns<column<Members, Ts>...>>(
            detail::make_plain_layout(arguments::names), true, ',');
      }
    }

    decltype(make_writer()) writer_ = make_writer();
    detail::scratch_text text_;
  };
};

}  // namespace sluice
