#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/support/ascii.hpp>
#include <sluice/support/deferred_work.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/support/text_buffer.hpp>

// A tap says where bytes live. It knows nothing of rows, which a scheme handles.
namespace sluice {

/// The bytes of one input. One thread calls it at a time.
class byte_source {
 public:
  byte_source() = default;
  byte_source(byte_source const&) = delete;
  byte_source& operator=(byte_source const&) = delete;
  virtual ~byte_source() = default;

  /// Reads up to `max_count` bytes, and returns how many. 0 is the end.
  virtual std::size_t read(char* to, std::size_t max_count) = 0;

  /// Returns false if `read` would still block at `deadline`, as it may on a pipe.
  virtual bool wait_for_bytes(std::chrono::steady_clock::time_point /*deadline*/) { return true; }

  // These two are called only if the input `can_seek`.

  /// Makes `read` give the bytes from `begin` up to `end`.
  virtual void seek(std::uint64_t /*begin*/, std::uint64_t /*end*/);
  /// Reads exactly `count` bytes. Any thread may call it.
  virtual void read_at(std::uint64_t /*offset*/, char* /*to*/, std::size_t /*count*/) const;

  /// All the bytes, if they are in memory with 128 readable bytes after them.
  [[nodiscard]] virtual std::optional<std::string_view> whole() const { return std::nullopt; }

  /// Notifies it that a range of `whole()` has been read. Any thread may call it. It throws if
  /// those bytes cannot be trusted.
  virtual void release(std::string_view /*split*/) const {}
};

/// The byte range of an input that one task on a cluster reads: the records that start in it.
struct input_split {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::optional<std::uint64_t> lines_before{};
};

/// One file or stream of a source. It is opened when its turn comes.
struct input {
  std::string name;
  std::function<std::unique_ptr<byte_source>()> open;
  /// The size, where it is known beforehand.
  std::optional<std::uint64_t> size{};
  /// Text that changes whenever the bytes do, such as a size and a time. Empty if there are none.
  std::string version{};
  bool is_once_only = false;  ///< As a pipe is.
  bool can_seek = false;      ///< It then has a `size` too.
  std::optional<input_split> split{};
};

/// A source's inputs, in the order of their rows.
template <class Tap>
concept source_tap = std::copy_constructible<Tap> && requires(Tap const& tap) {
  { tap.inputs() } -> std::same_as<std::vector<input>>;
};

/// One run's output to a sink. Destroying it before `commit` must leave the sink as it was.
class output {
 public:
  output() = default;
  output(output const&) = delete;
  output& operator=(output const&) = delete;
  virtual ~output() = default;

  /// Takes whole records, in order, from one thread at a time. `partition` is a path of directories
  /// such as `day=1/hour=2/`, or empty.
  virtual void write(std::string_view partition, std::string_view records) = 0;
  /// The same, but it may leave some work for when the next write has begun, such as copying the
  /// records. They last until that is done.
  virtual deferred_work begin_write(std::string_view partition, std::string_view records) {
    write(partition, records);
    return {};
  }

  /// Does all that may fail for lack of space. Every sink of a flow finishes before any commits.
  virtual void finish() = 0;
  /// Takes any lock, and does all else that may fail and depends on what the sink holds now. Every
  /// sink of a flow prepares before any commits.
  virtual void prepare() {}

  /// Makes the output visible.
  virtual void commit() = 0;

  /// Whether a write of so many bytes would be the last of its file, as it is where a part is full.
  [[nodiscard]] virtual bool ends_file(std::string_view /*partition*/,
                                       std::size_t /*bytes*/) const {
    return false;
  }

  /// For a cluster: the URI of a hidden directory in which tasks may write, and which goes with
  /// this output.
  virtual std::string get_staging_directory();

  /// Takes a file from there, instead of `write`: as a directory's next part, or as a file's next
  /// records.
  virtual void commit_file(std::string_view /*partition*/, input const& /*file*/) {}
};

/// Makes one file of records, in a format such as Parquet that has blocks and a footer.
class file_builder {
 public:
  file_builder() = default;
  file_builder(file_builder const&) = delete;
  file_builder& operator=(file_builder const&) = delete;
  virtual ~file_builder() = default;

  /// Tells it how many threads `flush` may use.
  virtual void set_thread_count(unsigned /*thread_count*/) {}
  /// Takes whole records, as the scheme's writer has made them.
  virtual void add(std::string_view records) = 0;
  /// The same, but it may leave work that reads `records`, which are padded and last until that is
  /// done.
  virtual deferred_work begin_add(std::string_view records) {
    add(records);
    return {};
  }
  /// Appends the file's next bytes, for all the records that it holds.
  virtual void flush(text_buffer& out) = 0;
  /// Appends the file's last bytes, after a `flush`.
  virtual void finish(text_buffer& out) = 0;
};

/// What a tap records with each new file, where it can.
struct file_attributes {
  std::string job_name{};   ///< Empty unless `job_main` runs the flow.
  bool is_private = false;  ///< Only its owner may read it.
};

/// What a tap is told about the output that it is asked to open.
struct output_request {
  std::string header{};  ///< What each new file starts with.
  std::string suffix{};  ///< What the names of a directory's parts end with.
  std::vector<std::string> partition_names{};
  /// Given a file that is to be added to, returns the bytes to put before the new records. It
  /// throws if they do not belong in that file.
  std::function<std::string(input const&)> joint{};
  /// The flow's concern, and not the tap's: what makes the files, and how many bytes of records may
  /// wait for it.
  std::function<std::unique_ptr<file_builder>()> builder{};
  std::size_t max_buffered_bytes = 0;
  std::string temp = "/tmp";  ///< The directory for spill files.
  file_attributes attributes{};
  bool is_trap = false;  ///< It may replace only a file that starts with its `header`.
  /// Given a file that is to be added to, returns the size of the units whose bytes must be
  /// reversed to match its byte order, or 0.
  std::function<std::size_t(input const&)> get_swap_size{};
  unsigned thread_count = 1;  ///< For the `builder`.
};

/// Opens an output, or throws if the sink cannot take one. It is called before any work is done. If
/// the tap has a `name()` that ends in `.gz` or `.zst`, its bytes come compressed.
template <class Tap>
concept sink_tap =
    std::copy_constructible<Tap> && requires(Tap const& tap, output_request request) {
      { tap.open(request) } -> std::same_as<std::unique_ptr<output>>;
    };

/// What to do about a sink that exists.
enum class sink_mode : std::uint8_t {
  keep,  ///< Fail before any work is done.
  /// Swap in the new output once the flow has succeeded. Fail if an old partition would get no
  /// rows.
  replace,
  replace_all,         ///< The same, but remove such partitions.
  update,              ///< Add to it.
  replace_partitions,  ///< As `replace`, but keep such partitions.
};

namespace detail {

/// 0 unless every size is known. A file that says that it is empty nearly always is.
std::uint64_t get_total_bytes(std::vector<input> const& inputs);

/// Calls `consume` with each chunk of an input's bytes.
void copy_input(input const& from, function_ref<void(std::string_view)> consume);

/// The same for the bytes after `offset`, with each unit of `swap_size` bytes reversed.
void copy_swapped(input const& from, std::size_t offset, std::size_t swap_size,
                  function_ref<void(std::string_view)> consume);

template <class Tap>
std::string get_tap_name(Tap const& tap) {
  if constexpr (requires { tap.name(); }) {
    return tap.name();
  } else {
    return {};
  }
}

}  // namespace detail
}  // namespace sluice
