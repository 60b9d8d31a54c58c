package sluice;

import java.util.ArrayList;
import org.apache.spark.SparkConf;

/** The application's Spark configuration. */
final class Settings {
  private static final String APPLICATION_NAME = "spark.app.name";
  private static final String KRYO_CLASSES = "spark.kryo.classesToRegister";

  private Settings() {}

  /** What spark-submit was given, adapted to the job called {@code jobName}. */
  static SparkConf load(String jobName) {
    SparkConf settings = new SparkConf();
    // Without --name, spark-submit names the application after its main class or its jar.
    String name = settings.get(APPLICATION_NAME, Driver.class.getName());
    if (name.equals(Driver.class.getName()) || name.endsWith(".jar")) settings.set(APPLICATION_NAME, jobName);

    // Only byte arrays, and lists and arrays of them, pass through spark.serializer, so any serializer works.
    String ownClasses = ArrayList.class.getName() + "," + Object[].class.getName();
    String siteClasses = settings.get(KRYO_CLASSES, "");
    return settings
        .set(KRYO_CLASSES, siteClasses.isBlank() ? ownClasses : ownClasses + "," + siteClasses)
        .set("spark.kryoserializer.buffer.max", "2047m")  // One task's result may be a join's whole build side.
        .setIfMissing("spark.serializer.objectStreamReset", "1");  // Or a stream would hold on to 100 blocks.
  }

  static boolean isClusterDeployMode(SparkConf settings) {
    return settings.get("spark.submit.deployMode", "client").equals("cluster");
  }
}
