#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <sluice/support/fmt.hpp>

// What the program has found out about a file of any format, and its spelling as C++.
namespace declare {

struct declared_field {
  std::string name;
  std::string type{};  ///< Without `std::optional`. It is empty for text.
  bool is_nullable = false;
  std::string note{};
  std::vector<std::string> format_options{};  ///< The designators of its `cell_format`.
};

struct declaration {
  std::string scheme;
  std::vector<std::string> headers{};  ///< Those that a job needs besides <sluice/sluice.hpp>.
  std::vector<declared_field> fields{};
  std::vector<std::string> options{};  ///< The designators of the scheme's options.
  std::vector<std::string> notes{};
  std::vector<declared_field> partition_fields{};
};

/// A C++ literal that spells any text.
inline std::string format_literal(std::string_view text) {
  std::string literal = "\"";
  for (char const c : text) {
    auto const byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') literal += '\\';
    literal += c == '\t'                     ? "\\t"
               : c == '\n'                   ? "\\n"
               : byte < 0x20 || byte == 0x7F ? fmt::format("\\{:03o}", byte)
                                             : std::string(1, c);
  }
  return literal + '"';
}

inline std::string format_field(declared_field const& field) {
  if (field.type.empty() && !field.is_nullable) return format_literal(field.name);
  std::string const type = field.type.empty() ? "std::string" : field.type;
  return fmt::format("field<{}, {}>", format_literal(field.name),
                     field.is_nullable ? "std::optional<" + type + ">" : type);
}

inline std::string format_notes(declaration const& declared) {
  std::string text;
  for (std::string const& note : declared.notes) text += fmt::format("// {}\n", note);
  return text;
}

/// A template argument list, with a field on each line. Its closing line starts with `indent`.
inline std::string format_fields(std::vector<declared_field> const& fields,
                                 std::string_view indent = "") {
  std::string text = "<\n";
  for (declared_field const& field : fields) {
    text += fmt::format("{}    {}{}{}{}\n", indent, format_field(field),
                        &field == &fields.back() ? "" : ",", field.note.empty() ? "" : "  // ",
                        field.note);
  }
  return text + fmt::format("{}>", indent);
}

/// The call that adds the partition fields to a source. It is empty if there are none.
inline std::string format_partitioning(declaration const& declared, std::string_view indent = "") {
  if (declared.partition_fields.empty()) return "";
  return fmt::format(".partitioned_by{}()", format_fields(declared.partition_fields, indent));
}

/// The scheme as an expression.
inline std::string format_scheme(declaration const& declared) {
  std::string text = declared.scheme + format_fields(declared.fields);
  if (!declared.options.empty()) text += fmt::format("({{{}}})", fmt::join(declared.options, ", "));
  for (declared_field const& field : declared.fields) {
    if (!field.format_options.empty())
      text += fmt::format("\n    .with<{}>({{{}}})", format_literal(field.name),
                          fmt::join(field.format_options, ", "));
  }
  return text;
}

/// The notes and the scheme or, since partition fields belong to a source, the source that reads
/// `uri`.
inline std::string format_expression(declaration const& declared, std::string_view uri) {
  if (declared.partition_fields.empty())
    return fmt::format("{}{}\n", format_notes(declared), format_scheme(declared));
  return fmt::format("{}source({}, {}){}\n", format_notes(declared), format_literal(uri),
                     format_scheme(declared), format_partitioning(declared));
}

/// A program that copies the declared fields to CSV.
inline std::string format_job(declaration const& declared) {
  std::string includes;
  for (std::string const& header : declared.headers)
    includes += fmt::format("#include <{}>\n", header);
  return fmt::format(R"({}#include <sluice/sluice.hpp>
using namespace sluice;

{}static auto const input_scheme = {};

int main(int argc, char** argv) {{
  return job_main(argc, argv, [](job const& files) {{
    return files.source(input_scheme){} | files.sink(csv<>);
  }});
}}
)",
                     includes, format_notes(declared), format_scheme(declared),
                     format_partitioning(declared, "    "));
}

}  // namespace declare
