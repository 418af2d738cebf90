package io.cistern.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;

/**
 * The blocks of an Avro container file. Avro's own reader cannot keep {@link FileLimits}: it
 * allocates whatever length a damaged file states and unpacks a block without bound. It also takes
 * a file that is cut short for a whole one.
 */
final class AvroBlocks {
  private static final int SNAPPY_WINDOW = 1 << 16;

  private final BinaryDecoder file;
  private final Map<String, String> header = new HashMap<>();
  private final byte[] sync = new byte[DataFileConstants.SYNC_SIZE];
  private BinaryDecoder block = DecoderFactory.get().binaryDecoder(new byte[0], null);
  private long records;
  private long allowance;

  /** Reads the header. The blocks may unpack to the given number of bytes in all. */
  AvroBlocks(InputStream in, long allowance) throws IOException {
    this.allowance = allowance;
    file = DecoderFactory.get().binaryDecoder(in, null);
    file.skipFixed(DataFileConstants.MAGIC.length);
    try {
      for (long left = file.readMapStart(); left > 0; left = left > 1 ? left - 1 : file.mapNext()) {
        String key = new String(sized(file, FileLimits.ROW_BYTES), UTF_8);
        String value = new String(sized(file, FileLimits.AVRO_BLOCK_BYTES), UTF_8);
        if (key.equals(DataFileConstants.SCHEMA) || key.equals(DataFileConstants.CODEC)) {
          header.put(key, value);
        }
      }
    } catch (AvroRuntimeException | UnsupportedOperationException e) {
      throw new FileFault("its Avro header is damaged", e);
    }
    file.readFixed(sync);
  }

  /** Reads a length and then that many bytes. */
  static byte[] sized(BinaryDecoder in, int limit) throws IOException {
    long length = in.readLong();
    if (length < 0 || length > limit) {
      throw new FileFault(
          "it is damaged, or has a part beyond the limit of " + (limit >> 20) + " MB");
    }
    byte[] bytes = new byte[(int) length];
    in.readFixed(bytes);
    return bytes;
  }

  Schema schema() throws FileFault {
    try {
      return new Schema.Parser()
          .setValidateDefaults(false)
          .parse(header.getOrDefault(DataFileConstants.SCHEMA, ""));
    } catch (RuntimeException e) {
      throw new FileFault("its Avro schema is damaged", e);
    }
  }

  /** Moves to the next record, which is then read from {@link #decoder}. */
  boolean nextRecord() throws IOException {
    while (records == 0) {
      if (!block.isEnd()) {
        throw new FileFault("an Avro block is damaged");
      }
      if (file.isEnd()) {
        return false;
      }
      records = file.readLong();
      byte[] data = unpack(sized(file, FileLimits.AVRO_BLOCK_BYTES));
      byte[] marker = new byte[sync.length];
      file.readFixed(marker);
      if (records < 0 || records > data.length || !Arrays.equals(marker, sync)) {
        throw new FileFault("an Avro block is damaged");
      }
      allowance -= data.length;
      if (allowance < 0) {
        throw new FileFault("it unpacks to more than the limit for a file of its size");
      }
      block = DecoderFactory.get().binaryDecoder(data, block);
    }
    records--;
    return true;
  }

  BinaryDecoder decoder() {
    return block;
  }

  private byte[] unpack(byte[] packed) throws IOException {
    String codec = header.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC);
    InputStream in = new ByteArrayInputStream(packed);
    return switch (codec) {
      case DataFileConstants.NULL_CODEC -> packed;
      case DataFileConstants.DEFLATE_CODEC -> {
        Inflater inflater = new Inflater(true);
        try {
          yield capped(new InflaterInputStream(in, inflater, 1 << 14));
        } finally {
          inflater.end();
        }
      }
      case DataFileConstants.BZIP2_CODEC -> capped(new BZip2CompressorInputStream(in));
      case DataFileConstants.SNAPPY_CODEC -> unsnap(packed);
      default ->
          throw new FileFault(
              "its Avro codec is "
                  + FileFault.quote(codec)
                  + ": write it with deflate, snappy, bzip2 or none");
    };
  }

  /** Avro puts a checksum of the unpacked bytes after a Snappy block. */
  private static byte[] unsnap(byte[] packed) throws IOException {
    try {
      byte[] data =
          capped(new SnappyCompressorInputStream(new ByteArrayInputStream(packed), SNAPPY_WINDOW));
      if (ByteBuffer.wrap(packed).getInt(packed.length - Integer.BYTES)
          == Hashing.crc32().hashBytes(data).asInt()) {
        return data;
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new FileFault("an Avro block is damaged", e);
    }
    throw new FileFault("an Avro block is damaged");
  }

  private static byte[] capped(InputStream in) throws IOException {
    try (InputStream capped = FileLimits.capped(in, FileLimits.AVRO_BLOCK_BYTES)) {
      return capped.readAllBytes();
    }
  }
}
