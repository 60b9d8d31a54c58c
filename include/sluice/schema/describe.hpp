#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace sluice::detail {

/// Names with commas between them.
[[gnu::cold]] std::string join_names(std::span<std::string_view const> names);

template <class T>
constexpr std::string_view get_compiler_spelling() {
  std::string_view const signature = __PRETTY_FUNCTION__;
  std::size_t const start = signature.find("T = ") + 4;
  return signature.substr(start,
                          std::min(signature.find(';', start), signature.size() - 1) - start);
}

/// Without namespaces or template arguments.
template <class T>
consteval std::string_view get_type_name() {
  std::string_view const name =
      get_compiler_spelling<T>().substr(0, get_compiler_spelling<T>().find('<'));
  return name.substr(name.rfind(':') + 1);
}

/// It goes by Clang's and GCC's names for such types, and may miss some.
template <class T>
constexpr bool is_lambda() {
  std::string_view const spelling = get_compiler_spelling<T>();
  return spelling.starts_with("(lambda at ") ||
         (spelling.contains("<lambda(") && spelling.ends_with(")>"));
}

}  // namespace sluice::detail
