package io.cistern.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * One value as bytes. Numbers, booleans and strings match HBase's {@code Bytes} class, so the
 * shell's own formatters read them. A timestamp is its epoch milliseconds as a long, followed by an
 * int of further nanoseconds if it has any. An array is its length as an int, then each element as
 * an int length and its bytes.
 */
public final class CellValues {
  private CellValues() {}

  /** Encodes a value of the type's {@link ColumnType#javaType() Java type}. */
  public static byte[] encode(ColumnType type, Object value) {
    switch (type) {
      case BOOLEAN:
        return new byte[] {(byte) ((Boolean) value ? -1 : 0)};
      case BYTE:
        return new byte[] {(Byte) value};
      case SHORT:
        return ByteBuffer.allocate(2).putShort((Short) value).array();
      case INT:
        return ByteBuffer.allocate(4).putInt((Integer) value).array();
      case LONG:
        return ByteBuffer.allocate(8).putLong((Long) value).array();
      case FLOAT:
        return ByteBuffer.allocate(4).putFloat((Float) value).array();
      case DOUBLE:
        return ByteBuffer.allocate(8).putDouble((Double) value).array();
      case STRING:
      case GEOMETRY:
        return value.toString().getBytes(UTF_8);
      case TIMESTAMP:
        return encodeTime((Instant) value);
      case BLOB:
        return ((byte[]) value).clone();
      default:
        return encodeList(type.elementType(), (List<?>) value);
    }
  }

  /**
   * Decodes a value.
   *
   * @throws CorruptDataException if the bytes are no value of the type
   */
  public static Object decode(ColumnType type, byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      Object value = read(type, in);
      if (!in.hasRemaining()) {
        return value;
      }
    } catch (BufferUnderflowException | CharacterCodingException e) {
      throw new CorruptDataException("not a value of type " + type, in.position());
    }
    throw new CorruptDataException("too long for a value of type " + type, in.position());
  }

  private static Object read(ColumnType type, ByteBuffer in) throws CharacterCodingException {
    switch (type) {
      case BOOLEAN:
        return in.get() != 0;
      case BYTE:
        return in.get();
      case SHORT:
        return in.getShort();
      case INT:
        return in.getInt();
      case LONG:
        return in.getLong();
      case FLOAT:
        return in.getFloat();
      case DOUBLE:
        return in.getDouble();
      case STRING:
        return UTF_8.newDecoder().decode(in).toString();
      case GEOMETRY:
        return Wkt.of(UTF_8.newDecoder().decode(in).toString());
      case TIMESTAMP:
        return Instant.ofEpochMilli(in.getLong()).plusNanos(in.hasRemaining() ? in.getInt() : 0);
      case BLOB:
        return take(in, in.remaining());
      default:
        ColumnType elementType = type.elementType();
        List<Object> list = new ArrayList<>();
        for (int left = in.getInt(); left != 0; left--) {
          list.add(decode(elementType, take(in, in.getInt())));
        }
        return Collections.unmodifiableList(list);
    }
  }

  private static byte[] take(ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  @SuppressWarnings("JavaInstantGetSecondsGetNano") // toEpochMilli carries the seconds
  private static byte[] encodeTime(Instant time) {
    int nanos = (int) (time.getNano() % Nanos.PER_MILLI);
    ByteBuffer out = ByteBuffer.allocate(nanos == 0 ? 8 : 12).putLong(time.toEpochMilli());
    return (nanos == 0 ? out : out.putInt(nanos)).array();
  }

  private static byte[] encodeList(ColumnType elementType, List<?> list) {
    List<byte[]> parts = new ArrayList<>(list.size());
    int size = 4;
    for (Object element : list) {
      byte[] part = encode(elementType, element);
      parts.add(part);
      size += 4 + part.length;
    }
    ByteBuffer out = ByteBuffer.allocate(size).putInt(parts.size());
    for (byte[] part : parts) {
      out.putInt(part.length).put(part);
    }
    return out.array();
  }
}
