package sluice;

import java.io.File;
import java.net.URI;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;

/**
 * Where the job's binary is.
 *
 * @param isAmongFiles whether it is one of --files, which Spark distributes by itself
 */
record JobBinary(URI uri, boolean isAmongFiles) {
  /** {@code location} is a path, a URI, or the bare name of one of --files. */
  static JobBinary resolve(String location) {
    return Stream.of(new SparkConf().get("spark.files", "").split(","))
        .filter(file -> file.endsWith("/" + location) && !location.contains("/"))
        .findFirst()
        .map(file -> new JobBinary(toUri(file), true))
        .orElseGet(() -> new JobBinary(toUri(location), false));
  }

  private static URI toUri(String location) {
    return location.matches("[a-zA-Z][\\w+.-]*:/.*") ? URI.create(location) : new File(location).toURI();
  }

  String getName() {
    return getPath().getName();
  }

  File getPath() {
    return new File(uri.getPath());
  }

  /** Whether the driver runs it from {@code getPath()}. Any other binary is fetched by Spark. */
  boolean isLocal() {
    return !isAmongFiles && uri.getScheme().equals("file");
  }
}
