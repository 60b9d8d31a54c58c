#pragma once

#include <string_view>

#include <sluice/expression/cast.hpp>
#include <sluice/operator/streaming.hpp>
#include <sluice/pipe/unnest.hpp>
#include <sluice/scheme/json/json_row_reader.hpp>
#include <sluice/support/padded_vector.hpp>

namespace sluice::detail {

/// It converts all elements before it pushes any, so that a bad one rejects its whole record.
template <literal Array, class Declared, bool IsWhole, bool KeepsEmpty, class In, class Live>
class kernel<unnest_stage<Array, Declared, IsWhole, KeepsEmpty>, In, Live> {
  using members = only<Declared, Live>;

 public:
  using reads = fields<Array>;

  kernel(unnest_stage<Array, Declared, IsWhole, KeepsEmpty> const& /*stage*/,
         worker_context& context)
      : formats_(make_formats()), reader_(formats_), error_slot_(context.error_slot) {}

  void begin_morsel(morsel_id /*morsel*/) {}

  [[gnu::always_inline]] void operator()(auto const& values, auto const& push) {
    if (!read_array(value_of<Array>(values))) return;
    if (KeepsEmpty && elements_.empty()) push(row_of<nullable_if<members, KeepsEmpty>>{});
    for (auto const& element : elements_)
      push(project(nullable_if<members, KeepsEmpty>{}, element));
  }

  void finish() {}

 private:
  static field_formats make_formats() {
    field_formats formats;
    if constexpr (IsWhole) formats.bind(Array.view(), "");
    return formats;
  }

  template <class T>
  bool read_array(T const& array) {
    elements_.clear();
    if (is_null(array)) return true;
    std::string_view text;
    if constexpr (is_text<T>) {
      text = plain(array);
    } else {
      text = print_value(plain(array), padded_);
    }
    if (text == "null") return true;
    row_error failure;
    reader_.raw_fields.read_elements(
        text, [&] { elements_.push_back(reader_.convert(failure)); }, failure);
    if (!failure.any()) return true;
    error_slot_.set_reason(
        format_message("in the array {}: {}", excerpt(Array.view()), failure.get_reason()),
        failure.get_field().empty() ? Array.view() : failure.get_field());
    return false;
  }

  field_formats formats_;
  json_row_reader<members> reader_;
  row_error& error_slot_;
  padded_vector<row_of<members>> elements_;
  text_buffer padded_;
};

}  // namespace sluice::detail
