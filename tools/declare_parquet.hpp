#pragma once

#include <string>

#include <sluice/execution/run_context.hpp>
#include <sluice/execution/run_options.hpp>
#include <sluice/scheme/parquet/columns.hpp>

#include "declaration.hpp"

namespace declare {

/// A Parquet file states its types, so only its footer is read.
inline declaration declare_parquet(sluice::input const& file) {
  declaration declared{"parquet", {"sluice/parquet.hpp"}};
  sluice::run_context const defaults(sluice::run_options{});
  for (auto const& column : sluice::detail::list_parquet_columns(file, defaults.options().temp)) {
    if (column.type.empty()) {
      declared.notes.push_back(
          fmt::format("The column {} is left out, since no field reads its type.",
                      format_literal(column.name)));
      continue;
    }
    declared.fields.push_back({column.name, column.type == "std::string" ? "" : column.type,
                               column.is_nullable,
                               column.is_list ? "A JSON array, for unnest" : ""});
  }
  return declared;
}

}  // namespace declare
