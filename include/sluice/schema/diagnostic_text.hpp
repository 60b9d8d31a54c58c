#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <sluice/schema/describe.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/ascii.hpp>

// Builds the text of diagnostics at compile time.
namespace sluice::detail {

/// `pattern`, with one of the `arguments` in place of each `{}`.
constexpr std::string substitute(std::string_view pattern,
                                 std::initializer_list<std::string_view> arguments) {
  std::string text;
  for (std::string_view const argument : arguments) {
    std::size_t const offset = pattern.find("{}");
    text.append(pattern.substr(0, offset)).append(argument);
    pattern.remove_prefix(offset + 2);
  }
  return text.append(pattern);
}

constexpr std::string quote_name(std::string_view name) { return substitute("\"{}\"", {name}); }

/// Omits the names of internal fields, which start with a space.
template <class Texts = std::initializer_list<std::string_view>>
constexpr std::string list_texts(Texts const& texts) {
  std::string list;
  for (std::string_view const text : texts) {
    if (!text.starts_with(' ')) list.append(list.empty() ? "" : ", ").append(text);
  }
  return list.empty() ? "none" : list;
}

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
/// Case does not count.
constexpr std::size_t measure_edit_distance(std::string_view a, std::string_view b) {
  std::size_t const width = b.size() + 1;
  std::vector<std::size_t> distances((a.size() + 1) * width);
  for (std::size_t index = 0; index < distances.size(); ++index) {
    std::size_t const i = index / width;
    std::size_t const j = index % width;
    std::size_t& distance = distances[index] = i + j;
    if (i == 0 || j == 0) continue;
    bool const is_same = equal_ignoring_case(a.substr(i - 1, 1), b.substr(j - 1, 1));
    distance = std::min({distances[index - width] + 1, distances[index - 1] + 1,
                         distances[index - width - 1] + (is_same ? 0 : 1)});
    if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
      distance = std::min(distance, distances[index - 2 * width - 2] + 1);
  }
  return distances.back();
}

/// The candidate that `name` is most likely a misspelling of, or empty text if none is close.
constexpr std::string_view find_similar_name(std::string_view name,
                                             std::span<std::string_view const> candidates) {
  std::string_view nearest;
  std::size_t limit = (name.size() + 1) / 3 + 1;
  for (std::string_view const candidate : candidates) {
    // The distance is at least the difference in size, and compilers limit the steps of an
    // evaluation.
    if (candidate.size() >= name.size() + limit || name.size() >= candidate.size() + limit)
      continue;
    if (std::size_t const distance = measure_edit_distance(name, candidate); distance < limit) {
      nearest = candidate;
      limit = distance;
    }
  }
  return nearest;
}

/// Turns a compiler's spelling of a type into the user's.
constexpr std::string simplify_spelling(std::string text) {
  // GCC writes `literal<2>{"a"}`, and Clang `literal<2>{{"a"}}` or `{"a"}`.
  for (std::size_t start = 0; (start = text.find("{\"", start)) != std::string::npos;) {
    std::size_t const end = text.find("\"}", start);
    std::size_t const prefix = text[start - 1] == '>' ? text.rfind("literal<", start) : start;
    text.erase(end + 1, 1).erase(prefix, start + 1 - prefix);
    start = prefix;
  }
  auto const replace = [&text](std::string_view old_text, std::string_view new_text) {
    for (std::size_t start = 0; (start = text.find(old_text, start)) != std::string::npos;)
      text.replace(start, old_text.size(), new_text);
  };
  for (std::string_view const noise :
       {"sluice::", "detail::", "__cxx11::", "_V2::", "{anonymous}::", "(anonymous namespace)::"})
    replace(noise, "");
  replace("> >", ">>");
  replace("long int", "long");
  replace("time_point<std::chrono::system_clock, ", "sys_time<");
  replace("duration<long, std::ratio<86400>>", "days");
  replace("duration<long, std::ratio<3600>>", "hours");
  replace("duration<long, std::ratio<60>>", "minutes");
  replace("duration<long>", "seconds");
  replace("duration<long, std::ratio<1, 1000>>", "milliseconds");
  replace("duration<long, std::ratio<1, 1000000>>", "microseconds");
  replace("duration<long, std::ratio<1, 1000000000>>", "nanoseconds");
  return text;
}

/// Specializations of it give the `spell_type` of types with a better name than the compiler's.
template <class T>
struct type_spelling {
  static constexpr std::string get() {
    return is_lambda<T>() ? "the lambda"
                          : simplify_spelling(std::string(get_compiler_spelling<T>()));
  }
};

/// A type as a message shows it.
template <class T>
constexpr std::string spell_type() {
  using type = std::remove_cvref_t<T>;
  if constexpr (is_nullable<type>) {
    return substitute("std::optional<{}>", {spell_type<plain_t<type>>()});
  } else if constexpr (is_text<std::decay_t<type>>) {
    return "text";
  } else if constexpr (std::is_same_v<type, std::int64_t>) {
    return "std::int64_t";
  } else {
    return type_spelling<type>::get();
  }
}

template <class... Ts>
constexpr std::string spell_types() {
  return list_texts({spell_type<Ts>()...});
}

template <literal... Names>
struct type_spelling<fields<Names...>> {
  static constexpr std::string get() { return list_texts(fields<Names...>::names); }
};

template <literal Name, class T>
struct type_spelling<column<Name, T>> {
  static constexpr std::string get() {
    return substitute("\"{}\" ({})", {Name.view(), spell_type<T>()});
  }
};

template <class... Columns>
struct type_spelling<columns<Columns...>> {
  static constexpr std::string get() { return spell_types<Columns...>(); }
};

/// The name of a stage or a function in a job: its `keyword`, or else that of its class.
template <class T>
constexpr std::string_view get_keyword() {
  if constexpr (requires { T::keyword; }) {
    return T::keyword;
  } else {
    std::string_view const name = get_type_name<T>();
    return name.ends_with("_stage") || name.ends_with("_builder") ? name.substr(0, name.rfind('_'))
                                                                  : name;
  }
}

}  // namespace sluice::detail
