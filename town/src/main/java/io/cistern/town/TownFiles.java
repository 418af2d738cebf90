package io.cistern.town;

import com.google.common.io.Resources;
import io.cistern.column.Batch;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The files of a town in one folder, as the import commands take them. */
public record TownFiles(Path folder) {
  /** The name under which the accounts expect the tariff. */
  public static final String TARIFF_NAME = "town";

  /** The class of every generated account. */
  public static final String CUSTOMER_CLASS = "RESIDENTIAL_SINGLE";

  private static final int READINGS_IN_MEMORY = 1 << 20;

  /** The order of the rows in the readings file. */
  public enum Sort {
    METER,
    TIME
  }

  public Path readings() {
    return folder.resolve("readings.csv");
  }

  public Path accounts() {
    return folder.resolve("accounts.csv");
  }

  public Path meters() {
    return folder.resolve("meters.csv");
  }

  public Path tariff() {
    return folder.resolve("tariff.owrs");
  }

  /** Writes all four files, replacing any that exist. */
  public void write(Town town, Sort sort) throws IOException {
    write(town, sort, count -> {});
  }

  /** Writes all four files, telling {@code written} how many more readings are done. */
  public void write(Town town, Sort sort, LongConsumer written) throws IOException {
    writeAllButReadings(town);
    try (ReadingsCsv csv = new ReadingsCsv(readings(), "liters,psi")) {
      switch (sort) {
        case METER -> writeByMeter(town, csv, written);
        case TIME -> writeByTime(town, csv, written);
      }
    }
  }

  /** Writes the accounts, the meters and the tariff. */
  public void writeAllButReadings(Town town) throws IOException {
    Files.createDirectories(folder);
    writeTariff(town.firstDay().withDayOfYear(1));
    try (Writer accountsText = Files.newBufferedWriter(accounts());
        Writer metersText = Files.newBufferedWriter(meters());
        RecordWriter accounts = openAccounts(accountsText);
        RecordWriter meters =
            RecordWriter.open(Format.CSV, List.of("sensor_id", "kind", "unit"), metersText)) {
      for (int meter = 0; meter < town.meters(); meter++) {
        accounts.write(household(meter, Town.sensorId(meter)));
        meters.row(Town.sensorId(meter), "interval", "L");
      }
    }
  }

  void writeTariff(LocalDate effective) throws IOException {
    String template =
        Resources.toString(
            Resources.getResource(TownFiles.class, "tariff.owrs"), StandardCharsets.UTF_8);
    Files.writeString(tariff(), template.formatted(effective));
  }

  static RecordWriter openAccounts(Writer out) {
    return RecordWriter.open(
        Format.CSV,
        List.of(
            "account_id",
            "billing_name",
            "billing_address",
            "sensor_ids",
            "tariff",
            "class",
            "meter_size"),
        out);
  }

  static List<@Nullable String> household(int index, @Nullable String sensorIds) {
    return Arrays.asList(
        Town.accountId(index),
        "Household " + (index + 1),
        "Plot " + (index + 1) + ", Sample Town",
        sensorIds,
        TARIFF_NAME,
        CUSTOMER_CLASS,
        index % 8 == 7 ? "20mm" : "15mm");
  }

  private static void writeByMeter(Town town, ReadingsCsv csv, LongConsumer written)
      throws IOException {
    int slots = town.slots();
    for (int meter = 0; meter < town.meters(); meter++) {
      for (int from = 0; from < slots; from += READINGS_IN_MEMORY) {
        Batch part = town.readings(meter, from, Math.min(slots, from + READINGS_IN_MEMORY));
        csv.write(Town.sensorId(meter), part);
        written.accept(part.size());
      }
    }
  }

  private static void writeByTime(Town town, ReadingsCsv csv, LongConsumer written)
      throws IOException {
    int slots = town.slots();
    int stride = Math.max(1, READINGS_IN_MEMORY / town.meters());
    for (int from = 0; from < slots; from += stride) {
      int first = from;
      int end = Math.min(slots, from + stride);
      IntFunction<Batch> part = meter -> town.readings(meter, first, end);
      if (stride > 1) {
        part = IntStream.range(0, town.meters()).mapToObj(part).toList()::get;
      }
      for (int row = 0; row < end - first; row++) {
        for (int meter = 0; meter < town.meters(); meter++) {
          csv.write(Town.sensorId(meter), part.apply(meter), row);
        }
        written.accept(town.meters());
      }
    }
  }
}
