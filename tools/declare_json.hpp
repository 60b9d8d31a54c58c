#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <simdjson.h>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/scheme/json/json_fields.hpp>
#include <sluice/scheme/json/json_framing.hpp>
#include <sluice/scheme/json/json_syntax.hpp>
#include <sluice/sluice.hpp>

#include "column_guess.hpp"
#include "declaration.hpp"
#include "epoch_hint.hpp"
#include "sample_reading.hpp"
#include "text_sample.hpp"

namespace declare {

/// Declares a field for each path at which the objects have values.
class json_declarer {
 public:
  explicit json_declarer(text_sample const& sample) : sample_(sample) {}

  declaration declare() {
    for_each_morsel(sample_.get_name(), sample_.get_text(), detail::json_framing(),
                    [this](detail::record_loop& records, detail::json_framing const& framing) {
                      add_morsel(records, framing);
                    });

    declaration declared{"json_lines", {"sluice/json_lines.hpp"}};
    add_fields(declared);
    if (declared.fields.empty()) detail::fail("{} has no keys", sample_.get_name());
    if (!sample_.get_encoding().empty())
      declared.options.push_back(".encoding = " + format_literal(sample_.get_encoding()));
    return declared;
  }

 private:
  static constexpr std::size_t max_depth = 8;

  enum kind : std::uint8_t { string = 1, number = 2, boolean = 4, array = 8, object = 16 };

  struct path_values {
    std::string path;
    std::size_t parent;
    unsigned kinds = 0;
    value_list scalars{};
    std::size_t present_count = 0;  ///< Of the records where it is not null.
    std::size_t last_record = 0;    ///< Counted from 1.
    bool is_repeated = false;
  };

  void add_morsel(detail::record_loop& records, detail::json_framing framing) {
    sluice::worker_context& context = records.context();
    if (context.morsel.is_last && !sample_.is_whole()) {
      // The file continues, so the sample's last record may be incomplete.
      std::string_view& text = records.morsel().text;
      text = text.substr(0, framing.get_whole_records_size(text));
      context.morsel.is_last = false;
    }
    detail::for_each_json_record(records, framing, [&](std::string_view text) {
      if (validator_.read(text, context.error_slot)) add_record(text, context.error_slot);
    });
  }

  void add_record(std::string_view text, sluice::row_error& error_slot) try {
    ++object_count_;
    simdjson::padded_string const padded(text);
    simdjson::ondemand::document document = parser_.iterate(padded);
    add_members(document.get_object(), SIZE_MAX, 1);
  } catch (simdjson::simdjson_error const& failure) {
    error_slot.set_reason(failure.what());
  }

  void add_members(simdjson::ondemand::object members, std::size_t parent, std::size_t depth) {
    for (simdjson::ondemand::field member : members) {
      std::string path = parent == SIZE_MAX ? "" : paths_[parent].path + ".";
      path += std::string_view(member.unescaped_key());
      auto const [entry, is_new] = indices_.try_emplace(path, paths_.size());
      if (is_new) paths_.push_back({path, parent});
      add_value(member.value(), entry->second, depth);
    }
  }

  void add_value(simdjson::ondemand::value value, std::size_t index, std::size_t depth) {
    path_values& target = paths_[index];
    target.is_repeated |= std::exchange(target.last_record, object_count_) == object_count_;
    std::string_view const token = detail::without_trailing_json_space(value.raw_json_token());
    if (token == "null") return;
    ++target.present_count;
    if (token.starts_with('{') && depth < max_depth) {
      target.kinds |= object;
      add_members(value.get_object(), index, depth + 1);
    } else if (token.starts_with('{') || token.starts_with('[')) {
      target.kinds |= array;
    } else if (token.starts_with('"')) {
      target.kinds |= string;
      target.scalars.emplace_back(std::string_view(value.get_string()));
    } else {
      target.kinds |= token == "true" || token == "false" ? boolean : number;
      target.scalars.emplace_back(token);
    }
  }

  /// A string of digits stays text, since its writer could have made it a number.
  static column_guess guess_json_type(path_values const& values) {
    if (values.kinds == 0) return {.note = "null in the sample"};
    if ((values.kinds & (array | object)) != 0) return {"raw_json"};
    if (values.kinds == boolean) return make_guess<bool>("bool");
    if (values.kinds == number && all_parse_as<double>(values.scalars))
      return guess_number(values.scalars, false);
    if (values.kinds != string) return {.note = "of several types"};
    return std::ranges::any_of(values.scalars, detail::all_digits)
               ? column_guess{}
               : guess_time(values.scalars).value_or(column_guess{});
  }

  void add_fields(declaration& declared) const {
    std::vector<bool> is_expanded(paths_.size());
    for (std::size_t index = 0; index < paths_.size(); ++index) {
      path_values const& values = paths_[index];
      if (values.parent != SIZE_MAX && !is_expanded[values.parent]) continue;
      if (values.is_repeated || values.path.empty()) {
        declared.notes.push_back(fmt::format("The key {} is left out, since it is {}.",
                                             format_literal(values.path),
                                             values.is_repeated ? "repeated" : "empty"));
        continue;
      }
      is_expanded[index] =
          values.kinds == object && std::ranges::contains(paths_, index, &path_values::parent);
      if (is_expanded[index]) continue;
      declared.fields.push_back(
          make_field(values.path, guess_json_type(values), values.present_count < object_count_));
      add_epoch_hint(declared.fields.back(), values.scalars);
    }
  }

  text_sample const& sample_;
  detail::json_fields validator_{std::vector<detail::json_field>()};
  simdjson::ondemand::parser parser_;
  std::vector<path_values> paths_;  ///< In the order of their first appearance.
  std::map<std::string, std::size_t> indices_;
  std::size_t object_count_ = 0;
};

}  // namespace declare
