package io.cistern.cli.files;

import com.google.common.base.Strings;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.Flags;
import io.cistern.cli.frame.Progress;
import io.cistern.container.Store;
import io.cistern.ingest.ImportListener;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.ImportResult;
import io.cistern.ingest.Rejection;
import io.cistern.ingest.RejectsFile;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import io.cistern.output.TerminalText;
import io.cistern.table.UnreadableFileException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that imports files one after another. A faulty file does not stop the others. */
abstract class FileCommand extends CisternCommand {
  private static final int SHOWN_REJECTIONS = 5;
  private static final int LABEL_WIDTH = 14;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Files, folders, hdfs:// paths, or - for stdin.")
  private List<String> arguments;

  @Mixin FileOptions files;

  private long rejected;

  /** Imports one file into the store, which is empty in a dry run. */
  abstract ImportResult importFile(
      InputFiles.Entry file, boolean oneOfMany, Optional<Store> store, ImportListener listener);

  /** Does what comes before the first file, and returns what to close after the last. */
  Closeable prepare(InputFiles inputs) throws InterruptedException {
    return () -> {};
  }

  /** Returns the options that every kind of file takes. */
  final ImportOptions.Builder commonOptions() {
    return ImportOptions.builder()
        .table(files.table())
        .zone(optionalZone().orElse(null))
        .dateOrder(files.dateOrder())
        .decimalMark(files.decimalMark())
        .previewRows(files.dryRun ? files.rows : 0)
        .scratch(files.scratch);
  }

  @Override
  protected ExitStatus run() throws IOException, InterruptedException {
    List<List<Object>> summaries = new ArrayList<>();
    boolean failed = false;
    try (InputFiles inputs = new InputFiles(files.scratch);
        RejectsFile chosen = new RejectsFile(Stream.ofNullable(files.rejects).toList())) {
      for (String argument : arguments) {
        inputs.add(argument, console().in(), () -> location().properties());
      }
      for (InputFiles.Entry file : inputs.entries()) {
        checkRejectsAreElsewhere(file);
      }
      try (Closeable prepared = prepare(inputs)) {
        for (InputFiles.Entry file : inputs.entries()) {
          try (RejectsFile own = new RejectsFile(rejectsPlaces(file))) {
            summaries.add(importFile(file, inputs.isMany(), files.rejects == null ? own : chosen));
          } catch (UnreadableFileException e) {
            say(String.valueOf(e.getMessage()));
            failed = true;
          }
        }
      }
    }
    if (!files.dryRun && !summaries.isEmpty()) {
      try (RecordWriter table = records("file", "read", "stored", "repeated", "rejected")) {
        summaries.forEach(table::write);
      }
    }
    return failed ? ExitStatus.FAILED : rejected > 0 ? ExitStatus.PARTIAL : ExitStatus.DONE;
  }

  private void checkRejectsAreElsewhere(InputFiles.Entry file) throws IOException {
    Path rejects = files.rejects;
    if (rejects != null
        && Files.exists(rejects)
        && file.local().isPresent()
        && Files.isSameFile(rejects, file.local().get())) {
      throw wrongCall("Cannot write rejected rows to " + rejects + ": it is being imported");
    }
  }

  private List<Object> importFile(InputFiles.Entry file, boolean oneOfMany, RejectsFile rejects) {
    String name = file.input().name();
    List<Rejection> first = new ArrayList<>();
    Optional<Store> store = files.dryRun ? Optional.empty() : Optional.of(store());
    ImportResult result;
    try (Progress bar = progress(file.fileName())) {
      ImportListener listener =
          new ImportListener() {
            @Override
            public void rejected(Rejection rejection) {
              if (first.size() < SHOWN_REJECTIONS) {
                first.add(rejection);
              }
              if (!files.dryRun || files.rejects != null) {
                rejects.add(
                    name,
                    new Rejection(
                        rejection.line(), Flags.spell(rejection.cause()), rejection.row()));
              }
            }

            @Override
            public void progress(double share) {
              bar.setShare(share);
            }
          };
      result = importFile(file, oneOfMany, store, listener);
    }
    if (files.dryRun) {
      show(name, result);
    }
    result.notes().forEach(note -> say(name + ": " + note));
    first.forEach(rejection -> say(name + ", line " + rejection.line() + ": " + rejection.cause()));
    if (result.rejected() > 0) {
      rejects.path().ifPresent(path -> say("Rejected rows are in " + path));
    }
    rejected += result.rejected();
    return List.of(name, result.read(), result.stored(), result.repeated(), result.rejected());
  }

  /** Prints a dry run. Where its rows are for a program, the rest goes to standard error. */
  private void show(String file, ImportResult result) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("file", file);
    facts.putAll(result.understanding());
    if (result.sensors() > 0) {
      facts.put("sensors", Long.toString(result.sensors()));
    }
    facts.put(
        "rows",
        result.read() + " read, " + result.rejected() + " rejected, none stored in a dry run");
    Consumer<String> print =
        format() == Format.TABLE ? line -> out().println(TerminalText.oneLine(line)) : this::say;
    facts.forEach(
        (label, value) -> print.accept(Strings.padEnd(label + ":", LABEL_WIDTH, ' ') + value));
    print.accept("");
    List<String> names =
        result.firstRows().stream().flatMap(row -> row.keySet().stream()).distinct().toList();
    if (!names.isEmpty()) {
      try (RecordWriter table = records(names)) {
        result.firstRows().forEach(row -> table.write(names.stream().map(row::get).toList()));
      }
    }
  }

  /**
   * Returns the places for a file's rejects: beside it, in the working folder, or in the scratch.
   */
  private List<Path> rejectsPlaces(InputFiles.Entry file) {
    String name = file.fileName() + RejectsFile.SUFFIX;
    return Stream.concat(
            file
                .local()
                .map(path -> path.resolveSibling(name))
                .filter(path -> !isInReadOnlyFolder(path))
                .stream(),
            Stream.of(Path.of(name), files.scratch.resolve(name)))
        .toList();
  }

  /** Asks the folder's mode, since the system lets root write anywhere. */
  private static boolean isInReadOnlyFolder(Path file) {
    try {
      return Collections.disjoint(
          Files.getPosixFilePermissions(file.toAbsolutePath().resolveSibling(".")),
          PosixFilePermissions.fromString("-w--w--w-"));
    } catch (IOException | UnsupportedOperationException e) {
      return false; // The attempt to write decides.
    }
  }
}
