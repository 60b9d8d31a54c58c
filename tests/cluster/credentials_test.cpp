// The sources of AWS credentials. Each endpoint is MinIO or a scripted server on loopback.
#include "cluster/scripted_server.hpp"

using namespace sluice;
using namespace testing;

namespace {

using namespace std::chrono_literals;

/// Hides MinIO's keys in the environment, and gives a config file in their place.
class aws_config {
 public:
  explicit aws_config(std::string const& text = "")
      : file_("AWS_CONFIG_FILE", directory_.write("config", text)) {}

 private:
  temporary_directory directory_;
  with_variable file_;
  with_variable no_key_{"AWS_ACCESS_KEY_ID", ""};
};

std::string format_minio_keys() {
  return fmt::format("aws_access_key_id = {}\r\nAWS_SECRET_ACCESS_KEY={}\r\n",
                     from_servers("AWS_ACCESS_KEY_ID"), from_servers("AWS_SECRET_ACCESS_KEY"));
}

/// As a credential process, a container and an instance give them.
std::string format_json_keys(std::string const& key_id, std::chrono::seconds lifetime = 1h) {
  return std::format(
      R"({{"Version": 1, "Code": "Success", "AccessKeyId": "{}", "SecretAccessKey": "s", )"
      R"("Token": "t", "SessionToken": "t", "Expiration": "{:%FT%TZ}"}})",
      key_id, floor<std::chrono::seconds>(std::chrono::system_clock::now()) + lifetime);
}

scripted_response make_sts_response(std::string const& action, std::string const& key_id) {
  return {200, fmt::format("<{0}Response><{0}Result><Credentials><AccessKeyId>{1}</AccessKeyId>"
                           "<SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>"
                           "<Expiration>2100-01-01T00:00:00.000Z</Expiration></Credentials></"
                           "{0}Result></{0}Response>",
                           action, key_id)};
}

/// The access key ID and the session token with which a request reaches S3.
std::string get_request_identity() {
  scripted_s3 const server({scripted_s3::make_page()});
  detail::open_store("s3://b/")->list("s3://b/", false);
  received_request const request = server.get_requests().at(0);
  std::string const authorization = request.get_header("Authorization");
  if (authorization.empty()) return "anonymous";
  std::size_t const start = authorization.find('=') + 1;
  return authorization.substr(start, authorization.find('/') - start) + ' ' +
         request.get_header("X-Amz-Security-Token");
}

/// Enables instance metadata, only at an endpoint of the test's own.
struct instance_metadata {
  explicit instance_metadata(loopback_socket const& server)
      : endpoint("AWS_EC2_METADATA_SERVICE_ENDPOINT", server.get_url()) {}

  with_variable endpoint;
  with_variable enabled{"AWS_EC2_METADATA_DISABLED", "false"};
};

}  // namespace

TEST_CASE("credentials come from a profile too, and no message shows a secret") {
  place const at("s3");
  at.write("in", "a\n");
  temporary_directory const directory;
  with_variable const file(
      "AWS_SHARED_CREDENTIALS_FILE",
      directory.write(
          "credentials",
          fmt::format("\xEF\xBB\xBF[default]\naws_access_key_id = {}\naws_secret_access_key = "
                      "wrong-secret\n# a note\r\n[my.own]\r\n{}",
                      from_servers("AWS_ACCESS_KEY_ID"), format_minio_keys())));
  CHECK(at.read("in") == "a\n");  // The variables come first.
  aws_config const config;
  CHECK_THAT(get_listing_error(at / ""), contains("SignatureDoesNotMatch") &&
                                             contains("the profile \"default\"") &&
                                             !contains("wrong-secret"));
  with_variable const profile("AWS_PROFILE", "my.own");
  CHECK(at.read("in") == "a\n");
}

TEST_CASE("a profile's role is assumed at MinIO's STS, and its keys are accepted") {
  place const at("s3");
  aws_config const config(
      "[default]\nrole_arn = arn:aws:iam::1:role/r\nsource_profile = base\nduration_seconds = "
      "900\n[profile base]\n" +
      format_minio_keys());
  at.write("in", "a\n");
  CHECK(at.read("in") == "a\n");
  detail::aws_keys const keys = detail::credential_cache().get_keys();
  CHECK(!keys.session_token.empty());
  CHECK(keys.expiration < std::chrono::system_clock::now() + 16min);
}

TEST_CASE("a credential process runs once for all stores") {
  temporary_directory const directory;
  aws_config const config(fmt::format("[default]\ncredential_process = echo run >>{} && cat {}\n",
                                      directory / "runs",
                                      directory.write("keys", format_json_keys("process"))));
  scripted_s3 const server({scripted_s3::make_page()});
  for (std::string const bucket : {"s3://a/", "s3://b/"})
    detail::open_store(bucket)->list(bucket, false);
  CHECK(directory.read("runs") == "run\n");
  CHECK(get_request_identity() == "process t");
}

