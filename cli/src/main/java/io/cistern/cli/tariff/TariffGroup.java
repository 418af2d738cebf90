package io.cistern.cli.tariff;

import com.google.common.collect.Lists;
import io.cistern.NotFoundException;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.output.RecordWriter;
import io.cistern.tariff.ClassReport;
import io.cistern.tariff.Tariff;
import io.cistern.tariff.TariffVersion;
import io.cistern.tariff.Tariffs;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cistern tariff}. */
@Command(
    name = "tariff",
    description = "Add, check, show and try OWRS tariffs.",
    subcommands = {
      TariffGroup.Add.class,
      TariffGroup.Check.class,
      TariffGroup.ListAll.class,
      TariffGroup.Show.class,
      QuoteCommand.class
    })
public final class TariffGroup {
  private TariffGroup() {}

  /** A command that shows how a tariff was understood. */
  abstract static class Describing extends CisternCommand {
    final void describe(Tariff tariff) {
      List<ClassReport> reports = tariff.describe();
      try (RecordWriter out = records("class", "part", "when", "value")) {
        for (ClassReport report : reports) {
          report.entries().forEach(e -> out.row(report.name(), e.part(), e.when(), e.value()));
        }
      }
      say(
          "Usage is in %s (%s L). Tiers and fixed charges are for %d days%s."
              .formatted(
                  tariff.unit(),
                  tariff.litersPerUnit(),
                  tariff.normalDays(),
                  tariff.metadata("bill_frequency").isEmpty()
                      ? ", as it has no bill_frequency"
                      : ""));
      for (ClassReport report : reports) {
        List<String> ofAccounts =
            report.attributes().stream().filter(name -> !name.equalsIgnoreCase("season")).toList();
        if (!ofAccounts.isEmpty()) {
          say(report.name() + " accounts need: " + String.join(", ", ofAccounts));
        }
        if (ofAccounts.size() < report.attributes().size()) {
          say(report.name() + " needs each month's season: give it with calendar import");
        }
        if (!report.unused().isEmpty()) {
          say(report.name() + " leaves out of its bill: " + String.join(", ", report.unused()));
        }
        report.faults().forEach(fault -> say("Warning: " + fault));
      }
    }
  }

  @Command(name = "add", description = "Check an OWRS file and store it under a name.")
  static final class Add extends Describing {
    @Parameters(index = "0", paramLabel = "NAME", description = "What accounts call it.")
    private String name;

    @Parameters(index = "1", paramLabel = "FILE", description = "An OWRS file.")
    private Path file;

    @Override
    protected ExitStatus run() {
      Tariff tariff = Tariff.read(file);
      tariff.check();
      Tariffs tariffs = new Tariffs(store());
      List<TariffVersion> before = tariffs.versions(name);
      TariffVersion added = tariffs.add(name, tariff);
      describe(tariff);
      String outcome =
          before.contains(added)
              ? "Already stored: "
              : before.stream().anyMatch(other -> other.effective().equals(added.effective()))
                  ? "Replaced "
                  : before.isEmpty() ? "Added " : "Added a price change to ";
      say(
          outcome
              + name
              + tariff.effectiveDate().map(day -> ", effective " + day).orElse(", for any date"));
      return ExitStatus.DONE;
    }
  }

  @Command(name = "check", description = "Show how an OWRS file is understood. Needs no store.")
  static final class Check extends Describing {
    @Parameters(paramLabel = "FILE", description = "An OWRS file.")
    private Path file;

    @Override
    protected ExitStatus run() {
      Tariff tariff = Tariff.read(file);
      tariff.check();
      describe(tariff);
      tariff.effectiveDate().ifPresent(day -> say("It is effective from " + day + "."));
      boolean sound = tariff.describe().stream().allMatch(report -> report.faults().isEmpty());
      return sound ? ExitStatus.DONE : ExitStatus.PARTIAL;
    }
  }

  @Command(name = "list", description = "List the stored tariffs and their price changes.")
  static final class ListAll extends CisternCommand {
    @Override
    protected ExitStatus run() {
      List<TariffVersion> all = new Tariffs(store()).all();
      try (RecordWriter out = records("name", "effective", "id", "unit", "days", "classes")) {
        for (TariffVersion version : all) {
          Tariff tariff = version.parse();
          out.row(
              version.name(),
              tariff.effectiveDate().orElse(null),
              version.id(),
              tariff.unit(),
              tariff.normalDays(),
              String.join(" ", tariff.classes()));
        }
      }
      return ExitStatus.DONE;
    }
  }

  @Command(name = "show", description = "Show a stored tariff. --format owrs prints its file.")
  static final class Show extends Describing {
    private static final String OWRS = "owrs";

    @Parameters(paramLabel = "NAME", description = "The tariff.")
    private String name;

    @Option(names = "--on", paramLabel = "DATE", description = "Default: its latest prices.")
    private LocalDate day = LocalDate.MAX;

    @Option(names = "--as-of", paramLabel = "INSTANT", description = "As it was stored then.")
    private @Nullable String asOf;

    @Override
    protected Set<String> ownFormats() {
      return Set.of(OWRS);
    }

    @Override
    protected ExitStatus run() {
      Tariffs now = new Tariffs(store());
      List<TariffVersion> versions =
          (asOf == null ? now : now.asOf(instant("--as-of", asOf))).versions(name);
      TariffVersion version =
          Lists.reverse(versions).stream()
              .filter(candidate -> !candidate.effective().isAfter(day))
              .findFirst()
              .orElseThrow(
                  () ->
                      new NotFoundException(
                          "Cannot find the tariff "
                              + name
                              + (versions.isEmpty() ? "" : " on " + day)));
      if (formatName().equals(Optional.of(OWRS))) {
        out().print(version.text());
      } else {
        describe(version.parse());
      }
      return ExitStatus.DONE;
    }
  }
}
