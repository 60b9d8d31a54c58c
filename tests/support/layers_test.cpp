#include "support.hpp"

using namespace testing;

namespace {

constexpr std::array layers{"support"sv,  "schema"sv, "value"sv,     "expression"sv, "execution"sv,
                            "tap"sv,      "scheme"sv, "operation"sv, "pipe"sv,       "exchange"sv,
                            "operator"sv, "plan"sv,   "workflow"sv,  "spark"sv,      "cli"sv};

std::ptrdiff_t get_depth(std::string_view layer) {
  auto const* const position = std::ranges::find(layers, layer);
  REQUIRE(position != layers.end());
  return position - layers.begin();
}

/// Calls `visit(layer, line)` with each line of each file that is in a layer.
void for_each_source_line(auto visit) {
  for (auto const& layer : fs::directory_iterator(SLUICE_SOURCE_DIR "/include/sluice")) {
    if (!layer.is_directory()) continue;
    std::string const name = layer.path().filename();
    for (auto const& file : fs::recursive_directory_iterator(layer)) {
      if (file.is_directory()) continue;
      INFO(file.path());
      std::ifstream lines(file.path());
      for (std::string line; std::getline(lines, line);) visit(name, line);
    }
  }
}

/// The name in a line that starts with `class NAME` or `struct NAME`, or else empty.
std::string get_class_name(std::string const& line) {
  if (!line.starts_with("class ") && !line.starts_with("struct ")) return {};
  std::size_t const start = line.find(' ') + 1;
  return line.substr(start, line.find_first_of(" ;<", start) - start);
}

}  // namespace

TEST_CASE("each layer includes only those above it") {
  int include_count = 0;
  for_each_source_line([&](std::string const& layer, std::string const& line) {
    constexpr std::string_view prefix = "#include <sluice/";
    if (!line.starts_with(prefix)) return;
    INFO(line);
    CHECK(get_depth(line.substr(prefix.size(), line.find('/', prefix.size()) - prefix.size())) <=
          get_depth(layer));
    ++include_count;
  });
  CHECK(include_count > 100);
}

TEST_CASE("no layer declares a class that only a lower layer defines") {
  std::multimap<std::string, std::string> declarations;
  std::multimap<std::string, std::string> definitions;
  for_each_source_line([&](std::string const& layer, std::string const& line) {
    if (std::string const name = get_class_name(line); !name.empty())
      (line.ends_with(name + ";") ? declarations : definitions).emplace(name, layer);
  });
  CHECK(declarations.size() > 10);
  for (auto const& [name, layer] : declarations) {
    auto const [first, last] = definitions.equal_range(name);
    INFO(name << " in " << layer);
    CHECK((first == last || std::any_of(first, last, [&](auto const& definition) {
             return get_depth(definition.second) <= get_depth(layer);
           })));
  }
}

TEST_CASE("execution, exchange and operator mention neither clusters nor previews") {
  int line_count = 0;
  for_each_source_line([&](std::string const& layer, std::string line) {
    if (layer != "execution" && layer != "exchange" && layer != "operator") return;
    ++line_count;
    for (char& letter : line)
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    for (char const* term : {"cluster", "spark", "shuffle ", "preview"}) {
      if (line.contains(term)) FAIL_CHECK(line);
    }
  });
  CHECK(line_count > 1000);
}

TEST_CASE("definitions.hpp includes every .ipp file") {
  fs::path const root = SLUICE_SOURCE_DIR "/include";
  std::string const definitions = read_file(root / "sluice/definitions.hpp");
  int file_count = 0;
  for (auto const& file : fs::recursive_directory_iterator(root)) {
    if (file.path().extension() != ".ipp") continue;
    INFO(file.path());
    CHECK(definitions.contains("<" + file.path().lexically_relative(root).string() + ">"));
    ++file_count;
  }
  CHECK(file_count > 50);
}
