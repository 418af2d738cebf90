package io.cistern.cli.files;

import com.google.common.collect.ImmutableMap;
import io.cistern.ingest.RejectsFile;
import io.cistern.table.FileFault;
import io.cistern.table.TableOptions;
import io.cistern.table.TimeStyle;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that imports files. */
final class FileOptions {
  @Option(names = "--dry-run", description = "Show how each file is understood, and store nothing.")
  boolean dryRun;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "How many rows --dry-run shows. Default: 10.")
  int rows = 10;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "A character, or comma, semicolon, tab or space. Default: detected.")
  private @Nullable String delimiter;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as windows-1252. Default: detected.")
  private @Nullable Charset encoding;

  @Option(
      names = "--sheet",
      paramLabel = "NAME",
      description =
          "The sheet of a workbook, or the list in JSON. Default: the first with a table.")
  private @Nullable String sheet;

  @Option(
      names = "--decimal",
      paramLabel = "point|comma",
      description = "The decimal mark, where numbers like 1,234 leave a doubt.")
  private @Nullable String decimal;

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy|ymd",
      description = "The order of dates like 01/02/2026.")
  private @Nullable String dateOrder;

  @Option(
      names = "--rejects",
      paramLabel = "FILE",
      description = "Where rejected rows go. Default: FILE" + RejectsFile.SUFFIX + ".")
  @Nullable Path rejects;

  @Option(
      names = "--scratch",
      paramLabel = "DIR",
      description = "The folder for temporary files. Default: the system's.")
  Path scratch = Path.of(System.getProperty("java.io.tmpdir"));

  @picocli.CommandLine.Spec(picocli.CommandLine.Spec.Target.MIXEE)
  private picocli.CommandLine.Model.CommandSpec spec;

  TableOptions table() {
    Character separator =
        delimiter != null && delimiter.length() == 1
            ? Character.valueOf(delimiter.charAt(0))
            : choose(
                "--delimiter",
                delimiter,
                ImmutableMap.of(
                    "comma", ',', "semicolon", ';', "tab", '\t', "\\t", '\t', "space", ' '));
    return new TableOptions(
        Optional.ofNullable(encoding), Optional.ofNullable(separator), Optional.ofNullable(sheet));
  }

  @Nullable Character decimalMark() {
    return choose(
        "--decimal", decimal, ImmutableMap.of("point", '.', "comma", ',', ".", '.', ",", ','));
  }

  @Nullable TimeStyle dateOrder() {
    return choose(
        "--date-order",
        dateOrder,
        ImmutableMap.of("dmy", TimeStyle.DMY, "mdy", TimeStyle.MDY, "ymd", TimeStyle.YMD));
  }

  /** Returns what an option's word stands for, or null if the option is absent. */
  <T> @Nullable T choose(String option, @Nullable String word, Map<String, T> choices) {
    T choice = word == null ? null : choices.get(word.toLowerCase(Locale.ROOT));
    if (word != null && choice == null) {
      throw new picocli.CommandLine.ParameterException(
          spec.commandLine(),
          "Cannot use "
              + option
              + " "
              + word
              + ": choose from "
              + FileFault.quoteAll(choices.keySet()));
    }
    return choice;
  }
}
