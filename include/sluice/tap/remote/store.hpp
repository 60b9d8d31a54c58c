#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/tap.hpp>

// What the remote taps need of a service. Files are named by their whole URIs, which are taken as
// they stand, with no percent-decoding.

namespace sluice::detail {

struct remote_file {
  std::string uri;
  std::uint64_t size = 0;
  std::string version{};
};

class file_changed : public io_error {
 public:
  explicit file_changed(std::string const& uri)
      : io_error("cannot read " + uri + ": it has been replaced or removed since it was listed") {}
};

/// The bytes [`begin`, `end`) of a file.
struct file_range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Whether a file that is added to an upload must remain, or may be consumed.
enum class source_use : bool { copy, move };

/// A file that is made of numbered chunks, and that nobody sees until it is committed. Destroying
/// it before that aborts it.
class chunked_upload {
 public:
  chunked_upload() = default;
  chunked_upload(chunked_upload const&) = delete;
  chunked_upload& operator=(chunked_upload const&) = delete;
  virtual ~chunked_upload() = default;

  /// The size of the chunks that follow, except the last. It never decreases.
  [[nodiscard]] virtual std::uint64_t get_chunk_bytes() const = 0;
  virtual void add(file_descriptor const& chunk, std::uint64_t bytes) = 0;

  /// The range of `file`, which is of the same service, that the server can add by itself. It may
  /// be empty. `buffered_bytes` and the start of the file, up to the range, will be added first.
  virtual file_range select_server_range(remote_file const& file, std::uint64_t buffered_bytes,
                                         source_use use) = 0;
  /// Adds the range that was selected, without fetching it.
  virtual void add(remote_file const& file, file_range range) = 0;

  /// Returns false if the file is not as it was expected to be, and leaves it alone.
  virtual bool commit() = 0;
};

/// What an upload expects of the file that it makes.
struct upload_preconditions {
  bool must_be_new = false;
  /// The file that it adds to.
  std::optional<remote_file> after{};
  /// Whether the server puts the upload at the end of `after`. If not, the upload replaces it.
  bool is_appended = false;
  file_attributes attributes{};
};

/// Any thread may call it.
class remote_store {
 public:
  remote_store() = default;
  remote_store(remote_store const&) = delete;
  remote_store& operator=(remote_store const&) = delete;
  virtual ~remote_store() = default;

  /// Nothing for a directory.
  virtual std::optional<remote_file> find(std::string const& uri) = 0;
  /// Every file under a directory, whose URI ends in a slash, in any order. Only if it
  /// `includes_hidden` does it need to look into hidden directories.
  virtual std::vector<remote_file> list(std::string const& directory, bool includes_hidden) = 0;
  /// It throws if the file is no longer that version.
  virtual std::string read(remote_file const& file, std::uint64_t offset, std::size_t count) = 0;
  virtual void remove(std::string const& uri) = 0;
  /// The `job_name` that the file was uploaded with. Empty if it had none, or there is no such
  /// file.
  virtual std::string read_job_name(std::string const& uri) = 0;

  /// Whether the server can put a file that was created like `added_uri` at the end of the file
  /// `uri`.
  virtual bool can_append(std::string const& uri, std::string const& added_uri) = 0;
  /// `staging` is a hidden directory that the upload may use.
  virtual std::unique_ptr<chunked_upload> upload(std::string const& uri,
                                                 upload_preconditions const& preconditions,
                                                 std::string const& staging) = 0;
  /// False on a service that has no directories.
  virtual bool has_directory(std::string const& directory) = 0;
  virtual void make_private_directory(std::string const& directory) = 0;
  virtual void remove_directory(std::string const& directory) = 0;
};

/// The parts of `protocol://authority/path`.
struct remote_uri {
  explicit remote_uri(std::string const& uri) {
    std::size_t const start = uri.find("://") + 3;
    std::size_t const slash = std::min(uri.find('/', start), uri.size());
    protocol = uri.substr(0, start - 3);
    authority = uri.substr(start, slash - start);
    root = uri.substr(0, slash) + '/';
    path = uri.substr(std::min(slash + 1, uri.size()));
  }

  std::string protocol;
  std::string authority;
  std::string root;  ///< All that stands before the path.
  std::string path;  ///< Without the slash before it.
};

}  // namespace sluice::detail
