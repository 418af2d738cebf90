package io.cistern.table;

import com.google.common.base.Splitter;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.zip.ZipInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** The files in a zip archive, each as an input of its own. Nothing is unpacked to the disk. */
public final class ZipMembers {
  private static final byte[] MAGIC = {'P', 'K', 3, 4};

  private ZipMembers() {}

  /** Returns whether a file in a folder or an archive may hold data, and is no note or marker. */
  public static boolean isData(String name) {
    return !name.matches("(?i)([._]|~\\$).*|readme(\\..*)?|thumbs\\.db|desktop\\.ini");
  }

  /** Returns an archive's files by name. A workbook has none, and nor has any other file. */
  public static List<Input> of(Input file) throws IOException {
    try (InputStream in = file.open()) {
      if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
        return List.of();
      }
    }
    try (InputChannel channel = new InputChannel(file);
        ZipFile zip =
            ZipFile.builder()
                .setSeekableByteChannel(channel)
                .setIgnoreLocalFileHeader(true)
                .get()) {
      if (zip.getEntry("[Content_Types].xml") != null || zip.getEntry("mimetype") != null) {
        return List.of();
      }
      List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
      long limit = FileLimits.unpackedBytes(file.size());
      if (entries.stream().mapToDouble(ZipArchiveEntry::getSize).sum() > limit) {
        throw new FileFault("it unpacks to more than the limit of " + (limit >> 20) + " MB");
      }
      return entries.stream()
          .filter(
              entry ->
                  !entry.isDirectory()
                      && Splitter.on('/')
                          .splitToStream(entry.getName())
                          .allMatch(ZipMembers::isData))
          .sorted(Comparator.comparing(ZipArchiveEntry::getName))
          .<Input>map(
              entry ->
                  new Member(file, entry.getName(), entry.getLocalHeaderOffset(), entry.getSize()))
          .toList();
    } catch (FileFault e) {
      throw e;
    } catch (IOException | IllegalArgumentException e) {
      throw new FileFault("the workbook or zip file is damaged", e);
    }
  }

  private record Member(Input archive, String path, long offset, long size) implements Input {
    @Override
    public String name() {
      return archive.name() + "/" + path;
    }

    @Override
    public String location() {
      return archive.location() + "/" + path;
    }

    /** The JDK's stream checks the member's checksum at its end, which the library's does not. */
    @Override
    public InputStream open() throws IOException {
      InputStream stored = archive.open();
      try {
        stored.skipNBytes(offset);
        ZipInputStream member =
            new ZipInputStream(
                new BufferedInputStream(stored, 1 << 16), StandardCharsets.ISO_8859_1);
        if (member.getNextEntry() == null) {
          throw new FileFault("its packing is damaged");
        }
        return FileLimits.capped(member, size);
      } catch (IOException e) {
        stored.close();
        throw e;
      } catch (IllegalArgumentException e) {
        stored.close();
        throw new FileFault("its packing is damaged", e);
      }
    }
  }

  /** Lets the library find an archive's directory, which is at its end. */
  private static final class InputChannel implements SeekableByteChannel {
    private final Input input;
    private final long size;
    private InputStream in = InputStream.nullInputStream();
    private long streamPosition = Long.MAX_VALUE;
    private long position;

    InputChannel(Input input) throws IOException {
      this.input = input;
      this.size = input.size();
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
      if (position >= size) {
        return -1;
      }
      if (position < streamPosition) {
        in.close();
        in = new BufferedInputStream(input.open());
        streamPosition = 0;
      }
      in.skipNBytes(position - streamPosition);
      byte[] bytes = in.readNBytes(into.remaining());
      position += bytes.length;
      streamPosition = position;
      boolean ended = bytes.length == 0 && into.hasRemaining();
      into.put(bytes);
      return ended ? -1 : bytes.length;
    }

    @Override
    public long position() {
      return position;
    }

    @Override
    public SeekableByteChannel position(long newPosition) {
      position = newPosition;
      return this;
    }

    @Override
    public long size() {
      return size;
    }

    @Override
    public int write(ByteBuffer from) {
      throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long newSize) {
      throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
