package io.cistern.table;

import com.google.common.base.Ascii;
import io.cistern.CisternException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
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
  public static CisternException naming(String file, IOException failure) {
    return new CisternException("Cannot read " + file + ": " + describe(failure), failure);
  }

  /** Returns a value in quotes, cut short and without control characters, to show in a message. */
  public static String quote(String value) {
    return "'" + Ascii.truncate(value, 60, "...").replaceAll("\\p{Cc}", "?") + "'";
  }

  private static String describe(IOException failure) {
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
