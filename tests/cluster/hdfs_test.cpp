#include "cluster/scripted_server.hpp"

using namespace sluice;
using namespace testing;

namespace {

using properties = std::vector<std::pair<std::string, std::string>>;

/// Is `HADOOP_CONF_DIR` while it lives.
class hadoop_site {
 public:
  explicit hadoop_site(properties const& settings) {
    std::string text;
    for (auto const& [name, value] : settings)
      text += fmt::format("<property><name>{}</name><value>{}</value></property>", name, value);
    directory_.write("hdfs-site.xml", "<configuration>" + text + "</configuration>");
  }

 private:
  temporary_directory directory_;
  with_variable variable_{"HADOOP_CONF_DIR", directory_ / ""};
};

/// The nameservice `pair`.
properties describe_name_nodes(std::string const& first, std::string const& second) {
  return {{"dfs.ha.namenodes.pair", "a, b"},
          {"dfs.namenode.http-address.pair.a", first},
          {"dfs.namenode.http-address.pair.b", second}};
}

scripted_response make_exception(std::string const& name, std::string const& message = "") {
  return {403, fmt::format(R"({{"RemoteException": {{"exception": "{}", "message": "{}"}}}})", name,
                           message)};
}

scripted_response make_file_status(std::size_t length) {
  return {200, fmt::format(R"({{"FileStatus": {{"type": "FILE", "length": {}}}}})", length)};
}

scripted_response make_redirect(std::string const& url) { return {307, "", "Location: " + url}; }

std::string get_status_field(std::string const& uri, char const* field) {
  return detail::name_node(detail::remote_uri(uri))
      .find_status(uri)
      .value_or(detail::document())
      .get(field, "");
}

/// A token as Hadoop serializes it, after an alias. Its password is `password`.
std::string serialize_token(std::string const& kind, std::string const& service,
                            std::string const& password) {
  std::string bytes;
  for (std::string const& field : {"alias"s, "id"s, password, kind, service})
    bytes += (field.size() < 128 ? "" : "\x8F") + (static_cast<char>(field.size()) + field);
  return bytes;
}

}  // namespace

TEST_CASE("HDFS is found by its settings, and replacing keeps permissions") {
  auto const servers = [](char const* uri) {
    return detail::hadoop_settings().get_servers(detail::remote_uri(uri)).back();
  };
  CHECK(servers("hdfs:///a") == "http://127.0.0.1:19870");
  CHECK(servers("hdfs://localhost:18020/a") == "http://localhost:19870");
  CHECK(servers("swebhdfs://localhost:1/a") == "https://localhost:1");

  place const at("hdfs");
  at.write("in", "a\n");
  detail::name_node cluster{detail::remote_uri(at / "")};
  cluster.send({"PUT", at / "in"}, "SETPERMISSION&permission=600");
  at.write("in", "b\n");
  CHECK(get_status_field(at / "in", "permission") == "600");

  cluster.make_directory(at / "empty");
  CHECK_THAT(get_error([&] { run(rows({"a"}) | sink(at / "empty")); }), contains("is a directory"));

  hadoop_site const site({});
  CHECK(servers("hdfs://localhost:8020/a") == "http://localhost:9870");
  CHECK(get_output(source("webhdfs://127.0.0.1:19870/" + detail::remote_uri(at / "in").path)) ==
        "0\tb\n");
}

TEST_CASE("a request goes on from a standby or an observer to the active NameNode") {
  place const at("hdfs");
  at.write("in", "a\n");
  scripted_server const inactive({GENERATE(
      make_exception("StandbyException"), make_exception("ObserverRetryOnActiveException"),
      make_exception("SecurityException",
                     "Failed to obtain user group information: InvalidToken: StandbyException"))});
  hadoop_site const site(describe_name_nodes(inactive.get_authority(), "127.0.0.1:19870"));
  CHECK(get_output(source("hdfs://pair/" + detail::remote_uri(at / "in").path)) == "0\ta\n");
  CHECK(inactive.get_requests().size() == 1);
}

TEST_CASE("retries outlast a failover in which one NameNode is down and the other is a standby") {
  with_variable const retry_time("SLUICE_REMOTE_RETRY_TIME", "10");
  std::vector script(8, make_exception("StandbyException"));
  script.push_back(make_file_status(7));
  scripted_server const standby(script);
  loopback_socket const down;
  hadoop_site const site(describe_name_nodes(standby.get_authority(), down.get_authority()));
  CHECK(get_status_field("hdfs://pair/in", "length") == "7");
}

TEST_CASE("a NameNode that drops a request is not the first for the retry") {
  scripted_server const dropping({scripted_response{0}});
  scripted_server const active({scripted_response{200}});
  hadoop_site const site(describe_name_nodes(dropping.get_authority(), active.get_authority()));
  detail::name_node(detail::remote_uri("hdfs://pair/")).make_directory("hdfs://pair/new");
  CHECK(dropping.get_requests().size() == 1);
}

