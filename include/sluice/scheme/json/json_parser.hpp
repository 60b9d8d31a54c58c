#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <sluice/execution/worker_context.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/json/json_framing.hpp>
#include <sluice/scheme/json/json_row_reader.hpp>
#include <sluice/scheme/text/record_loop.hpp>

namespace sluice::detail {

/// Turns records of JSON into rows of the `Live` fields.
template <class Live>
class json_parser {
 public:
  explicit json_parser(field_formats const& formats) : reader_(formats) {}

  static json_framing framing() { return {}; }

  template <class Push>
  void read(record_loop& records, json_framing const& of_file, Push& push) {
    for_each_json_record(records, of_file, [&](std::string_view text) {
      read_record(text, records.context(), push);
    });
  }

 private:
  [[gnu::noinline]] void read_record(std::string_view text, worker_context& context, auto& push) {
    if (!reader_.raw_fields.read(text, context.error_slot)) return;
    auto const values = reader_.convert(context.error_slot);
    if (!context.error_slot.any()) push(values);
  }

  json_row_reader<Live> reader_;
};

}  // namespace sluice::detail
