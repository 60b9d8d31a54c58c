#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <simdjson.h>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/scheme/json/json_field.hpp>
#include <sluice/scheme/json/json_syntax.hpp>
#include <sluice/scheme/json/json_template.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/support/text_buffer.hpp>

namespace sluice::detail {

/// Finds the values at some paths in one JSON object. A path's parts are joined by dots, and a key
/// may hold dots itself.
class json_fields {
 public:
  using presence = json_field::presence;

  explicit json_fields(std::vector<json_field> requested) : raw_fields_(std::move(requested)) {
    for (json_field& parent : raw_fields_) {
      parent.has_descendants =
          std::any_of(raw_fields_.begin(), raw_fields_.end(), [&](json_field const& other) {
            return other.path.starts_with(parent.path) &&
                   other.path.substr(parent.path.size()).starts_with('.');
          });
    }
  }
  json_fields(json_fields const& other) : raw_fields_(other.raw_fields_) {}

  json_field const& operator[](std::size_t index) const { return raw_fields_[index]; }

  /// The line is padded. Returns false if it has set an error.
  [[gnu::noinline]] bool read(std::string_view line, row_error& error_slot) {
    static_assert(simdjson::SIMDJSON_PADDING <= padding);
    unescaped_.clear();
    if (templates_.match(line, raw_fields_, [&](std::string_view token, std::string_view& text) {
          return unescape(line, token, text);
        }))
      return true;
    has_entered_array_ = false;
    if (!check_outcome(parse_record(line), line, "one whole JSON object, as each record must be",
                       error_slot))
      return false;
    if (!has_entered_array_) templates_.learn(line, raw_fields_);
    return true;
  }

  /// Reads each element of a padded array as a record, or as the value of a field with an empty
  /// path, and calls `consume` until `error_slot` has an error. Text lasts until the next array.
  void read_elements(std::string_view text, function_ref<void()> consume, row_error& error_slot) {
    check_outcome(parse_elements(text, consume, error_slot), text,
                  reads_whole_elements() ? "a JSON array" : "a JSON array of objects", error_slot);
  }

 private:
  using json_value = simdjson::ondemand::value;
  using json_type = simdjson::ondemand::json_type;

  [[gnu::always_inline]] bool check_outcome(simdjson::error_code outcome, std::string_view text,
                                            char const* expected, row_error& error_slot) const {
    if (outcome == simdjson::SUCCESS && repeated_.empty()) return true;
    error_slot.set_reason(outcome == simdjson::SUCCESS
                              ? format_message("the key {} is repeated, so its value is not clear",
                                               excerpt(repeated_))
                              : format_message("{} is not {}. {}", excerpt(text), expected,
                                               outcome == simdjson::INCORRECT_TYPE
                                                   ? ""
                                                   : simdjson::error_message(outcome)));
    return false;
  }

  /// Appends the text of the string `token`, which is in `line`, to `unescaped_`.
  [[gnu::noinline]] bool unescape(std::string_view line, std::string_view token,
                                  std::string_view& text) {
    // Only the first string of a line can make it grow.
    auto* output =
        reinterpret_cast<std::uint8_t*>(unescaped_.prepare(line.size() - unescaped_.size()));
    simdjson::ondemand::raw_json_string const escaped(
        reinterpret_cast<std::uint8_t const*>(token.data() + 1));
    if (parser_.unescape(escaped, output).get(text) != simdjson::SUCCESS) return false;
    unescaped_.extend_to(reinterpret_cast<char*>(output));
    return true;
  }

  void begin_record() {
    for (json_field& each : raw_fields_) each.state = presence::nothing;
    next_ = 0;
    repeated_ = {};
  }

  [[gnu::always_inline]] simdjson::error_code open_document(
      std::string_view text, simdjson::ondemand::document& document) {
    begin_record();

    // The extra capacity pads the strings that it unescapes.
    if (parser_.capacity() < text.size() + padding &&
        parser_.allocate(2 * text.size() + padding) != simdjson::SUCCESS)
      throw std::bad_alloc();
    return parser_.iterate(text, text.size() + padding).get(document);
  }

