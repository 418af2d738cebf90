package io.cistern.cli.ingest;

import io.cistern.cli.CisternCommand;
import io.cistern.cli.ExitStatus;
import io.cistern.ingest.Rejection;
import io.cistern.ingest.RejectsFile;
import io.cistern.output.RecordWriter;
import io.cistern.table.UnreadableFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that imports files one after another. A faulty file does not stop the others. */
abstract class FileCommand extends CisternCommand {
  private static final int SHOWN_REJECTIONS = 5;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Files, folders, hdfs:// paths, or - for stdin.")
  private List<String> arguments;

  @Mixin FileOptions files;

  private long rejected;

  /** Imports one file, and returns its values for the {@link #summaryColumns}. */
  abstract List<Object> importFile(
      InputFiles.Entry file, boolean oneOfMany, Consumer<Rejection> rejections);

  abstract List<String> summaryColumns();

  @Override
  protected ExitStatus run() throws IOException {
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
      for (InputFiles.Entry file : inputs.entries()) {
        try (RejectsFile own = new RejectsFile(rejectsPlaces(file))) {
          summaries.add(importFile(file, inputs.isMany(), files.rejects == null ? own : chosen));
        } catch (UnreadableFileException e) {
          say(String.valueOf(e.getMessage()));
          failed = true;
        }
      }
    }
    if (!files.dryRun && !summaries.isEmpty()) {
      try (RecordWriter table = records(summaryColumns())) {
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
    long before = rejected;
    List<Object> summary =
        importFile(
            file,
            oneOfMany,
            rejection -> {
              if (rejected++ - before < SHOWN_REJECTIONS) {
                first.add(rejection);
              }
              if (!files.dryRun || files.rejects != null) {
                rejects.add(name, rejection);
              }
            });
    first.forEach(rejection -> say(name + ", line " + rejection.line() + ": " + rejection.cause()));
    if (!first.isEmpty()) {
      rejects.path().ifPresent(path -> say("Rejected rows are in " + path));
    }
    return summary;
  }

  /**
   * Returns the places for a file's rejects: beside it, in the working folder, or in the scratch.
   */
  private List<Path> rejectsPlaces(InputFiles.Entry file) {
    String name = file.fileName() + RejectsFile.SUFFIX;
    return Stream.concat(
            file.local().map(path -> path.resolveSibling(name)).stream(),
            Stream.of(Path.of(name), files.scratch.resolve(name)))
        .toList();
  }
}
