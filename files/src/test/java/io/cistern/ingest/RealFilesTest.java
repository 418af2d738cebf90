package io.cistern.ingest;

import static io.cistern.ingest.Imported.utc;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.cistern.TimeRange;
import io.cistern.internal.number.Decimals;
import io.cistern.internal.store.MemoryStores;
import io.cistern.table.Input;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Public files that others wrote, with answers that were worked out apart from Cistern. */
class RealFilesTest {
  private static Path file(String name) {
    String folder = System.getProperty("cistern.realData", "");
    org.junit.jupiter.api.Assumptions.assumeFalse(
        folder.isBlank(), "cistern.realData names no folder of real files");
    return Path.of(folder, name);
  }

  private static Imported importing(String name, ImportOptions.Builder options) {
    Imported imported = Imported.into(MemoryStores.newStore(), Input.of(file(name)), options);
    assertThat(imported.faults()).isEmpty();
    return imported;
  }

  private static BigDecimal sum(List<Double> numbers) {
    return numbers.stream().map(Decimals::shortest).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  @ParameterizedTest
  @CsvSource({
    "water/ampds-house.csv, UTC, 99999, 99999, avg_rate, 27600.221",
    "water/ciws-pulses.csv, America/Denver, 105180, 105180, Pulses, 29015",
    "water/weusedto-washing-machine.csv, UTC, 12055, 12055, column2, 1691973",
    "water/district-inflows.xlsx, Europe/Rome, 19679, 19679, DMA 5 (L/s), 1489025.73",
    "water/homewizard.csv, Europe/Amsterdam, 12860, 12860, ,",
    "toa5/TOA5_6843.ts_Above_2012_06_07_1245.dat, UTC, 18000, 18000, co2, 11901766.095",
    "toa5/PNNL_13_WaterLevel600_20210617000004.dat, UTC, 2878, 2872, ,",
    "toa5/Compass_PTR_Buoy_ExoTable_20220824143832.dat, UTC, 10, 5, ,",
    "toa5/PNNL_11_sapflow_1min.dat, UTC, 5, 5, DiffVolt(1), 2.95",
    "toa5/PNNL_21_WaterLevel200.dat, UTC, 9, 9, Depth, 9518.503",
    "line-protocol/air_and_water.lp, UTC, 12, 12, surface_degrees, 344.6",
    "line-protocol/temperature.lp, UTC, 6, 6, surface_degrees, 344.6",
    "line-protocol/prometheus.lp, UTC, 554, 554, ,",
    "green-button/Water.xml, UTC, 2, 2, value, 28659",
    "green-button/TestGBDataHourlyNineDaysBinnedDaily.xml, UTC, 216, 216, value, 199563",
  })
  void fileGivesItsKnownAnswer(
      String name,
      ZoneId zone,
      long read,
      long stored,
      @Nullable String column,
      @Nullable BigDecimal total) {
    Imported imported = importing(name, utc().zone(zone).sensor("s"));
    assertThat(imported.counts()).containsExactly(read, stored, read - stored, 0L);
    if (column != null && total != null) {
      assertThat(sum(imported.numbers(column)).setScale(total.scale(), RoundingMode.HALF_UP))
          .isEqualTo(total);
    }
  }

  @Test
  void alicanteMergesNoReadingOfTheRepeatedHour() {
    Imported imported =
        importing(
            "water/alicante/readings.csv",
            utc().zone(ZoneId.of("Europe/Madrid")).sensorColumn("user key"));
    assertThat(imported.result().sensors()).isEqualTo(12);
    assertThat(imported.numbers("meter reading")).hasSize(86_984).contains(400_000.0);
  }

  @Test
  void districtsImportAsSensors() {
    Imported imported =
        importing(
            "water/district-inflows.xlsx", utc().zone(ZoneId.of("Europe/Rome")).wide("value"));
    assertThat(imported.result().sensors()).isEqualTo(10);
    assertThat(imported.store().timeSeries("READING_DMA 5 (L/s)").scan(TimeRange.ALL).toList())
        .hasSize(18_921);
  }

  @Test
  void germanExportKeepsItsDecimals() {
    assertThat(importing("water/energycontrol.csv", utc().sensor("s")).numbers("Z\u00e4hlerstand"))
        .hasSize(10)
        .startsWith(381.0)
        .endsWith(522.94);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ambient", "machine"})
  void noisyDoublesReadBackBitForBit(String kind) throws IOException {
    String name = "compression/" + kind + "_temperature_system_failure.csv";
    Map<String, Double> latest = new TreeMap<>();
    Files.readAllLines(file(name)).stream()
        .skip(1)
        .map(line -> Splitter.on(',').splitToList(line))
        .forEach(cells -> latest.put(cells.get(0), Double.valueOf(cells.get(1))));
    assertThat(importing(name, utc().sensor("s")).numbers("value"))
        .isEqualTo(List.copyOf(latest.values()));
  }
}