  static simdjson::error_code check_end(simdjson::ondemand::document& document) {
    return document.current_location().error() == simdjson::SUCCESS ? simdjson::TRAILING_CONTENT
                                                                    : simdjson::SUCCESS;
  }

  simdjson::error_code parse_record(std::string_view line) {
    simdjson::ondemand::document document;
    simdjson::ondemand::object object;
    if (auto const code = open_document(line, document)) return code;
    if (auto const code = document.get_object().get(object)) return code;
    if (auto const code = read_object(object, {})) return code;
    return check_end(document);
  }

  [[nodiscard]] bool reads_whole_elements() const {
    return raw_fields_.size() == 1 && raw_fields_[0].path.empty();
  }

  simdjson::error_code parse_elements(std::string_view text, function_ref<void()> consume,
                                      row_error const& error_slot) {
    simdjson::ondemand::document document;
    simdjson::ondemand::array array;
    if (auto const code = open_document(text, document)) return code;
    if (auto const code = document.get_array().get(array)) return code;
    for (auto element : array) {
      json_value value;
      begin_record();
      if (auto const code = element.get(value)) return code;
      if (auto const code = read_element(value); code != simdjson::SUCCESS || !repeated_.empty())
        return code;
      consume();
      if (error_slot.has_error()) return simdjson::SUCCESS;
    }
    return check_end(document);
  }

  /// A null lacks every field.
  simdjson::error_code read_element(json_value& value) {
    if (raw_fields_.empty()) return simdjson::SUCCESS;
    if (reads_whole_elements()) return read_value(value, raw_fields_[0]);
    if (simdjson::ondemand::object object; value.get(object) == simdjson::SUCCESS)
      return read_object(object, {});
    bool is_null = false;
    return value.is_null().get(is_null) == simdjson::SUCCESS && is_null ? simdjson::SUCCESS
                                                                        : simdjson::INCORRECT_TYPE;
  }

  /// Sets `text` to that of a string, which simdjson has found to be closed, unless it has an
  /// escape.
  [[gnu::always_inline]] static bool read_unescaped(char const* start, std::string_view& text) {
    for (std::size_t size = 0;; size += 8) {
      std::uint64_t const word = load(start + size);
      if (std::uint64_t const stops = match_bytes(word, '"') | match_bytes(word, '\\')) {
        text = {start, size + static_cast<std::size_t>(std::countr_zero(stops)) / 8};
        return start[text.size()] == '"';
      }
    }
  }

  [[gnu::flatten]] simdjson::error_code read_object(simdjson::ondemand::object object,
                                                    std::string_view prefix) {
    for (auto member : object) {
      if (member.error() != simdjson::SUCCESS) return member.error();
      simdjson::ondemand::field& field = member.value_unsafe();
      std::string_view key;
      if (!read_unescaped(field.key().raw(), key)) {
        if (auto const code = field.unescaped_key().get(key)) return code;
      }
      if (auto const code = read_member(key, field.value(), prefix)) return code;
    }
    return simdjson::SUCCESS;
  }

  [[gnu::noinline]] simdjson::error_code read_array(simdjson::ondemand::array array,
                                                    std::string_view prefix) {
    has_entered_array_ = true;
    for (std::size_t index = 0; auto element : array) {
      json_value value;
      if (auto const code = element.get(value)) return code;
      if (auto const code = read_member(std::to_string(index++), value, prefix)) return code;
    }
    return simdjson::SUCCESS;
  }

  /// Keys are short, and most differ at once, so a call would cost more.
  [[gnu::always_inline]] static bool is_same(char const* part, std::string_view key) {
    return std::equal(key.begin(), key.end(), part, [](char a, char b) { return a == b; });
  }

