package io.cistern.ingest.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.CisternException;
import io.cistern.ingest.Rejection;
import io.cistern.table.FileFault;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a whole file's parsed rows until it is known to be sound, in partitions that each have all
 * the rows of their sensors, in file order. What does not fit a partition's small buffer goes to a
 * temporary file, so memory does not depend on the file's length or order.
 *
 * <p>One thread at a time adds blocks. Afterwards any number of threads may read partitions.
 */
public final class Stage implements Closeable {
  /** Enough to leave each about 100 of 100,000 sensors. Some hundreds are much slower to group. */
  public static final int PARTITIONS = 1024;

  private static final int BUFFER_BYTES = 1 << 14;
  private static final int BLOCK_BYTES = 1 << 20;

  /** Reads a run of rows whose lines count from a base. */
  interface SectionReader {
    void read(StageInput rows, int end, long baseLine);
  }

  /** Takes a rejected row, and whether it is rather a line of the file's footer. */
  public interface RejectionReader {
    void read(Rejection rejection, boolean footer);
  }

  /** A partition's latest sections, and the position and length of each earlier run in the file. */
  private record Partition(StageOutput buffer, StageOutput extents) {}

  private final Path folder;
  private final ColumnIds columns = new ColumnIds();
  private final List<Partition> partitions =
      Stream.generate(() -> new Partition(new StageOutput(), new StageOutput()))
          .limit(PARTITIONS + 1)
          .toList();
  private @Nullable FileChannel file;
  private long fileLength;
  private long rows;
  private long size;
  private long lastLine;
  private boolean channels;

  public Stage(Path folder) {
    this.folder = folder;
  }

  public ColumnIds columns() {
    return columns;
  }

  /** Returns the rows of data that the file had, with any footer. */
  public long rows() {
    return rows;
  }

  /** Notes that a sensor may have a row for each channel, so that its times rightly repeat. */
  public void expectChannels() {
    channels = true;
  }

  boolean hasChannels() {
    return channels;
  }

  /** Returns how many bytes are staged. */
  long size() {
    return size;
  }

  /** Moves a block's rows here if it has grown large. Its lines count from the file's start. */
  public void addIfFull(ParsedBlock block) {
    if (block.size() >= BLOCK_BYTES) {
      add(block, 0);
    }
  }

  /** Moves a block's rows here. Blocks come in file order. */
  public void add(ParsedBlock block, long baseLine) {
    for (int index = 0; index <= PARTITIONS; index++) {
      StageOutput section = index < PARTITIONS ? block.partition(index) : block.rejections();
      if (section != null && section.length() > 0) {
        add(partitions.get(index), section, baseLine);
      }
    }
    rows += block.rows();
    size += block.size();
    lastLine = block.lastLine() > 0 ? baseLine + block.lastLine() : lastLine;
    block.clear();
  }

  private void add(Partition partition, StageOutput section, long baseLine) {
    partition.buffer.reserve(StageOutput.MAX_VARINT);
    partition.buffer.varint(baseLine);
    partition.buffer.sized(section.bytes(), 0, section.length());
    if (partition.buffer.length() < BUFFER_BYTES) {
      return;
    }
    try {
      ByteBuffer bytes = ByteBuffer.wrap(partition.buffer.bytes(), 0, partition.buffer.length());
      while (bytes.hasRemaining()) {
        file().write(bytes);
      }
    } catch (IOException e) {
      throw unusable(e);
    }
    partition.extents.reserve(2 * StageOutput.MAX_VARINT);
    partition.extents.varint(fileLength);
    partition.extents.varint(partition.buffer.length());
    fileLength += partition.buffer.length();
    partition.buffer.clear(2 * BUFFER_BYTES);
  }

  private FileChannel file() throws IOException {
    if (file == null) {
      // On POSIX systems this unlinks the file at once, so that not even a kill leaves it behind.
      file =
          FileChannel.open(
              Files.createTempFile(folder, "cistern-import", ".tmp"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    return file;
  }

  /** Reads a partition's sections in file order. */
  void read(int index, SectionReader reader) {
    Partition partition = partitions.get(index);
    ByteBuffer run = ByteBuffer.allocate(0);
    for (StageInput extents = new StageInput(partition.extents.bytes(), partition.extents.length());
        extents.hasMore(); ) {
      long position = extents.varint();
      int length = (int) extents.varint();
      run =
          (run.capacity() < length ? ByteBuffer.allocate(length + length / 4) : run)
              .clear()
              .limit(length);
      try {
        while (run.hasRemaining()) {
          if (file().read(run, position + run.position()) < 0) {
            throw new EOFException("the file has shrunk");
          }
        }
      } catch (IOException e) {
        throw unusable(e);
      }
      readSections(new StageInput(run.array(), length), reader);
    }
    readSections(new StageInput(partition.buffer.bytes(), partition.buffer.length()), reader);
  }

  private static void readSections(StageInput sections, SectionReader reader) {
    while (sections.hasMore()) {
      long baseLine = sections.varint();
      int length = (int) sections.varint();
      reader.read(sections, sections.position() + length, baseLine);
    }
  }

  /** Reads the rows that could not be parsed, in file order. */
  public void readRejections(RejectionReader reader) {
    read(
        PARTITIONS, (rows, end, baseLine) -> readRejections(rows, end, baseLine, lastLine, reader));
  }

  public static void readRejections(
      StageInput rows, int end, long baseLine, long lastLine, RejectionReader reader) {
    while (rows.position() < end) {
      long head = rows.varint();
      long line = baseLine + (head >> 1);
      Rejection rejection =
          new Rejection(line, new String(rows.sized(), UTF_8), new String(rows.sized(), UTF_8));
      reader.read(rejection, (head & 1) != 0 && lastLine > 0 && line > lastLine);
    }
  }

  private CisternException unusable(IOException cause) {
    return new CisternException(
        "Cannot keep parsed rows in "
            + folder
            + " ("
            + FileFault.describe(cause)
            + "): name a folder with room in [option scratch]",
        cause);
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
