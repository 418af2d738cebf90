package io.cistern.job.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.IntMath;
import io.cistern.Settings;
import io.cistern.hbase.HBaseStorage;
import io.cistern.internal.series.SeriesTable;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import java.io.IOException;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.slf4j.LoggerFactory;

/** Chooses the regions that a bulk load fills. */
final class Regions {
  private static final String REGION_BYTES = "cistern.bulk.region.bytes";
  private static final long DEFAULT_REGION_BYTES = 512 << 20;
  private static final long LEAST_REGION_BYTES = 16 << 10;
  private static final int SAMPLES_PER_REGION = 64;

  private Regions() {}

  static long bytesPerSample(Settings settings) {
    long region = settings.get(REGION_BYTES, Long::valueOf).orElse(DEFAULT_REGION_BYTES);
    return Math.max(LEAST_REGION_BYTES, region) / SAMPLES_PER_REGION;
  }

  /** Returns the names at which the sampled containers fall into regions of about equal size. */
  static List<String> splitPoints(List<String> samples) {
    List<String> sorted = samples.stream().map(name -> name + "#").sorted().toList();
    long regions = IntMath.divide(sorted.size(), SAMPLES_PER_REGION, RoundingMode.CEILING);
    return LongStream.range(1, regions)
        .mapToObj(region -> sorted.get((int) (region * sorted.size() / regions)))
        .filter(point -> !point.equals(sorted.get(0)))
        .distinct()
        .toList();
  }

  /**
   * Splits the table of readings if it is empty, and returns the first key of each of its regions.
   * A table with data is left to HBase, since each split of it has to wait for a compaction.
   */
  static byte[][] prepare(HBaseStorage storage, List<String> samples)
      throws IOException, InterruptedException {
    TableName table = storage.tableName(SeriesTable.NAME);
    RowScan any = RowScan.of(List.of(RowRange.ALL), CellQuery.LATEST.withoutValues()).withLimit(1);
    try (RegionLocator regions = storage.connection().getRegionLocator(table)) {
      if (storage.scan(SeriesTable.NAME, any).first().isEmpty()) {
        split(storage, regions, splitPoints(samples));
      }
      return regions.getStartKeys();
    }
  }

  private static void split(HBaseStorage storage, RegionLocator regions, List<String> points)
      throws InterruptedException {
    try (Admin admin = storage.connection().getAdmin()) {
      for (String point : points) {
        byte[] key = point.getBytes(UTF_8);
        var region = regions.getRegionLocation(key, true).getRegion();
        if (!Arrays.equals(region.getStartKey(), key)) {
          admin.splitRegionAsync(region.getRegionName(), key).get();
        }
      }
    } catch (IOException | ExecutionException e) {
      LoggerFactory.getLogger(Regions.class).warn("Cannot split; loading into fewer regions", e);
    }
  }
}
