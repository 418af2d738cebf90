package io.cistern.job.analysis;

import io.cistern.analysis.Analysis;
import io.cistern.analysis.Pressure;
import io.cistern.analysis.Usage;
import io.cistern.internal.text.Json;
import io.cistern.job.StoreReducer;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Iterator;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Adds up the mappers' shares of each class and window. */
final class ClassReducer extends StoreReducer<Text, Text, Text, Text> {
  /** A {@link Usage} as JSON can hold it. */
  private record Share(
      String id,
      Instant start,
      BigDecimal liters,
      BigDecimal estimated,
      int meters,
      int held,
      @Nullable Pressure pressure) {}

  private @Nullable TaskFiles files;

  /** Returns a key that sorts by class and then by time. */
  static String keyOf(Usage share) {
    return share.id() + '\0' + share.start();
  }

  static Text encode(Usage share) throws IOException {
    return new Text(
        Json.MAPPER.writeValueAsBytes(
            new Share(
                share.id(),
                share.start(),
                share.liters(),
                share.estimatedLiters(),
                share.meters(),
                share.heldMeters(),
                share.pressure().orElse(null))));
  }

  @Override
  protected void setup(Context context) throws IOException, InterruptedException {
    files = new TaskFiles(context);
  }

  @Override
  protected void reduce(Text key, Iterable<Text> values, Context context) throws IOException {
    Iterator<Text> shares = values.iterator();
    Usage total = decode(shares.next());
    while (shares.hasNext()) {
      total = total.plus(decode(shares.next()));
    }
    Analysis.write(total, Objects.requireNonNull(files).rows());
  }

  @Override
  protected void cleanup(Context context) throws IOException, InterruptedException {
    Objects.requireNonNull(files).finish();
  }

  private static Usage decode(Text json) throws IOException {
    Share share = Json.MAPPER.readValue(json.getBytes(), 0, json.getLength(), Share.class);
    return new Usage(
        share.id,
        share.start,
        share.liters,
        share.estimated,
        share.meters,
        share.held,
        Optional.ofNullable(share.pressure));
  }
}
