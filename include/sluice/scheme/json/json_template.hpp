#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/scheme/json/json_field.hpp>
#include <sluice/scheme/json/json_syntax.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/text_buffer.hpp>

// Most records of a file have the same keys in the same order. Once the parser has accepted one,
// the others need only be compared with it.
namespace sluice::detail {

/// A record with its strings, scalars and arrays taken out. It matches only records that the parser
/// would accept, and finds the same values.
class json_template {
 public:
  /// Takes the keys and brackets of `record`, in which the parser has found `fields` without
  /// entering an array. Afterwards it may match nothing.
  void learn(std::string_view record, std::span<json_field const> fields) {
    if (!find_slots(record, fields)) slots_.clear();
  }

  /// Sets `fields` if the padded `record` matches. `unescape(token, text)` decodes a string, or
  /// returns false.
  [[gnu::always_inline]] bool match(std::string_view record, std::span<json_field> fields,
                                    auto unescape) const {
    for (json_field& each : fields) each.state = json_field::presence::nothing;
    char const* literal = literals_.view().data();
    for (slot const& each : slots_) {
      if (record.size() <= each.literal_size || !starts_with(record, literal, each.literal_size))
        return false;
      literal += each.literal_size;
      record.remove_prefix(each.literal_size);
      bool has_escape = false;
      std::string_view const token(record.data(), measure_value(record, each.is_array, has_escape));
      if (token.empty()) return false;
      record.remove_prefix(token.size());
      if (each.field_index == fields.size()) continue;
      json_field& field = fields[each.field_index];
      if (!set_value(field, token)) return false;
      if (has_escape && !field.is_raw && !unescape(token, field.text)) return false;
    }
    return !slots_.empty() && record.size() == literals_.size() - suffix_offset_ &&
           starts_with(record, literal, record.size());
  }

 private:
  /// A value, and the text before it.
  struct slot {
    std::size_t literal_size;
    std::size_t field_index;  ///< The number of fields, if it is none of them.
    bool is_array;            ///< Only then is it known that no path leads into an array here.
  };

  /// Returns false if `record` cannot be a template.
  bool find_slots(std::string_view record, std::span<json_field const> fields) {
    slots_.clear();
    literals_.clear();
    std::size_t bound_count = 0;
    char const* literal = record.data();
    for (std::string_view rest = record; !rest.empty();) {
      bool has_escape = false;
      std::size_t const size = measure_value(rest, true, has_escape);
      std::string_view const token = rest.substr(0, std::max<std::size_t>(size, 1));
      if (size == 0 && !is_json_space(token[0]) && !std::string_view("{}:,").contains(token))
        return false;
      rest.remove_prefix(token.size());
      if (size == 0 || (token[0] == '"' && without_leading_json_space(rest).starts_with(':')))
        continue;
      if (literal == token.data()) return false;
      auto const field = std::ranges::find_if(fields, [&](json_field const& each) {
        return each.state != json_field::presence::nothing && each.token == token.data();
      });
      bound_count += field != fields.end() ? 1 : 0;
      add_slot({literal, token.data()}, static_cast<std::size_t>(field - fields.begin()),
               token[0] == '[');
      literal = rest.data();
    }
    suffix_offset_ = literals_.size();
    literals_.append({literal, record.data() + record.size()});
    // A field whose value is an object has no slot.
    return std::cmp_equal(bound_count, std::ranges::count_if(fields, [](json_field const& each) {
                            return each.state != json_field::presence::nothing;
                          }));
  }

  void add_slot(std::string_view literal, std::size_t field_index, bool is_array) {
    literals_.append(literal);
    slots_.push_back({literal.size(), field_index, is_array});
  }

  [[gnu::always_inline]] static bool starts_with(std::string_view text, char const* literal,
                                                 std::size_t size) {
    return !any_vector({text.data(), size}, [literal](byte_vector bytes, std::size_t offset) {
      return bytes != load<byte_vector>(literal + offset);
    });
  }

  /// 0 if `text` starts with no value that a slot can take.
  [[gnu::always_inline]] static std::size_t measure_value(std::string_view text, bool allows_array,
                                                          bool& has_escape) {
    if (text[0] == '"') return measure_json_string(text, has_escape);
    return allows_array && text[0] == '[' ? measure_json_array(text) : measure_json_scalar(text);
  }

  /// Returns false for a token that the parser must check.
  [[gnu::always_inline]] static bool set_value(json_field& field, std::string_view token) {
    field.state = json_field::presence::value;
    field.is_number = token[0] == '-' || (token[0] >= '0' && token[0] <= '9');
    field.text = token;
    if (field.is_number) return !field.is_text;
    if (token[0] == '"') {
      if (!field.is_raw) field.text = {token.data() + 1, token.size() - 2};
      return true;
    }
    if (token == "null") field.state = json_field::presence::null;
    return token[0] == '[' || token == "null" || token == "true" || token == "false";
  }

  std::vector<slot> slots_;
  text_buffer literals_;
  std::size_t suffix_offset_ = 0;
};

/// The templates of the latest few kinds of record. Where they mostly fail, it stops trying them
/// for a while.
class json_template_cache {
 public:
  [[gnu::always_inline]] bool match(std::string_view record, std::span<json_field> fields,
                                    auto unescape) {
    if (paused_count_ != 0) {
      --paused_count_;
      return false;
    }
    for (json_template& each : templates_) {
      if (!each.match(record, fields, unescape)) continue;
      if (&each != templates_.data()) std::swap(each, templates_[0]);
      credit_ = std::min(credit_ + 1, max_credit);
      return true;
    }
    credit_ -= 4;
    if (credit_ < 0) {
      credit_ = max_credit;
      paused_count_ = 1024;
    }
    return false;
  }

  /// See `json_template::learn`.
  void learn(std::string_view record, std::span<json_field const> fields) {
    if (paused_count_ == 0) templates_[learned_count_++ % templates_.size()].learn(record, fields);
  }

 private:
  static constexpr int max_credit = 64;

  std::array<json_template, 4> templates_;
  std::size_t learned_count_ = 0;
  int credit_ = max_credit;
  unsigned paused_count_ = 0;
};

}  // namespace sluice::detail
