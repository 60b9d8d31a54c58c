#include <ranges>

#include <fmt/ranges.h>

#include "cluster/scripted_server.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// The responses of a bucket whose only object is `old`, with `old_size` bytes.
scripted_response respond_as_bucket(received_request const& request, std::size_t old_size) {
  std::string const& line = request.line;
  if (line.starts_with("HEAD")) return {404};
  if (line.starts_with("GET /b/?")) return scripted_s3::make_page();
  if (line.starts_with("GET /b/old")) {
    std::string const range = request.get_header("Range");
    std::size_t const end = std::stoul(range.substr(range.find('-') + 1)) + 1;
    return {206, std::string(std::min(end, old_size) - std::stoul(range.substr(6)), 'x')};
  }
  if (line.ends_with("?uploads="))
    return {
        200,
        "<InitiateMultipartUploadResult><UploadId>7</UploadId></InitiateMultipartUploadResult>"};
  if (line.starts_with("POST"))
    return {200, "<CompleteMultipartUploadResult><ETag>e</ETag></CompleteMultipartUploadResult>"};
  return {200, "<CopyPartResult><ETag>e</ETag></CopyPartResult>"};
}

}  // namespace

TEST_CASE("an S3 listing goes on after a busy response and an empty page") {
  scripted_s3 const server(
      {scripted_s3::make_error(503, "SlowDown"),
       scripted_s3::make_page(
           "<IsTruncated>true</IsTruncated><NextContinuationToken>a/b=</NextContinuationToken>"),
       scripted_s3::make_page("<IsTruncated>false</IsTruncated><EncodingType>url</EncodingType>"
                              "<Contents><Key>d/a+%2B</Key><Size>3</Size></Contents>")});
  CHECK(detail::uri_source{{"s3://b/d/"}}.inputs().at(0).name == "s3://b/d/a +");
  CHECK(server.get_requests().at(2).line ==
        "GET /b/?continuation-token=a%2Fb%3D&encoding-type=url&list-type=2&prefix=d%2F");
}

TEST_CASE("a plus sign in a query is signed as the server signs it") {
  place const at("s3");
  at.write("a+b c/1", "1\n");
  at.write("a b c/2", "2\n");
  CHECK(at.read("a+b c/") == "1\n");
}

TEST_CASE("s3a:// and s3:// name the same objects") {
  place const at("s3a");
  at.write("in/1", "1\n");
  std::string const directory = "s3" + (at / "in").substr(3);
  CHECK(detail::uri_source{{directory}}.inputs().at(0).name == directory + "/1");
  CHECK_THAT(get_error([&] { run(source(directory) | sink(at / "in/inner")); }),
             contains("the next run would read it"));
  for (std::string const protocol : {"s3", "s3a"}) {
    CHECK_THAT(get_listing_error(protocol + "://key:se/cret@bucket/in"),
               contains("cannot hold a user or a secret") && !contains("cret@"));
  }
}

TEST_CASE(
    "a completion that returns status 200 with an error is retried, and the upload is then "
    "aborted") {
  with_variable const retry_time("SLUICE_REMOTE_RETRY_TIME", "1");
  scripted_s3 const server([](received_request const& request) {
    return request.line == "POST /b/k?uploadId=7" ? scripted_s3::make_error(200, "InternalError")
                                                  : respond_as_bucket(request, 0);
  });
  CHECK_THAT(get_error([] { run(rows({"a"}) | sink("s3://b/k")); }), contains("InternalError"));
  CHECK(server.count_requests("POST /b/k?uploadId=7") > 1);
  CHECK(server.count_requests("DELETE /b/k?uploadId=7") == 1);
}