TEST_CASE("a web identity token is exchanged at STS") {
  temporary_directory const directory;
  std::string const token_path = directory.write("token", "web+token\n");
  scripted_server const sts(
      {{400, "<ErrorResponse><Error><Code>IDPCommunicationError</Code></Error></ErrorResponse>"},
       make_sts_response("AssumeRoleWithWebIdentity", "web"),
       {400,
        "<ErrorResponse><Error><Code>InvalidIdentityToken</Code><Message>bad "
        "rotated-token</Message></Error></ErrorResponse>"}});
  with_variable const endpoint("AWS_ENDPOINT_URL_STS", sts.get_url());
  bool const is_in_profile = GENERATE(false, true);
  aws_config const config(
      is_in_profile
          ? "[default]\nrole_arn = arn:r\nrole_session_name = n\nweb_identity_token_file = " +
                token_path
          : "");
  with_variable const token_file("AWS_WEB_IDENTITY_TOKEN_FILE", is_in_profile ? "" : token_path);
  with_variable const role("AWS_ROLE_ARN", is_in_profile ? "" : "arn:r");
  with_variable const session("AWS_ROLE_SESSION_NAME", is_in_profile ? "" : "n");
  CHECK(get_request_identity() == "web t");
  CHECK(sts.get_requests().at(1).body ==
        "Action=AssumeRoleWithWebIdentity&RoleArn=arn%3Ar&RoleSessionName=n&Version=2011-06-15&"
        "WebIdentityToken=web%2Btoken");
  directory.write("token", "rotated-token");
  CHECK_THAT(get_error([] { detail::credential_cache().get_keys(); }),
             contains("InvalidIdentityToken \"bad (redacted)\""));
}

TEST_CASE("a container's role is used, and can assume another") {
  temporary_directory const directory;
  scripted_server const container({scripted_response{200, format_json_keys("container")}});
  with_variable const uri("AWS_CONTAINER_CREDENTIALS_FULL_URI", container.get_url() + "/keys");
  with_variable const token("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
                            directory.write("token", "pod-token"));
  aws_config const config(
      "[profile other]\nrole_arn = arn:r\ncredential_source = EcsContainer\nexternal_id = x\n");
  CHECK(get_request_identity() == "container t");
  CHECK(container.get_requests().at(0).line == "GET /keys");
  CHECK(container.get_requests().at(0).get_header("Authorization") == "pod-token");

  scripted_server const sts({make_sts_response("AssumeRole", "other")});
  with_variable const endpoint("AWS_ENDPOINT_URL_STS", sts.get_url());
  with_variable const profile("AWS_PROFILE", "other");
  CHECK(get_request_identity() == "other t");
  CHECK_THAT(sts.get_requests().at(0).get_header("Authorization"),
             contains("Credential=container/") && contains("/sts/"));
  CHECK_THAT(sts.get_requests().at(0).body, contains("Action=AssumeRole&ExternalId=x&"));
}

TEST_CASE("an instance's role is fetched with IMDSv2, unless that is disabled") {
  aws_config const config;
  scripted_server const server(
      {{200, "imds-token"}, {200, "role"}, {200, format_json_keys("instance")}});
  instance_metadata const metadata(server);
  CHECK(get_request_identity() == "instance t");
  CHECK(server.get_requests().at(2).line == "GET /latest/meta-data/iam/security-credentials/role");
  CHECK(server.get_requests().at(2).get_header("x-aws-ec2-metadata-token") == "imds-token");

  with_variable const disabled("AWS_EC2_METADATA_DISABLED", "true");
  CHECK(get_request_identity() == "anonymous");
  CHECK_THAT(get_listing_error(place("s3") / ""),
             contains("AccessDenied") && contains("No credentials were found"));
  CHECK(server.get_requests().size() == 3);
}

TEST_CASE("a metadata service that never responds times out") {
  aws_config const config;
  loopback_socket const silent;
  silent.listen();
  instance_metadata const metadata(silent);
  with_variable const timeout("AWS_METADATA_SERVICE_TIMEOUT", "1");
  CHECK(detail::credential_chain(detail::aws_settings()).probe_instance().is_anonymous());
  CHECK_THAT(get_error(get_request_identity), contains("from the instance metadata service"));
}

TEST_CASE("a configured source that fails is an error that names it") {
  scripted_server const refusing({scripted_response{403}});
  with_variable const sts("AWS_ENDPOINT_URL_STS", refusing.get_url());
  with_variable const container("AWS_CONTAINER_CREDENTIALS_FULL_URI", refusing.get_url() + "/keys");
  for (auto const& [properties, expected] : std::vector<std::pair<std::string, std::string>>{
           {"", "the container's endpoint (AWS_CONTAINER_CREDENTIALS_FULL_URI)"},
           {"credential_process = echo hidden && false", "the credential_process of the profile"},
           {"credential_process = echo hidden", "the credential_process of the profile"},
           {"aws_secret_access_key = hidden", "must both be given"},
           {"hidden", "cannot read the settings in"},
           {"sso_session = s", "sso_session is not supported"},
           {"role_arn = r", "role_arn needs a source_profile"},
           {"role_arn = r\nsource_profile = default", "leads back to it"},
           {"role_arn = r\nsource_profile = none", "\"none\" has no credentials"},
           {"role_arn = r\nweb_identity_token_file = /none", "the token file /none is missing"},
           {"role_arn = r\nsource_profile = default\naws_access_key_id = k\naws_secret_access_key "
            "= hidden",
            "the profile \"default\": STS responded with 403"}}) {
    aws_config const config("[default]\n" + properties);
    CHECK_THAT(get_error(get_request_identity), contains(expected) && !contains("hidden"));
  }
}

TEST_CASE("credentials are refreshed before they expire, and outlast a failed refresh") {
  temporary_directory const directory;
  aws_config const config("[default]\ncredential_process = cat " + directory / "keys");
  detail::credential_cache cache;
  auto const get_key_after = [&,
                              start = std::chrono::system_clock::now()](std::chrono::minutes time) {
    return cache.get_keys(start + time).access_key_id;
  };
  directory.write("keys", format_json_keys("first", 60min));
  CHECK(get_key_after(0min) == "first");
  directory.write("keys", format_json_keys("second", 120min));
  CHECK(get_key_after(54min) == "first");
  CHECK(get_key_after(56min) == "second");
  directory.write("keys", "");
  CHECK(get_key_after(118min) == "second");
  CHECK_THAT(get_error([&] { get_key_after(121min); }), contains("credential_process"));
}
