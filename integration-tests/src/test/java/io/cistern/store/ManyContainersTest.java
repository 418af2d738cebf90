package io.cistern.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Row;
import io.cistern.container.RowKey;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.internal.mapping.RowMapping;
import io.cistern.testing.SharedCluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ManyContainersTest {
  record Reading(@RowKey Instant time, double liters) {}

  private static final int COUNT = 100_000;
  private static final Instant TIME = Instant.parse("2026-03-01T00:00:00Z");

  @Test
  void aHundredThousandContainersAreCreatedListedAndRead() {
    Schema schema = RowMapping.of(Reading.class).schema();
    List<String> names = IntStream.range(0, COUNT).mapToObj(i -> "READING_" + (COUNT + i)).toList();
    Map<String, List<Row>> rows =
        Maps.toMap(names, name -> List.of(schema.row(TIME, Double.valueOf(name.substring(8)))));
    String namespace = SharedCluster.newNamespace();
    try (Store writer = SharedCluster.open(namespace);
        Store reader = SharedCluster.open(namespace)) {
      writer
          .containers()
          .putAll(Lists.transform(names, name -> ContainerInfo.timeSeries(name, schema)));
      writer.putAll(rows);

      assertThat(reader.timeSeries("reading_154321", Reading.class).get(TIME))
          .contains(new Reading(TIME, 154_321));
      assertThat(reader.containers().list("READING_").map(ContainerInfo::name).toList())
          .isEqualTo(names);
      assertThat(reader.getAll(Maps.toMap(names, name -> List.of(TIME)))).isEqualTo(rows);
    }
  }
}
