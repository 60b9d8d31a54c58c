#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// The tap behind `source(uris)`.
struct uri_source {
  explicit uri_source(std::vector<std::string> const& source_uris);
  // Each `|` copies it, so no job should compile these.
  uri_source(uri_source const& other);
  uri_source& operator=(uri_source const& other);
  ~uri_source();

  std::vector<std::string> uris;
  /// How many directories above each file have bare partition values as their names.
  std::size_t value_depth = 0;

  /// It throws for a URI that holds a secret, which must not reach a plan or a message.
  [[nodiscard]] std::string name() const;

  [[nodiscard]] std::vector<input> inputs() const;

  [[nodiscard]] std::vector<std::string> get_paths() const;
};

/// The tap behind `sink(uri)`.
struct uri_sink {
  std::string uri;
  sink_mode mode = sink_mode::keep;

  [[nodiscard]] std::string name() const;

  [[nodiscard]] std::vector<std::string> get_paths() const;

  /// The name of the job that wrote what is there, which is empty if that is not known. Nothing if
  /// the sink holds no data.
  [[nodiscard]] std::optional<std::string> find_writer() const;

  [[nodiscard]] std::unique_ptr<output> open(output_request const& request) const;
};

}  // namespace sluice::detail