  /// Keys tend to come in the order of the fields, so the search starts after the last that was
  /// found.
  [[gnu::always_inline]] simdjson::error_code read_member(std::string_view key, json_value& value,
                                                          std::string_view prefix) {
    std::size_t const size = prefix.size() + key.size();
    for (std::size_t tried = 0, at = next_; tried < raw_fields_.size();
         ++tried, at = at + 1 == raw_fields_.size() ? 0 : at + 1) {
      std::string_view const path = raw_fields_[at].path;
      if (path.size() < size || (path.size() > size && path[size] != '.') ||
          !is_same(path.data() + prefix.size(), key) ||
          (!prefix.empty() && !path.starts_with(prefix)))
        continue;
      if (path.size() > size || raw_fields_[at].has_descendants)
        return read_parent(value, path.substr(0, size));
      next_ = at + 1 == raw_fields_.size() ? 0 : at + 1;
      return read_value(value, raw_fields_[at]);
    }
    return simdjson::SUCCESS;
  }

  /// Reads the paths below `path`, and the value at `path` itself if that is a field too.
  [[gnu::noinline]] simdjson::error_code read_parent(json_value& value, std::string_view path) {
    json_field* parent = nullptr;
    std::string_view prefix;
    for (json_field& each : raw_fields_) {
      if (!each.path.starts_with(path)) continue;
      if (each.path.size() == path.size()) parent = &each;
      if (each.path.substr(path.size()).starts_with('.'))
        prefix = each.path.substr(0, path.size() + 1);
    }
    // A container's text is taken first, and its iterator is then rewound for the members.
    auto const copy_raw_text = [&](auto& container) {
      if (parent == nullptr) return simdjson::SUCCESS;
      mark_found(*parent, nullptr);
      if (auto const code = container.raw_json().get(parent->text)) return code;
      parent->text = without_trailing_json_space(parent->text);
      return container.reset().error();
    };
    if (simdjson::ondemand::object object; value.get(object) == simdjson::SUCCESS) {
      if (auto const code = copy_raw_text(object)) return code;
      return read_object(object, prefix);
    }
    if (simdjson::ondemand::array array; value.get(array) == simdjson::SUCCESS) {
      if (auto const code = copy_raw_text(array)) return code;
      return read_array(array, prefix);
    }
    return parent == nullptr ? simdjson::SUCCESS : read_value(value, *parent);
  }

  [[gnu::always_inline]] void mark_found(json_field& target, char const* token) {
    target.token = token;
    if (std::exchange(target.state, presence::value) != presence::nothing) repeated_ = target.path;
  }

  [[gnu::always_inline]] simdjson::error_code read_value(json_value& value, json_field& to) {
    std::string_view const token = value.raw_json_token();
    mark_found(to, token.data());
    // Python writes these three, which JSON lacks.
    if (token[0] == 'N' || token[0] == 'I' || token.starts_with("-I")) [[unlikely]] {
      to.text = without_trailing_json_space(token);
      to.is_number = to.text == "NaN" || to.text == "Infinity" || to.text == "-Infinity";
      if (to.is_number) return simdjson::SUCCESS;
    }
    json_type type = json_type::null;
    if (auto const code = value.type().get(type)) return code;
    to.is_number = type == json_type::number;
    if (type == json_type::string && !to.is_raw) {
      if (!read_unescaped(token.data() + 1, to.text)) return value.get(to.text);
      return value.get_raw_json_string().error();
    }
    if (type == json_type::object || type == json_type::array || type == json_type::string) {
      auto const code = simdjson::to_json_string(value).get(to.text);
      if (code == simdjson::SUCCESS) to.text = without_trailing_json_space(to.text);
      return code;
    }
    to.text = without_trailing_json_space(token);
    // Numbers are left to the field's own parser, which keeps them exact.
    if (type == json_type::number)
      return to.is_text ? value.get_double().error() : simdjson::SUCCESS;
    if (to.text == "null") to.state = presence::null;
    return to.text == "null" || to.text == "true" || to.text == "false" ? simdjson::SUCCESS
                                                                        : simdjson::TAPE_ERROR;
  }

  std::vector<json_field> raw_fields_;
  simdjson::ondemand::parser parser_;
  json_template_cache templates_;
  text_buffer unescaped_;
  bool has_entered_array_ = false;

  std::size_t next_ = 0;
  std::string_view repeated_;
};

}  // namespace sluice::detail
