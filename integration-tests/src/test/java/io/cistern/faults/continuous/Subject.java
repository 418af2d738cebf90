package io.cistern.faults.continuous;

import io.cistern.container.ContainerInfo;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.faults.continuous.Model.Address;
import io.cistern.internal.mapping.RowMapping;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Some containers whose names have one prefix, with a value every six hours, and their model. */
record Subject(String prefix, boolean isSeries, int size, Instant start, Model model) {
  record Reading(@RowKey Instant time, double liters) {}

  private static final Duration SPACING = Duration.ofHours(6);

  List<String> containers() {
    return IntStream.range(0, size).mapToObj(n -> prefix + n).toList();
  }

  String anyContainer(Random random) {
    return prefix + random.nextInt(size);
  }

  Address key(String container, int slot) {
    return new Address(container, start.plus(SPACING.multipliedBy(slot)));
  }

  void create(Store store) {
    var schema = RowMapping.of(Reading.class).schema();
    store
        .containers()
        .putAll(
            containers().stream()
                .map(
                    name ->
                        isSeries
                            ? ContainerInfo.timeSeries(name, schema)
                            : ContainerInfo.collection(name, schema)
                                .withVersions(ContainerInfo.ALL_VERSIONS))
                .toList());
  }
}
