package io.cistern.ingest;

import com.google.common.collect.Iterables;
import io.cistern.CisternException;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import io.cistern.table.FileFault;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file of rejected rows, with the file, line, cause and text of each. It is made when the
 * first row comes, in the first of its possible places that can be written.
 */
public final class RejectsFile implements Closeable {
  /** How the name of a rejects file ends, unless the user chooses one. */
  public static final String SUFFIX = ".rejects.csv";

  private final List<Path> places;
  private @Nullable Path path;
  private @Nullable Writer text;
  private @Nullable RecordWriter records;

  public RejectsFile(List<Path> places) {
    this.places = List.copyOf(places);
  }

  /** Returns where the rows went, if there were any. */
  public Optional<Path> path() {
    return Optional.ofNullable(path);
  }

  public void add(String file, Rejection rejection) {
    try {
      records = records == null ? open() : records;
      records.row(file, rejection.line(), rejection.cause(), rejection.row());
    } catch (UncheckedIOException e) {
      throw unwritable(path, Objects.requireNonNull(e.getCause()));
    }
  }

  private RecordWriter open() {
    IOException failure = null;
    for (Path place : places) {
      try {
        // A link in a shared folder must not lead the rows into somebody's other file.
        text =
            Files.newBufferedWriter(
                place,
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                LinkOption.NOFOLLOW_LINKS);
        path = place;
        return RecordWriter.open(Format.CSV, List.of("file", "line", "cause", "row"), text);
      } catch (IOException e) {
        failure = e;
      }
    }
    throw unwritable(Iterables.getLast(places), Objects.requireNonNull(failure));
  }

  private static CisternException unwritable(@Nullable Path place, IOException cause) {
    return new CisternException(
        "Cannot write rejected rows to "
            + place
            + " ("
            + FileFault.describe(cause)
            + "): name another file with [option rejects]",
        cause);
  }

  @Override
  public void close() throws IOException {
    if (records != null && text != null) {
      records.close();
      text.close();
    }
  }
}
