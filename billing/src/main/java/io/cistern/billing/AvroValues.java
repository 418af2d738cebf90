package io.cistern.billing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.CorruptStoreException;
import io.cistern.TimeRange;
import io.cistern.formula.Rational;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Values in Avro's binary encoding, after a format version: what a run and its tasks exchange. */
public final class AvroValues {
  public static final int VERSION = 1;
  private static final int USUAL_BYTES = 256;
  private static final EncoderFactory ENCODERS =
      new EncoderFactory().configureBufferSize(USUAL_BYTES);

  private AvroValues() {}

  public interface Writing<T> {
    void write(Out out, T value) throws IOException;
  }

  public interface Reading<T> {
    T read(In in) throws IOException;
  }

  public static <T> byte[] encode(T value, Writing<T> writing) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(USUAL_BYTES);
    try {
      Out out = new Out(ENCODERS.binaryEncoder(bytes, null));
      out.number(VERSION);
      writing.write(out, value);
      out.encoder().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Decodes what {@link #encode} made. An error names it as {@code what}. */
  public static <T> T decode(byte[] bytes, Reading<T> reading, Supplier<String> what) {
    return decode(bytes, Map.of(VERSION, reading), what);
  }

  /** Decodes bytes by the reading for the format number that they begin with. */
  public static <T> T decode(
      byte[] bytes, Map<Integer, Reading<T>> formats, Supplier<String> what) {
    int format = read(bytes, In::count, what);
    Reading<T> reading = formats.get(format);
    if (reading == null) {
      throw new CorruptStoreException(
          "Cannot read %s: its format is %d, and this Cistern knows up to %d"
              .formatted(what.get(), format, Collections.max(formats.keySet())));
    }
    return read(
        bytes,
        in -> {
          in.count();
          return reading.read(in);
        },
        what);
  }

  /** Decodes bytes that begin with no format number. */
  public static <T> T read(byte[] bytes, Reading<T> reading, Supplier<String> what) {
    try {
      return reading.read(new In(DecoderFactory.get().binaryDecoder(bytes, null), bytes.length));
    } catch (IOException | RuntimeException e) {
      throw new CorruptStoreException("Cannot read " + what.get() + ": it is damaged", e);
    }
  }

  public record Out(BinaryEncoder encoder) {
    public void number(long value) throws IOException {
      encoder.writeLong(value);
    }

    public void truth(boolean value) throws IOException {
      encoder.writeBoolean(value);
    }

    public void text(String value) throws IOException {
      encoder.writeString(value);
    }

    public void bytes(byte[] value) throws IOException {
      encoder.writeBytes(value);
    }

    public void decimal(BigDecimal value) throws IOException {
      number(value.scale());
      bytes(value.unscaledValue().toByteArray());
    }

    public void time(Instant value) throws IOException {
      number(value.getEpochSecond());
      number(value.getNano());
    }

    public void range(TimeRange value) throws IOException {
      time(value.from());
      time(value.to());
    }

    public <T> void list(Collection<T> values, Writing<T> writing) throws IOException {
      number(values.size());
      for (T value : values) {
        writing.write(this, value);
      }
    }

    public <T> void optional(Optional<T> value, Writing<T> writing) throws IOException {
      list(value.map(List::of).orElse(List.of()), writing);
    }
  }

  /** Reads values. No count may exceed the length of the input, so damage allocates little. */
  public record In(BinaryDecoder decoder, int length) {
    public long number() throws IOException {
      return decoder.readLong();
    }

    public int count() throws IOException {
      return decoder.readInt();
    }

    public boolean truth() throws IOException {
      return decoder.readBoolean();
    }

    public String text() throws IOException {
      return new String(bytes(), UTF_8);
    }

    public byte[] bytes() throws IOException {
      byte[] bytes = new byte[size()];
      decoder.readFixed(bytes);
      return bytes;
    }

    /** Returns all the bytes that are left. */
    public byte[] rest() throws IOException {
      InputStream left = decoder.inputStream();
      return left.readNBytes(left.available());
    }

    public BigDecimal decimal() throws IOException {
      int scale = count();
      return new BigDecimal(new BigInteger(bytes()), scale);
    }

    public Rational rational() throws IOException {
      return Rational.of(new BigInteger(bytes()), new BigInteger(bytes()));
    }

    public Instant time() throws IOException {
      return Instant.ofEpochSecond(number(), number());
    }

    public TimeRange range() throws IOException {
      return new TimeRange(time(), time());
    }

    public Map<String, String> texts() throws IOException {
      Map<String, String> values = new LinkedHashMap<>();
      for (int left = size(); left > 0; left--) {
        values.put(text(), text());
      }
      return values;
    }

    public <T> List<T> list(Reading<T> reading) throws IOException {
      int size = size();
      List<T> values = new ArrayList<>(size);
      for (int i = 0; i < size; i++) {
        values.add(reading.read(this));
      }
      return Collections.unmodifiableList(values);
    }

    public <T> Optional<T> optional(Reading<T> reading) throws IOException {
      return count() != 0 ? Optional.of(reading.read(this)) : Optional.empty();
    }

    private int size() throws IOException {
      return Objects.checkIndex(count(), length);
    }
  }
}
