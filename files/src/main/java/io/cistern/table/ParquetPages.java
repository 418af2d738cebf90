package io.cistern.table;

import com.google.common.base.Preconditions;
import com.google.common.hash.Hashing;
import com.google.common.io.CountingInputStream;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.jspecify.annotations.Nullable;

/** The values of one column of a Parquet file, read from a stream of its own that only moves on. */
final class ParquetPages implements Closeable {
  private final FileContent content;
  private final ParquetField field;
  private @Nullable CountingInputStream in;
  private @Nullable ColumnReader values;

  ParquetPages(FileContent content, ParquetField field) {
    this.content = content;
    this.field = field;
  }

  /** Moves to the column's first value in a row group. */
  void open(RowGroup group) throws IOException {
    ColumnMetaData chunk = group.getColumns().get(field.position()).getMeta_data();
    Preconditions.checkArgument(chunk.getNum_values() == group.getNum_rows());
    long dictionary = chunk.getDictionary_page_offset();
    long data = chunk.getData_page_offset();
    long start = dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data;
    if (in == null || in.getCount() > start) {
      close();
      in = new CountingInputStream(new BufferedInputStream(content.bytes()));
    }
    in.skipNBytes(start - in.getCount());
    values =
        new ColumnReaderImpl(
            field.descriptor(), new Chunk(in, chunk), new PrimitiveConverter() {}, null);
  }

  @Nullable Object nextValue() throws FileFault {
    ColumnReader column = Objects.requireNonNull(values);
    Object value =
        column.getCurrentDefinitionLevel() == field.descriptor().getMaxDefinitionLevel()
            ? field.read(column)
            : null;
    column.consume();
    return value;
  }

  @Override
  public void close() throws IOException {
    if (in != null) {
      in.close();
    }
  }

  /** The pages of the column in one row group. The first may be a dictionary. */
  private static final class Chunk implements PageReader {
    private final InputStream in;
    private final ColumnMetaData chunk;
    private @Nullable PageHeader first;

    Chunk(InputStream in, ColumnMetaData chunk) {
      this.in = in;
      this.chunk = chunk;
    }

    @Override
    public long getTotalValueCount() {
      return chunk.getNum_values();
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
      try {
        PageHeader header = Util.readPageHeader(in);
        if (header.getType() != PageType.DICTIONARY_PAGE) {
          first = header;
          return null;
        }
        byte[] page = unpack(body(header), 0, header.getUncompressed_page_size());
        int count = header.getDictionary_page_header().getNum_values();
        Preconditions.checkArgument(count <= page.length);
        return new DictionaryPage(
            BytesInput.from(page),
            count,
            encoding(header.getDictionary_page_header().getEncoding()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public DataPage readPage() {
      try {
        PageHeader header = first == null ? Util.readPageHeader(in) : first;
        first = null;
        return header.getType() == PageType.DATA_PAGE_V2
            ? secondVersion(header)
            : firstVersion(header);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private DataPage firstVersion(PageHeader header) throws IOException {
      DataPageHeader data = header.getData_page_header();
      byte[] page = unpack(body(header), 0, header.getUncompressed_page_size());
      return new DataPageV1(
          BytesInput.from(page),
          data.getNum_values(),
          page.length,
          null,
          encoding(data.getRepetition_level_encoding()),
          encoding(data.getDefinition_level_encoding()),
          encoding(data.getEncoding()));
    }

    /** In this version the levels stand before the values, and are never packed. */
    private DataPage secondVersion(PageHeader header) throws IOException {
      DataPageHeaderV2 data = header.getData_page_header_v2();
      byte[] body = body(header);
      int repetitions = data.getRepetition_levels_byte_length();
      int levels = repetitions + data.getDefinition_levels_byte_length();
      byte[] page =
          data.isIs_compressed() && levels < body.length
              ? unpack(body, levels, header.getUncompressed_page_size() - levels)
              : Arrays.copyOfRange(body, levels, body.length);
      return DataPageV2.uncompressed(
          data.getNum_rows(),
          data.getNum_nulls(),
          data.getNum_values(),
          BytesInput.from(body, 0, repetitions),
          BytesInput.from(body, repetitions, levels - repetitions),
          encoding(data.getEncoding()),
          BytesInput.from(page),
          null);
    }

    private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
      return Encoding.valueOf(stored.name());
    }

    private byte[] body(PageHeader header) throws IOException {
      if (Math.max(header.getCompressed_page_size(), header.getUncompressed_page_size())
          > FileLimits.PARQUET_PAGE_BYTES) {
        throw new FileFault(
            "it is damaged, or has a page beyond the limit of "
                + (FileLimits.PARQUET_PAGE_BYTES >> 20)
                + " MB");
      }
      byte[] body = in.readNBytes(header.getCompressed_page_size());
      if (header.isSetCrc() && Hashing.crc32().hashBytes(body).asInt() != header.getCrc()) {
        throw new FileFault("a Parquet page fails its checksum");
      }
      return body;
    }

    private byte[] unpack(byte[] body, int from, int size) throws IOException {
      Preconditions.checkArgument(from >= 0 && from <= body.length);
      byte[] page =
          switch (chunk.getCodec()) {
            case UNCOMPRESSED -> Arrays.copyOfRange(body, from, body.length);
            case SNAPPY -> unpack(new SnappyDecompressor(), body, from, size);
            case ZSTD -> unpack(new ZstdDecompressor(), body, from, size);
            case LZ4_RAW -> unpack(new Lz4Decompressor(), body, from, size);
            case GZIP -> {
              try (InputStream packed =
                  new GZIPInputStream(new ByteArrayInputStream(body, from, body.length - from))) {
                yield packed.readNBytes(size + 1);
              }
            }
            default ->
                throw new FileFault(
                    "its Parquet codec is "
                        + chunk.getCodec()
                        + ": write it with snappy, zstd, gzip, lz4_raw or none");
          };
      Preconditions.checkArgument(page.length == size);
      return page;
    }

    private static byte[] unpack(Decompressor codec, byte[] body, int from, int size) {
      byte[] page = new byte[size];
      Preconditions.checkArgument(
          codec.decompress(body, from, body.length - from, page, 0, size) == size);
      return page;
    }
  }
}