TEST_CASE("a retry excludes the DataNode that failed, unless there is no other") {
  loopback_socket const down;
  scripted_server const data_node({scripted_response{200, "abc"}});
  bool const has_other = GENERATE(true, false);
  std::vector script{make_redirect(down.get_url()), make_redirect(data_node.get_url())};
  if (!has_other) script.insert(script.begin() + 1, make_exception("IOException"));
  scripted_server const server(script);
  std::string const uri = "webhdfs://" + server.get_authority() + "/in";
  CHECK(detail::name_node(detail::remote_uri(uri)).send({"GET", uri}, "OPEN").body == "abc");
  auto const requests = server.get_requests();
  CHECK_THAT(requests.at(1).line, contains("&excludedatanodes=127.0.0.1&"));
  CHECK(requests.back().line.contains("excludedatanodes") == has_other);
}

TEST_CASE("a NameNode recognizes an excluded DataNode by its IP address") {
  place const at("hdfs");
  at.write("in", "a\n");
  detail::name_node cluster{detail::remote_uri(at / "")};
  CHECK(!cluster.send({"GET", at / "in"}, "OPEN&excludedatanodes=127.0.0.1").is_ok());
  CHECK(cluster.send({"GET", at / "in"}, "OPEN&excludedatanodes=localhost:19864").is_ok());
}

TEST_CASE("an HDFS directory is listed page by page") {
  auto const make_page = [](char const* name, int remaining_count) {
    return scripted_response{
        200,
        fmt::format(
            R"({{"DirectoryListing": {{"partialListing": {{"FileStatuses": {{"FileStatus": [)"
            R"({{"pathSuffix": "{}", "type": "FILE", "length": 1}}]}}}}, "remainingEntries": {}}}}})",
            name, remaining_count)};
  };
  scripted_server const server({make_page("a+b", 1), make_page("c", 0), make_page("d", 1)});
  std::string const uri = "webhdfs://" + server.get_authority() + "/in/";
  CHECK(detail::uri_source{{uri}}.inputs().at(1).name == uri + "c");
  CHECK_THAT(server.get_requests().at(1).line, contains("op=LISTSTATUS_BATCH&startafter=a%2Bb&"));
  CHECK_THAT(get_listing_error(uri), contains("a page has no new entries"));
}

TEST_CASE("new files and directories have the site's umask") {
  place const at("hdfs");
  hadoop_site const site({{"dfs.namenode.http-address", "127.0.0.1:19870"},
                          {"fs.permissions.umask-mode", GENERATE("027", "u=rwx,g=rx,o=")}});
  at.write("new/file", "a\n");
  CHECK(get_status_field(at / "new", "permission") == "750");
  CHECK(get_status_field(at / "new/file", "permission") == "640");
  CHECK(detail::parse_umask("a+rx,u=rwx") == 0022U);
  for (char const* const text : {"", "1022", "08", "u", "u=q"}) CHECK(!detail::parse_umask(text));
}

TEST_CASE("a directory sink needs no permission to write to its parent") {
  place const at("hdfs");
  detail::name_node cluster{detail::remote_uri(at / "")};
  cluster.make_directory(at / "out");
  cluster.send({"PUT", at / "out"}, "SETOWNER&owner=bob");
  with_variable const user("HADOOP_USER_NAME", "bob");
  CHECK_THAT(get_error([&] { at.write("other", ""); }), contains("Permission denied"));
  for (char const* const text : {"1\n", "2\n"}) at.write("out/", text);
  CHECK(at.read("out") == "2\n");
  int entry_count = 0;
  cluster.list_directory(at / "out", [&](detail::document const&) { ++entry_count; });
  CHECK(entry_count == 2);  // The part and _SUCCESS.
}

TEST_CASE("chunks, staged files and updates are joined, also where CONCAT is rejected") {
  place const at(GENERATE("hdfs", "zone", "comma"));
  auto const output = detail::uri_sink{at / "out"}.open({});
  std::string const staging = output->get_staging_directory().substr((at / "").size());
  for (std::string const name : {"1", "2"}) {
    at.write(staging + name, name);
    output->commit_file({}, detail::uri_source{{at / (staging + name)}}.inputs().at(0));
    output->write({}, "-");
  }
  output->finish();
  output->prepare();
  output->commit();
  run(rows({"a"}) | sink(at / "out", sink_mode::update));
  CHECK(at.read("out") == "1-2-\na\n");
}

TEST_CASE("a file whose blocks are smaller than the cluster's default can be updated") {
  place const at("hdfs");
  detail::spill_file content(fs::temp_directory_path());
  content.append("old\n");
  REQUIRE(detail::name_node(detail::remote_uri(at / "out"))
              .send({.method = "PUT", .url = at / "out", .file = &content.file(), .file_bytes = 4},
                    "CREATE&blocksize=1048576")
              .is_ok());
  run(rows({"new"}) | sink(at / "out", sink_mode::update));
  CHECK(at.read("out") == "old\nnew\n");
  CHECK(at.files() == std::vector{"out"s});
}

