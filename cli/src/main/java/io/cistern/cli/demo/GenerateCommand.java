package io.cistern.cli.demo;

import io.cistern.CisternException;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.Progress;
import io.cistern.town.Town;
import io.cistern.town.TownFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cistern generate}. */
@Command(name = "generate", description = "Write the files of a made-up town of any size.")
public final class GenerateCommand extends CisternCommand {
  @Parameters(
      paramLabel = "FOLDER",
      defaultValue = "town",
      description = "Where the files go (default: ${DEFAULT-VALUE}).")
  private Path folder;

  @Option(names = "--meters", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int meters = 100;

  @Option(names = "--days", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int days = 30;

  @Option(
      names = "--readings-per-day",
      paramLabel = "N",
      description = "Default: ${DEFAULT-VALUE}.")
  private int readingsPerDay = 96;

  @Option(
      names = "--from",
      paramLabel = "DATE",
      description = "The first day, in --zone or else UTC (default: ${DEFAULT-VALUE}).")
  private LocalDate from = Town.DEFAULT_FIRST_DAY;

  @Option(names = "--sort", paramLabel = "meter|time", description = "Default: meter.")
  private TownFiles.Sort sort = TownFiles.Sort.METER;

  @Option(names = "--seed", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private long seed = 1;

  @Option(names = "--jitter", description = "Make each reading up to 30 seconds late.")
  private boolean jitter;

  @Option(names = "--noise", description = "Keep every digit of each value, not one decimal.")
  private boolean noise;

  @Option(names = "--replace", description = "Overwrite files that exist.")
  private boolean replace;

  @Override
  protected ExitStatus run() throws IOException {
    Town town = town();
    TownFiles files = new TownFiles(folder);
    for (Path file : List.of(files.readings(), files.accounts(), files.meters(), files.tariff())) {
      if (!replace && Files.exists(file)) {
        throw new CisternException(
            "Cannot write " + file + ": it exists. Name another folder, or pass --replace");
      }
    }
    long readings = (long) meters * town.slots();
    try (Progress progress = progress("Generating", readings)) {
      files.write(town, sort, progress::add);
    }
    say(
        String.format(
            Locale.ROOT, "Wrote %,d readings of %,d meters. To bill them:", readings, meters));
    Stream.of(
            List.of("import", files.readings()),
            List.of("accounts", "import", files.accounts()),
            List.of("tariff", "add", TownFiles.TARIFF_NAME, files.tariff()),
            List.of("bill", "--from", from, "--to", from.plusDays(days), "--zone", town.zone()))
        .forEach(arguments -> say("  " + Suggestion.of(arguments)));
    return ExitStatus.DONE;
  }

  private Town town() {
    ZoneId zone = optionalZone().orElse(ZoneId.of("UTC"));
    try {
      return new Town(meters, days, readingsPerDay, from, zone, seed, jitter, noise);
    } catch (CisternException e) {
      throw wrongCall(String.valueOf(e.getMessage()));
    }
  }
}
