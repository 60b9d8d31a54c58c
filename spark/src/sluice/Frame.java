package sluice;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A message to or from a job's process. See spark/spark_link.hpp and packet.hpp. */
record Frame(Kind kind, byte[] bytes) {
  enum Kind { HELLO, STAGE, RESULTS, FAILURE, ORDERS, BLOCK, RESULT, END }

  static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  static byte[] numbers(long... values) {
    ByteBuffer buffer = view(new byte[8 * values.length]);
    buffer.asLongBuffer().put(values);
    return buffer.array();
  }

  static byte[] readBytes(ByteBuffer from) {
    byte[] bytes = new byte[Math.toIntExact(from.getLong())];
    from.get(bytes);
    return bytes;
  }

  static <T> List<T> readList(ByteBuffer from, Function<ByteBuffer, T> readOne) {
    List<T> list = new ArrayList<>();
    for (long count = from.getLong(); count > 0; count--) list.add(readOne.apply(from));
    return list;
  }

  String text() {
    return new String(bytes, StandardCharsets.UTF_8);
  }
}
