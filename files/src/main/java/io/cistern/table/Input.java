package io.cistern.table;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** A file to read, wherever it is kept. It may be opened several times. */
public interface Input {
  /** Returns the path or address that messages show. */
  String name();

  /** Returns the name in a form that finds the file from any folder, for the record. */
  default String location() {
    return name();
  }

  /** Returns the length in bytes, as stored. */
  long size() throws IOException;

  InputStream open() throws IOException;

  /** Returns a file on the local disk. */
  static Input of(Path file) {
    return of(
        file.toString(),
        file.toAbsolutePath().normalize().toString(),
        MoreFiles.asByteSource(file));
  }

  /** Returns content that is in memory. */
  static Input of(String name, byte[] content) {
    return of(name, ByteSource.wrap(content));
  }

  /** Returns any repeatable source of bytes. */
  static Input of(String name, ByteSource source) {
    return of(name, name, source);
  }

  private static Input of(String name, String location, ByteSource source) {
    return new Input() {
      @Override
      public String location() {
        return location;
      }

      @Override
      public String name() {
        return name;
      }

      @Override
      public long size() throws IOException {
        return source.size();
      }

      @Override
      public InputStream open() throws IOException {
        return source.openStream();
      }
    };
  }
}