TEST_CASE("an update whose CONCAT fails leaves no file beside its sink") {
  place const at("hdfs");
  at.write("out", "old\n");
  {
    output_request request;
    request.joint = [](input const& /*existing*/) { return ""; };
    request.get_swap_size = [](input const& /*existing*/) { return 0; };
    auto const output = detail::uri_sink{at / "out", sink_mode::update}.open(request);
    output->write({}, "new\n");
    output->finish();
    output->prepare();
    detail::open_store(at / "")->remove(at / "out");
    CHECK_THROWS_AS(output->commit(), io_error);
  }
  CHECK(at.files().empty());
}

TEST_CASE("an APPEND that fails goes on from the bytes that were stored") {
  scripted_server const data_node({{0}, {200}});
  std::size_t const final_length = GENERATE(16U, 18U);
  scripted_server const server({make_file_status(10), make_redirect(data_node.get_url()),
                                make_file_status(12), make_redirect(data_node.get_url()),
                                make_file_status(final_length)});
  std::string const uri = "webhdfs://" + server.get_authority() + "/out";
  detail::spill_file chunk(fs::temp_directory_path());
  chunk.append("abcdef");
  auto const append = [&] {
    return detail::name_node(detail::remote_uri(uri)).append(uri, 10, chunk.file(), 6);
  };
  if (final_length == 16) {
    CHECK(append().is_ok());
  } else {
    CHECK_THAT(get_error(append), contains("its length was 10, and is 18"));
  }
  CHECK(data_node.get_requests().at(1).body == "cdef");
}

TEST_CASE("a cluster with Kerberos takes a ticket or a delegation token") {
  place const at("kerberos");
  CHECK_THAT(get_listing_error(at / "in"), contains("HDFS requires authentication. Run kinit"));
  with_variable const credentials =
      GENERATE(true, false)
          ? with_variable("KRB5CCNAME", from_servers("SLUICE_TEST_TICKETS"))
          : with_variable("HADOOP_TOKEN_FILE_LOCATION", from_servers("SLUICE_TEST_TOKENS"));
  at.write("in", "a\n");
  CHECK(at.read("in") == "a\n");
  CHECK(get_status_field(at / "in", "owner") == "alice");
}

TEST_CASE("a token that the cluster rejects is replaced by way of a ticket") {
  std::string tokens = read_file(from_servers("SLUICE_TEST_TOKENS"));
  tokens.at(tokens.find("HDFS_DELEGATION_TOKEN") - 2) ^= 1;  // The password's last byte.
  temporary_directory const directory;
  with_variable const file("HADOOP_TOKEN_FILE_LOCATION", directory.write("tokens", tokens));
  std::string const uri = "webhdfs://localhost:29870/ready";
  CHECK_THAT(get_listing_error(uri), contains("Failed to obtain user group information"));
  with_variable const tickets("KRB5CCNAME", from_servers("SLUICE_TEST_TICKETS"));
  CHECK(get_status_field(uri, "length") == "5");
}

TEST_CASE("a token from SPNEGO serves all of a store's requests, and is then cancelled") {
  with_variable const tickets("KRB5CCNAME", from_servers("SLUICE_TEST_TICKETS"));
  scripted_server const server(
      {{401}, {200, R"({"Token": {"urlString": "t"}})"}, make_file_status(1)});
  std::string const uri = "webhdfs://localhost" + server.get_authority().substr(9) + "/in";
  {
    auto const store = detail::open_store(uri);
    CHECK(store->find(uri));
    CHECK(store->find(uri));
  }
  auto const requests = server.get_requests();
  REQUIRE(requests.size() == 5);
  CHECK(requests[1].line == "GET /webhdfs/v1/?op=GETDELEGATIONTOKEN");
  CHECK(requests[3].line == "GET /webhdfs/v1/in?op=GETFILESTATUS&delegation=t");
  CHECK(requests[4].line == "PUT /webhdfs/v1/?op=CANCELDELEGATIONTOKEN&token=t");
}

TEST_CASE("only the cluster's own token is sent, and no message shows it") {
  temporary_directory const directory;
  std::string const tokens =
      "HDTS\0\3"s + serialize_token("kms-dt", "ha-hdfs:pair", "a") +
      serialize_token("HDFS_DELEGATION_TOKEN", "ha-hdfs:other", std::string(200, 'b')) +
      serialize_token("HDFS_DELEGATION_TOKEN", "ha-hdfs:pair", "\xFF\xFF\xFE");
  with_variable const file("HADOOP_TOKEN_FILE_LOCATION", directory.write("tokens", tokens));
  std::string const expected_token = "AmlkA____hVIREZTX0RFTEVHQVRJT05fVE9LRU4MaGEtaGRmczpwYWly";
  scripted_server const server({{401}, make_exception("IOException", "bad " + expected_token)});
  hadoop_site const site(describe_name_nodes(server.get_authority(), server.get_authority()));
  CHECK_THAT(get_listing_error("hdfs://pair/in"), contains("\"bad (redacted)\""));
  CHECK(server.get_requests().at(1).line ==
        "GET /webhdfs/v1/in?op=GETFILESTATUS&delegation=" + expected_token);
  CHECK(detail::find_delegation_token("127.0.0.1:8020").empty());
  directory.write("tokens", tokens.substr(0, tokens.size() - 1));
  CHECK_THAT(get_error([] { detail::find_delegation_token("pair"); }), contains("is truncated"));
}