TEST_CASE("all parts of an upload but the last have the same size, whether written or copied") {
  constexpr std::size_t mebibyte = 1 << 20;
  constexpr std::size_t old_size = 49 * mebibyte;
  scripted_s3 const server(
      [](received_request const& request) { return respond_as_bucket(request, old_size); });
  auto const output = detail::uri_sink{"s3://b/k"}.open({});
  output->write({}, std::string(15 * mebibyte, 'a'));
  output->write({}, std::string(16 * mebibyte - 1, 'b'));
  output->commit_file({}, {.name = "s3://b/old", .open = {}, .size = old_size, .version = "tag"});
  output->write({}, "end");
  output->finish();

  std::map<std::string, std::string> parts;
  for (auto const& request : server.get_requests()) {
    if (!request.line.starts_with("PUT")) continue;
    parts[request.line] = request.body.empty() ? request.get_header("x-amz-copy-source-range")
                                               : std::to_string(request.body.size());
  }
  CHECK(fmt::format("{}", fmt::join(parts | std::views::values, " ")) ==
        "16777216 16777216 bytes=1048577-17825792 bytes=17825793-34603008 16777216 2");
}

TEST_CASE("parts are equal up to 125 GiB, and 10,000 of them hold 5 TiB") {
  std::uint64_t total_bytes = 0;
  for (std::size_t index = 0; index < 10'000; ++index)
    total_bytes += detail::get_s3_part_bytes(index);
  CHECK(detail::get_s3_part_bytes(125 * 64 - 1) == 16 << 20);
  CHECK(detail::get_s3_part_bytes(9'999) <= std::uint64_t{5} << 30);
  CHECK(total_bytes >= std::uint64_t{5} << 40);
}

TEST_CASE("a HEAD that fails is explained, though its response has no body") {
  place const at("s3");
  SECTION("by a GET") {
    with_variable const secret("AWS_SECRET_ACCESS_KEY", "wrong-secret");
    CHECK_THAT(get_listing_error(at / "in"),
               contains("cannot examine") && contains("403 SignatureDoesNotMatch") &&
                   contains("from AWS_ACCESS_KEY_ID") && !contains("wrong-secret"));
  }
  SECTION("by the bucket's region") {
    scripted_s3 const server({scripted_response{301, "", "X-Amz-Bucket-Region: eu-west-1"}});
    CHECK_THAT(
        get_listing_error(at / "in"),
        contains(
            "301 and no error document. Set AWS_REGION to the bucket's region, \"eu-west-1\""));
  }
  SECTION("without the session token") {
    with_variable const token("AWS_SESSION_TOKEN", "session-token");
    scripted_s3 const server(
        {{400}, scripted_s3::make_error(400, "ExpiredToken", "session-token has expired")});
    CHECK_THAT(get_listing_error(at / "in"), contains("ExpiredToken \"(redacted) has expired\""));
  }
}

TEST_CASE("TLS is verified") {
  with_variable const endpoint("AWS_ENDPOINT_URL", "https://127.0.0.1:19443");
  place const at("s3");
  CHECK_THAT(get_listing_error(at / "in"), contains("certificate"));
  with_variable const trusted("AWS_CA_BUNDLE", from_servers("SLUICE_TEST_CERTIFICATE"));
  at.write("in", "a\n");
  CHECK(at.read("in") == "a\n");
}

TEST_CASE("the endpoint comes from AWS's config file as its SDKs read it") {
  temporary_directory const directory;
  with_variable const no_endpoint("AWS_ENDPOINT_URL", "");
  with_variable const config("AWS_CONFIG_FILE", directory.write("config", R"(
[profile default]
endpoint_url = http://127.0.0.1:1
[profile local]
services = mine
[services mine]
dynamodb =
  endpoint_url = http://127.0.0.1:2
s3 =
  endpoint_url = http://127.0.0.1:3
)"));
  auto const get_url = [](char const* profile_name) {
    with_variable const profile("AWS_PROFILE", profile_name);
    return detail::aws_settings().get_url("b");
  };
  CHECK(get_url("") == "http://127.0.0.1:1/b/");
  CHECK(get_url("local") == "http://127.0.0.1:3/b/");
  CHECK_THAT(get_error([&] { get_url("locl"); }),
             contains("the AWS profile \"locl\" is in neither"));
}
