#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/cli/command_line.hpp>
#include <sluice/cli/job_flag.hpp>
#include <sluice/execution/run_options.hpp>
#include <sluice/pipe/sink.hpp>
#include <sluice/pipe/source.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/scheme/text/text_line.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice {
namespace detail {

/// The command line does not have the inputs that the job requires.
class input_arguments_error : public usage_error {
 public:
  using usage_error::usage_error;
};

}  // namespace detail

/// The inputs and output that a job's command line names.
class job {
 public:
  explicit job(detail::command_line line) : line_(std::move(line)) {}

  [[nodiscard]] std::vector<std::string> const& inputs() const { return line_.inputs; }
  /// The inputs, if there are `count` of them. `names` goes into the error if there are not.
  [[nodiscard]] std::vector<std::string> const& inputs(std::size_t count,
                                                       std::string_view names) const {
    if (inputs().size() != count)
      detail::fail<detail::input_arguments_error>("the inputs must be {}, and then comes OUTPUT",
                                                  names);
    return inputs();
  }
  [[nodiscard]] std::string const& output() const { return line_.output; }
  [[nodiscard]] sink_mode mode() const { return line_.mode; }
  [[nodiscard]] run_options const& options() const { return line_.options; }

  [[nodiscard]] job without_first_input() const {
    job rest = *this;
    rest.line_.inputs.erase(rest.line_.inputs.begin());
    return rest;
  }

  /// All the inputs, as one source.
  template <scheme_for_source Scheme = detail::line_builder<>>
  [[nodiscard]] auto source(Scheme const& scheme = {}) const {
    return sluice::source(detail::uri_source(inputs()), scheme);
  }

  template <scheme_for_sink Scheme = detail::line_builder<>>
  [[nodiscard]] auto sink(Scheme const& scheme = {}) const {
    return sluice::sink(output(), scheme, mode());
  }

 private:
  detail::command_line line_;
};

template <std::invocable<job const&> MakeFlow>
struct named_job {
  named_job(std::string_view called, MakeFlow make) : name(called), make_flow(std::move(make)) {}

  std::string_view name;
  MakeFlow make_flow;
};

}  // namespace sluice
