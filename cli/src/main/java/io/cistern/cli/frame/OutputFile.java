package io.cistern.cli.frame;

import io.cistern.CisternException;
import io.cistern.job.HadoopInput;
import io.cistern.output.Format;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;

/** Where an export goes: a file or a folder, on this machine or on one of Hadoop's file systems. */
public final class OutputFile {
  /** Writes the content, and returns its number of rows. */
  public interface Content {
    long writeTo(OutputStream out) throws IOException;
  }

  /** Links to whatever the shell has opened, which may be a regular file. */
  private static final Pattern DESCRIPTOR = Pattern.compile("/dev/(stdout|stderr|fd/.*)|/proc/.*");

  private final String name;
  private final Supplier<Configuration> hadoop;

  public OutputFile(String name, Supplier<Configuration> hadoop) {
    this.name = name;
    this.hadoop = hadoop;
  }

  /** Returns the format that the name's extension stands for. */
  public Optional<Format> format() {
    String plain = name.replaceFirst("\\.gz$", "");
    return Format.forExport(plain.substring(plain.lastIndexOf('.') + 1));
  }

  private boolean isRemote() {
    return HadoopInput.isAddress(name);
  }

  public Path path() {
    return isRemote()
        ? new Path(name)
        : new Path("file", null, java.nio.file.Path.of(name).toAbsolutePath().toString());
  }

  /**
   * Returns whether a folder is meant. It must be empty, and is removed, for a job to make anew.
   */
  public boolean claimFolder() throws IOException {
    FileSystem files = path().getFileSystem(hadoop.get());
    if (!files.exists(path())) {
      return name.endsWith("/");
    }
    if (!files.getFileStatus(path()).isDirectory()) {
      return false;
    }
    if (files.listStatus(path()).length > 0 || !files.delete(path(), false)) {
      throw new CisternException("Cannot export into the folder " + name + ": it is not empty");
    }
    return true;
  }

  /** Returns the first part of a folder, for an export that has only one. */
  public OutputFile firstPart(Format format) throws IOException {
    path().getFileSystem(hadoop.get()).mkdirs(path());
    return new OutputFile(name + "/part-m-00000." + format.extension(), hadoop);
  }

  /** Writes beside the file and then renames, so that the file is whole or as it was. */
  public long write(Content content) throws IOException {
    String temporary = "." + UUID.randomUUID() + ".tmp";
    if (isRemote()) {
      FileSystem files = path().getFileSystem(hadoop.get());
      Path draft = new Path(path().getParent(), temporary);
      try {
        long rows = write(content, files.create(draft, false));
        FileContext.getFileContext(files.getUri(), hadoop.get())
            .rename(draft, path(), Options.Rename.OVERWRITE);
        return rows;
      } finally {
        files.delete(draft, false);
      }
    }
    java.nio.file.Path named = java.nio.file.Path.of(name).toAbsolutePath();
    if (isStream(named)) {
      return write(content, Files.newOutputStream(named));
    }
    java.nio.file.Path file = Files.exists(named) ? named.toRealPath() : named;
    java.nio.file.Path draft = file.resolveSibling(temporary);
    try {
      Files.createFile(draft);
      if (Files.exists(file)) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
      }
      long rows = write(content, Files.newOutputStream(draft));
      // Else a power cut could keep the rename and lose the content.
      try (FileChannel written = FileChannel.open(draft)) {
        written.force(true);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      return rows;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Returns whether there is no earlier file to replace: a pipe, a device or a dangling link. */
  private static boolean isStream(java.nio.file.Path file) {
    return DESCRIPTOR.matcher(file.normalize().toString()).matches()
        || (Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !Files.isRegularFile(file));
  }

  private long write(Content content, OutputStream file) throws IOException {
    try (file;
        OutputStream out =
            name.endsWith(".gz")
                ? new GZIPOutputStream(file, 1 << 16)
                : new BufferedOutputStream(file, 1 << 16)) {
      return content.writeTo(out);
    }
  }
}
