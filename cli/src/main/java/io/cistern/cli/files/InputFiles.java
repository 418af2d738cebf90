package io.cistern.cli.files;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import io.cistern.ingest.RejectsFile;
import io.cistern.job.HadoopInput;
import io.cistern.table.FileFault;
import io.cistern.table.Input;
import io.cistern.table.ZipMembers;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** The files that a command's arguments name: local files, folders, Hadoop paths and stdin. */
final class InputFiles implements Closeable {
  private static final String STDIN = "-";

  /**
   * One file to import.
   *
   * @param local its path, if it is a file on this machine
   */
  record Entry(Input input, Optional<Path> local) {
    /** Returns the name without its folders. */
    String fileName() {
      return input.name().substring(input.name().lastIndexOf('/') + 1);
    }

    /** Returns the name without its folders and extensions. */
    String stem() {
      return fileName().replaceFirst("(?i)(?<=.)(\\.[a-z][a-z0-9]{0,5})?(\\.gz|\\.zip)?$", "");
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final List<Path> copies = new ArrayList<>();
  private final Path scratch;
  private boolean many;

  InputFiles(Path scratch) {
    this.scratch = scratch;
  }

  List<Entry> entries() {
    return entries;
  }

  /** Returns whether a folder or several files were named. */
  boolean isMany() {
    return many || entries.size() > 1;
  }

  /** Adds the files that an argument names, those of a folder in the order of their paths. */
  void add(String argument, InputStream stdin, Supplier<Configuration> hadoop) {
    int before = entries.size();
    try {
      if (argument.equals(STDIN)) {
        addCopy("stdin", stdin);
      } else if (HadoopInput.isAddress(argument)) {
        HadoopInput.list(argument, hadoop.get()).stream()
            .map(input -> new Entry(input, Optional.empty()))
            .filter(entry -> !entry.fileName().endsWith(RejectsFile.SUFFIX))
            .forEach(entries::add);
      } else {
        addLocal(Path.of(argument));
      }
    } catch (IOException e) {
      throw FileFault.naming(argument, e);
    } catch (UncheckedIOException e) {
      throw FileFault.naming(argument, Objects.requireNonNull(e.getCause()));
    }
    if (entries.size() == before) {
      throw FileFault.naming(argument, new FileFault("the folder has no files"));
    }
    List<Entry> added = entries.subList(before, entries.size());
    List<Entry> opened = added.stream().flatMap(InputFiles::members).toList();
    added.clear();
    entries.addAll(opened);
  }

  /** A zip of several files is imported like a folder. */
  private static Stream<Entry> members(Entry file) {
    try {
      List<Input> members = ZipMembers.of(file.input());
      return members.size() > 1
          ? members.stream().map(member -> new Entry(member, Optional.empty()))
          : Stream.of(file);
    } catch (IOException e) {
      return Stream.of(file); // Its import reports the fault, and the other files are still read.
    }
  }

  private void addLocal(Path path) throws IOException {
    if (Files.isRegularFile(path)) {
      entries.add(new Entry(Input.of(path), Optional.of(path)));
    } else if (Files.isDirectory(path)) {
      many = true;
      try (Stream<Path> walk = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
        walk.filter(Files::isRegularFile)
            .filter(
                file ->
                    Streams.stream(path.relativize(file).iterator())
                        .allMatch(part -> isData(part.toString())))
            .sorted()
            .forEach(file -> entries.add(new Entry(Input.of(file), Optional.of(file))));
      }
    } else {
      try (InputStream pipe = Files.newInputStream(path)) {
        addCopy(path.toString(), pipe);
      }
    }
  }

  /** Leaves out hidden files, Hadoop's markers, a spreadsheet's lock files and earlier rejects. */
  private static boolean isData(String name) {
    return ZipMembers.isData(name) && !name.endsWith(RejectsFile.SUFFIX);
  }

  /** A stream can be read only once, and an import looks at a file before it parses it. */
  private void addCopy(String name, InputStream stream) throws IOException {
    if (!Files.isDirectory(scratch) || !Files.isWritable(scratch)) {
      throw new FileFault(
          "no copy of it can be kept in " + scratch + "; name a folder in --scratch");
    }
    Path copy = Files.createTempFile(scratch, "cistern-input", ".tmp");
    copies.add(copy);
    try (OutputStream out = Files.newOutputStream(copy)) {
      stream.transferTo(out);
    }
    entries.add(new Entry(Input.of(name, MoreFiles.asByteSource(copy)), Optional.empty()));
  }

  @Override
  public void close() throws IOException {
    for (Path copy : copies) {
      Files.deleteIfExists(copy);
    }
  }
}
