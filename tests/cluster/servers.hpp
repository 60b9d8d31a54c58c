#pragma once

#include <map>

#include <sluice/gzip.hpp>
#include <sluice/remote.hpp>

#include "support.hpp"

namespace testing {

/// No test may query the metadata service of the machine that it runs on, however it is started.
inline int const metadata_disabled = ::setenv("AWS_EC2_METADATA_DISABLED", "true", 1);

/// A variable that scripts/with-servers sets.
inline std::string from_servers(char const* name) {
  auto value = sluice::detail::find_environment_variable(name);
  if (!value) throw std::runtime_error("run these tests with scripts/test --all");
  return *value;
}

/// Sets a variable for as long as it lives.
class with_variable {
 public:
  with_variable(char const* name, std::string const& value)
      : name_(name), before_(sluice::detail::find_environment_variable(name)) {
    ::setenv(name, value.c_str(), 1);
  }
  with_variable(with_variable const&) = delete;
  with_variable& operator=(with_variable const&) = delete;
  ~with_variable() { before_ ? ::setenv(name_, before_->c_str(), 1) : ::unsetenv(name_); }

 private:
  char const* name_;
  optional<std::string> before_;
};

/// The error of listing `uri` as a source.
inline std::string get_listing_error(std::string const& uri) {
  return get_error([&] { return sluice::detail::uri_source{{uri}}.inputs(); });
}

/// A new directory of the kind `local`, `s3`, `s3a` or `hdfs`, or one of HDFS that is in an
/// encryption `zone`, has a `comma` in its path, or needs `kerberos`.
class place {
 public:
  explicit place(std::string const& kind) {
    from_servers("SLUICE_TEST_S3");
    std::string const name = fs::path(local_ / "").parent_path().filename();
    std::map<std::string, std::string> const prefixes{{"s3", "s3://tests/"},
                                                      {"s3a", "s3a://tests/"},
                                                      {"hdfs", "hdfs://127.0.0.1:18020/"},
                                                      {"zone", "hdfs://127.0.0.1:18020/zone/"},
                                                      {"comma", "hdfs://127.0.0.1:18020/a,b/"},
                                                      {"kerberos", "webhdfs://localhost:29870/"}};
    root_ = kind == "local" ? local_ / "" : prefixes.at(kind) + name + "/";
  }

  std::string operator/(std::string const& name) const { return root_ + name; }

  void write(std::string const& name, std::string const& text) const {
    fs::create_directories(fs::path(local_ / name).parent_path());
    auto const opened = sluice::detail::uri_sink{*this / name, sluice::sink_mode::replace}.open({});
    opened->write({}, text);
    opened->finish();
    opened->prepare();
    opened->commit();
  }

  /// The bytes of a file, or of all that a directory or a glob names.
  [[nodiscard]] std::string read(std::string const& name) const {
    std::string text;
    for (auto const& each : sluice::detail::uri_source{{*this / name}}.inputs()) {
      sluice::detail::copy_input(each, [&](std::string_view bytes) { text += bytes; });
    }
    return text;
  }

  /// Every file, hidden ones too.
  [[nodiscard]] std::vector<std::string> files() const {
    if (root_.starts_with('/')) return local_.files();
    std::vector<std::string> names;
    for (auto const& file : sluice::detail::open_store(root_)->list(root_, true))
      names.push_back(file.uri.substr(root_.size()));
    std::sort(names.begin(), names.end());
    return names;
  }

 private:
  temporary_directory local_;
  std::string root_;
};

}  // namespace testing
