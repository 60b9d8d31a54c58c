find_package(Java 17 REQUIRED COMPONENTS Development)
include(UseJava)

file(GLOB spark_jars $ENV{SPARK_HOME}/jars/spark-*.jar $ENV{SPARK_HOME}/jars/scala-*.jar
     $ENV{SPARK_HOME}/jars/jackson-annotations-*.jar)
if(NOT spark_jars)
  message(FATAL_ERROR "SPARK_HOME is $ENV{SPARK_HOME}, which has no jars/spark-*.jar")
endif()
file(GLOB sources CONFIGURE_DEPENDS src/sluice/*.java)
set(CMAKE_JAVA_COMPILE_FLAGS --release 17 -Xlint:all,-classfile,-path,-serial)
if(SLUICE_WARNINGS_AS_ERRORS)
  list(APPEND CMAKE_JAVA_COMPILE_FLAGS -Werror)
endif()
add_jar(sluice-spark SOURCES ${sources} INCLUDE_JARS ${spark_jars} ENTRY_POINT sluice.Driver)
