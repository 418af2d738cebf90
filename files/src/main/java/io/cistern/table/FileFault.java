package io.cistern.table;

import com.google.common.base.Ascii;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.zip.ZipException;

/** A fault of a whole file. Its message is the cause alone, until {@link #naming} adds the file. */
public final class FileFault extends IOException {
  public FileFault(String cause) {
    super(cause);
  }

  public FileFault(String cause, Throwable source) {
    super(cause, source);
  }

  /** Returns the error to show for a failure to read a file. */
  public static UnreadableFileException naming(String file, IOException failure) {
    return new UnreadableFileException("Cannot read " + file + ": " + describe(failure), failure);
  }

  /** Returns a value in quotes, cut short and without control characters, to show in a message. */
  public static String quote(String value) {
    return "'" + Ascii.truncate(value, 60, "...").replaceAll("\\p{Cc}", "?") + "'";
  }

  /** Returns the first few of some values, each in quotes. */
  public static String quoteAll(Collection<String> values) {
    String shown =
        values.stream().limit(20).map(FileFault::quote).collect(Collectors.joining(", "));
    return values.size() > 20 ? shown + " and " + (values.size() - 20) + " more" : shown;
  }

  /** Returns the cause of a failure in words. */
  public static String describe(IOException failure) {
    if (failure instanceof NoSuchFileException || failure instanceof FileNotFoundException) {
      return "there is no such file";
    }
    if (failure instanceof AccessDeniedException) {
      return "permission is denied";
    }
    if (failure instanceof EOFException) {
      return "it is cut short";
    }
    if (failure instanceof ZipException) {
      return "its packing is damaged (" + failure.getMessage() + ")";
    }
    return Objects.requireNonNullElse(failure.getMessage(), "it is damaged");
  }
}
